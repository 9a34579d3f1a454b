package manifest

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// family is a set of formats whose files can refer to each other.
type family uint8

const (
	noFamily family = iota
	nodeFamily
	requirementsFamily
	pythonFamily
	pipenvFamily
	goFamily
	cargoFamily
	mavenFamily
	gradleFamily
	bundlerFamily
	composerFamily
	nugetFamily
	unsupportedFamily
	familyCount
)

// format says how to read a file. With neither parser, its family has its own way.
type format struct {
	family   family
	lock     func(text string) (*lockfile, error)
	manifest func(text string) (*manifest, error)
}

// Wants reports whether a file's name says that it lists dependencies, or settles their versions.
func Wants(file string) bool { return formatOf(file).family != noFamily }

// nameOf ignores case, as Windows and macOS do.
func nameOf(file string) string { return strings.ToLower(path.Base(file)) }

func formatOf(file string) format {
	switch nameOf(file) {
	case "package.json":
		return format{family: nodeFamily, manifest: parsePackageJSON}
	case "package-lock.json", "npm-shrinkwrap.json":
		return format{family: nodeFamily, lock: parseNPMLock}
	case "pnpm-lock.yaml":
		return format{family: nodeFamily, lock: parsePNPMLock}
	case "yarn.lock":
		return format{family: nodeFamily, lock: parseYarnLock}
	case "bun.lock":
		return format{family: nodeFamily, lock: parseBunLock}
	case "bun.lockb":
		return format{family: nodeFamily}
	case "pyproject.toml":
		return format{family: pythonFamily, manifest: parsePyproject}
	case "poetry.lock":
		return format{family: pythonFamily, lock: parsePoetryLock}
	case "pdm.lock":
		return format{family: pythonFamily, lock: parsePDMLock}
	case "uv.lock":
		return format{family: pythonFamily, lock: parseUVLock}
	case "setup.py", "setup.cfg":
		return format{family: pythonFamily}
	case "pipfile":
		return format{family: pipenvFamily, manifest: parsePipfile}
	case "pipfile.lock":
		return format{family: pipenvFamily, lock: parsePipfileLock}
	case "go.mod", "go.sum", "go.work":
		return format{family: goFamily}
	case "cargo.toml":
		return format{family: cargoFamily, manifest: parseCargoManifest}
	case "cargo.lock":
		return format{family: cargoFamily, lock: parseCargoLock}
	case "pom.xml":
		return format{family: mavenFamily}
	case "gradle.properties":
		return format{family: gradleFamily}
	case "gemfile", "gems.rb":
		return format{family: bundlerFamily, manifest: parseGemfile}
	case "gemfile.lock", "gems.locked":
		return format{family: bundlerFamily, lock: parseGemfileLock}
	case "composer.json":
		return format{family: composerFamily, manifest: parseComposerJSON}
	case "composer.lock":
		return format{family: composerFamily, lock: parseComposerLock}
	case "packages.lock.json":
		return format{family: nugetFamily, lock: parseNuGetLock}
	case "packages.config":
		return format{family: nugetFamily, lock: parsePackagesConfig}
	case "directory.packages.props", "directory.build.props":
		return format{family: nugetFamily}
	case "deno.lock", "pubspec.lock", "mix.lock", "conan.lock", "podfile.lock", "package.resolved", "renv.lock",
		"cabal.project.freeze", "stack.yaml.lock", "paket.lock", "conda-lock.yml", "pixi.lock", "build.sbt", "gopkg.lock":
		return format{family: unsupportedFamily}
	}
	return formatByPattern(file)
}

func formatByPattern(file string) format {
	name := nameOf(file)
	switch path.Ext(name) {
	case ".txt", ".in":
		if strings.Contains(name, "requirements") || nameOf(path.Dir(file)) == "requirements" {
			return format{family: requirementsFamily}
		}
	case ".toml":
		if strings.HasPrefix(name, "pylock.") {
			return format{family: pythonFamily, lock: parsePylock}
		}
		if strings.HasSuffix(name, ".versions.toml") {
			return format{family: gradleFamily, manifest: parseCatalog}
		}
	case ".lockfile":
		if strings.HasSuffix(name, "gradle.lockfile") {
			return format{family: gradleFamily, lock: parseGradleLock}
		}
		if nameOf(path.Dir(file)) == "dependency-locks" {
			return format{family: gradleFamily, lock: parseConfigurationLock}
		}
	case ".gradle", ".kts":
		if strings.Contains(name, ".gradle") {
			return format{family: gradleFamily}
		}
	case ".csproj", ".fsproj", ".vbproj":
		return format{family: nugetFamily}
	}
	return format{}
}

// upwards yields a folder and those above it, ending with ".".
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != path.Dir(at); {
			at = path.Dir(at)
		}
	}
}

// territory is a folder within which the files of a family may depend on each other.
type territory struct {
	family family
	dir    string
}

// territoryOf is the least that a file can affect.
func territoryOf(file string) territory {
	switch family := formatOf(file).family; family {
	case requirementsFamily, pythonFamily:
		// Includes, like Maven's parents, may be anywhere.
		return territory{pythonFamily, "."}
	case mavenFamily:
		return territory{family, "."}
	case gradleFamily:
		return territory{family, gradleProjectOf(file)}
	default:
		return territory{family, path.Dir(file)}
	}
}

// Affected returns those of paths whose projects a change can touch, in their order. Changed
// holds the paths that were added, edited or removed. Reading only these, before and after the
// change, shows the same difference as reading everything.
func Affected(paths, changed []string) []string {
	if !slices.ContainsFunc(changed, func(file string) bool { return Wants(file) || mayBeIncluded(file) }) {
		return nil
	}
	wanted := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !Wants(file) })
	occupied := map[territory]bool{}
	for _, file := range slices.Concat(wanted, changed) {
		occupied[territoryOf(file)] = true
	}
	outermost := func(file string) territory {
		own := territoryOf(file)
		for dir := range upwards(own.dir) {
			if occupied[territory{own.family, dir}] {
				own.dir = dir
			}
		}
		return own
	}
	touched := map[territory]bool{}
	for _, file := range changed {
		if Wants(file) {
			touched[outermost(file)] = true
		} else if mayBeIncluded(file) {
			touched[territory{pythonFamily, "."}] = true
		}
	}
	return slices.DeleteFunc(wanted, func(file string) bool { return !touched[outermost(file)] })
}
