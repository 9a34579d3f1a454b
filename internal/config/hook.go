package config

import "os"

// WarmsUp reports whether a hook may start a process that fills the cache and fetches advisory data.
func WarmsUp() bool { return os.Getenv("STILE_HOOK_WARM_UP") == "" || isOn("STILE_HOOK_WARM_UP") }

// HookInFile returns the hook settings that config.yaml itself gives.
func (u User) HookInFile() Hook { return u.file.Hook }
