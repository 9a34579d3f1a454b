// Command stile reviews code for security flaws. docs/cli.md describes its commands and exit codes.
package main

import (
	"os"

	"stile/internal/cli"
	"stile/internal/runner"
)

func main() {
	runner.Serve()
	os.Exit(cli.Main(os.Args[1:]))
}
