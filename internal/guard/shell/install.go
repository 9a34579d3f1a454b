package shell

import (
	"cmp"
	"slices"
	"strings"

	"stile/internal/deps/manifest"
	"stile/internal/deps/sbom"
)

// Install is what one call of a package manager fetches.
type Install struct {
	Packages []manifest.Package
	// FromManifest is set if it installs what the project's own files list.
	FromManifest bool
}

// manager is how to read one package manager's command line. Lists have commas between their items, and valued has spaces.
type manager struct {
	ecosystem string
	// adds are the subcommands whose operands are packages, and runs those of which only the first is.
	adds, runs string
	// syncs install from the project's files if they name no package.
	syncs  string
	valued string
}

const (
	nodeValued = "--registry --prefix -C --dir --cwd --workspace --filter -F --tag --cache --omit --include --loglevel --userconfig --package"
	pipValued  = "-r --requirement --requirements -c --constraint -e --editable -i --index-url --extra-index-url --index -f --find-links -t --target " +
		"--prefix --root -p --python --python-version --platform --trusted-host --proxy --cache-dir --only-binary --no-binary --upgrade-strategy " +
		"--timeout --retries -G --group --optional --extra -E --extras --source --from --with --spec --project --directory --package"
)

func managerOf(program string) (m manager, known bool) {
	switch program {
	case "npm":
		m = manager{"npm", "install,i,in,add,install-test,it", "exec,x", "install,i,ci", nodeValued + " -w"}
	case "pnpm", "bun":
		m = manager{"npm", "add,a,install,i,update,up", "dlx,x", "install,i", nodeValued}
	case "yarn":
		m = manager{"npm", "add,global add,workspace * add,up,upgrade", "dlx", "install,", nodeValued}
	case "npx", "bunx", "pnpx":
		m = manager{"npm", "-", "", "-", nodeValued + " -p -c --call"}
	case "pip", "pipenv":
		m = manager{"pypi", "install,download", "-", "install,sync", pipValued}
	case "uv":
		m = manager{"pypi", "add,pip install,tool install", "tool run", "sync,pip install", pipValued}
	case "poetry", "pdm", "rye":
		m = manager{"pypi", "add", "-", "install,sync", pipValued}
	case "pipx":
		m = manager{"pypi", "install,inject *", "run", "-", pipValued}
	case "uvx":
		m = manager{"pypi", "-", "", "-", pipValued}
	case "go":
		m = manager{"go", "get,install", "run", "mod download", "-C -tags -ldflags -gcflags -modfile -o"}
	case "cargo":
		m = manager{"cargo", "add,install", "-", "fetch", "--version --vers -F --features -p --package --rename --git --path --root --registry --target --bin --branch --tag --rev"}
	case "gem", "bundle":
		m = manager{"rubygems", "install,add", "-", "install", "-v --version -s --source -g --group -i --install-dir --path -j --jobs"}
	case "composer":
		m = manager{"packagist", "require,global require", "create-project", "install", "-d --working-dir"}
	case "dotnet", "nuget":
		m = manager{"nuget", "add package,add * package,package add,tool install,install", "-", "restore", "-v --version -Version -s --source -f --framework --project"}
	}
	return m, m.ecosystem != ""
}

// Install returns what a call fetches, which for most is nothing.
func (c Call) Install() (i Install) {
	program, args := strings.TrimRight(c.Program, "0123456789."), c.Args
	switch at := slices.Index(args, "-m"); {
	case (program == "python" || program == "py") && at >= 0 && at+1 < len(args):
		program, args = args[at+1], args[at+2:]
	case program == "mvn" || program == "mvnw":
		if parts := strings.Split(parseOptions(args, "-Dartifact").value("-Dartifact"), ":"); len(parts) >= 3 {
			i.add("maven", parts[0]+":"+parts[1]+"@"+parts[2], "")
		}
	}
	m, known := managerOf(program)
	if !known {
		return i
	}
	o := parseOptions(args, m.valued)
	names, adds := after(o.operands, m.adds)
	if adds && o.has("--help", "-h", "--dry-run", "--git", "--path") || len(o.operands) == 0 && len(o.flags) > 0 && m.runs != "" {
		return i
	}
	version := o.value("--version", "--vers", "-v", "-Version")
	if command, runs := after(o.operands, m.runs); runs {
		names, version = nil, ""
		if name := cmp.Or(o.value("--package", "--from", "--spec"), shortPackageFlag(m, o)); name != "" {
			names = []string{name}
		} else if len(command) > 0 {
			names = command[:1]
		}
	}
	for _, name := range names {
		i.add(m.ecosystem, name, version)
	}
	rest, syncs := after(o.operands, m.syncs)
	i.FromManifest = syncs && len(rest) == 0 || adds && o.has("-r", "--requirement", "--requirements")
	return i
}

// shortPackageFlag is npx's -p, which to Python's tools names an interpreter.
func shortPackageFlag(m manager, o options) string {
	if m.ecosystem != "npm" {
		return ""
	}
	return o.value("-p")
}

// after returns the operands that follow one of some subcommands, in which * is any word.
func after(operands []string, subcommands string) (rest []string, found bool) {
	for subcommand := range strings.SplitSeq(subcommands, ",") {
		words := strings.Fields(subcommand)
		if len(words) <= len(operands) && slices.EqualFunc(words, operands[:len(words)], func(want, got string) bool { return want == "*" || want == got }) {
			return operands[len(words):], true
		}
	}
	return nil, false
}

// add passes over what is no package of a registry, such as a path or a URL.
func (i *Install) add(ecosystem, name, version string) {
	if _, target, aliased := strings.Cut(name, "@npm:"); aliased {
		name = target
	}
	if ecosystem == "pypi" {
		name, _, _ = strings.Cut(strings.ReplaceAll(name, " ", ""), ";")
	}
	if version != "" {
		name += "@" + version
	}
	if first, _, _ := strings.Cut(name, "/"); strings.HasPrefix(name, ".") || ecosystem == "go" && (!strings.Contains(first, ".") || strings.HasSuffix(name, ".go")) {
		return
	}
	if p, err := sbom.ParseRef(ecosystem + ":" + name); err == nil {
		p.Version = strings.ReplaceAll(p.Version, unknown, "*")
		i.Packages = append(i.Packages, p)
	}
}
