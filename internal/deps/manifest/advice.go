package manifest

import (
	"cmp"
	"strings"
)

// Advice says how to deal with a package. It is safe to paste: a name or version that is not
// well-formed is replaced by the word PACKAGE or VERSION.
type Advice struct {
	// Change is the sentences that move it to the fixed version, or "" if there is none.
	Change string
	// Remove is the sentence that gets rid of it.
	Remove string
	// Why is a command that shows what brings it in, or "".
	Why string
}

// recipe holds a package manager's sentences. {name}, {version} and {current} describe the
// package, and {alias} is its name in the manifest {file}; placeholders has the rest.
type recipe struct{ upgrade, override, remove, why string }

func recipeFor(p Package) recipe {
	switch manager := cmp.Or(p.Manager, usualManager(p.Ecosystem)); manager {
	case npm, pnpm, yarn, yarnBerry, bun:
		return nodeRecipe(manager)
	case pip, pipCompile, poetry, uv, pdm, pipenv:
		return pythonRecipe(manager)
	case goModules:
		return goRecipe(p)
	case maven, gradle:
		return javaRecipe(manager)
	case nuget, nugetConfig:
		return nugetRecipe(manager)
	case cargo:
		return recipe{
			"require `{version}` for `{name}` in {file}, and run `cargo update -p {name}@{current} --precise {version}`",
			"run `cargo update -p {name}@{current} --precise {version}`; if Cargo refuses, upgrade the crate that holds it back",
			"run `cargo remove {name}`", "cargo tree --invert {name}@{current}",
		}
	case bundler:
		return recipe{
			"set `gem \"{name}\", \"~> {version}\"` in {file}, and run `bundle update --conservative {name}`",
			"add `gem \"{name}\", \">= {version}\"` to {file}, and run `bundle update --conservative {name}`",
			"run `bundle remove {name}`", "bundle exec gem dependency --reverse-dependencies {name}",
		}
	case composer:
		return recipe{
			"run `composer require{dev} {name}:{version} --with-dependencies`",
			"run `composer update {name}:{version} --with-dependencies`, and add `\"conflict\": {\"{name}\": \"<{version}\"}` to {file}",
			"run `composer remove{dev} {name}`", "composer why {name} --tree",
		}
	}
	return recipe{"require version {version} of `{name}`", "upgrade what requires it, until `{name}` is at {version}", "delete `{name}` from {file}", ""}
}

func usualManager(ecosystem string) Manager {
	return map[string]Manager{
		NPM: npm, PyPI: pip, Go: goModules, Crates: cargo, Maven: maven, RubyGems: bundler, Packagist: composer, NuGet: nuget,
	}[ecosystem]
}

func nodeRecipe(manager Manager) recipe {
	tool, add, why := string(manager), "add", "why"
	override := "`\"overrides\": {\"{name}\": \"{version}\"}` to the root package.json"
	switch manager {
	case npm:
		add, why = "install", "explain"
	case pnpm:
		override = "`overrides: {\"{name}\": \"{version}\"}` to pnpm-workspace.yaml (before pnpm 10.5, to `pnpm.overrides` in package.json)"
	case yarn, yarnBerry:
		tool, override = "yarn", strings.Replace(override, "overrides", "resolutions", 1)
	}
	flag := "{dev}"
	if manager == npm || manager == pnpm {
		flag = "" // they keep a dependency in its section
	}
	return recipe{
		"run `" + tool + " " + add + flag + " {target}@{version}` beside {file}",
		"add " + override + ", and run `" + tool + " install`",
		"run `" + tool + " remove {alias}` beside {file}", tool + " " + why + " {name}",
	}
}

func pythonRecipe(manager Manager) recipe {
	const require = "require `{name}>={version}` in {file}, "
	const inspect = "pip show {name}"
	switch manager {
	case poetry:
		return recipe{
			require + "and run `poetry update {name}`",
			"run `poetry update {name}`, or force it with `poetry add \"{name}>={version}\"`",
			"run `poetry remove {name}`", "poetry show --tree --why {name}",
		}
	case uv:
		return recipe{
			require + "and run `uv lock --upgrade-package {name}=={version}`",
			"add `\"{name}>={version}\"` to `constraint-dependencies` under `[tool.uv]` in the root pyproject.toml, and run `uv lock`",
			"run `uv remove{dev} {name}`", "uv tree --invert --package {name}",
		}
	case pdm:
		return recipe{
			require + "and run `pdm update {name}`",
			"add `\"{name}\" = \">={version}\"` under `[tool.pdm.resolution.overrides]` in {file}, and run `pdm lock --update-reuse`",
			"run `pdm remove{dev} {name}`", "pdm list --tree --reverse {name}",
		}
	case pipenv:
		const install = "run `pipenv install{dev} {name}=={version}`"
		return recipe{install, install, "run `pipenv uninstall {name}`", "pipenv graph --reverse"}
	case pipCompile:
		const compile = "compile the requirements again with `--upgrade-package {name}=={version}`"
		return recipe{require + "and " + compile, compile, "delete `{name}` from {file}, and compile the requirements again", inspect}
	}
	return recipe{
		"set `{name}=={version}` in {file}, with new hashes if it has any, and install again",
		"pin `{name}=={version}` in {file} or in a constraints file, and install again",
		"delete `{name}` from {file}, and run `pip uninstall {name}`", inspect,
	}
}

func goRecipe(p Package) recipe {
	r := recipe{remove: "delete the imports of `{alias}`, and run `go mod tidy`", why: "go mod why -m {alias}"}
	switch {
	case p.Name == Stdlib:
		r = recipe{upgrade: "build with Go {version} or later, and require that with `go get toolchain@go{version}`", remove: "avoid the affected functions", why: "go version"}
	case p.Replaced:
		r.upgrade = "end the replace directive for `{alias}` in {file} with `=> {name} v{version}`, and run `go mod tidy`"
	default:
		r.upgrade = "run `go get {name}@v{version}`, then `go mod tidy`, beside {file}"
	}
	r.override = r.upgrade
	return r
}

func javaRecipe(manager Manager) recipe {
	if manager == maven {
		return recipe{
			"set the version of `{name}`, or the property that holds it, to `{version}` in {file}",
			"add `<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>` to `<dependencyManagement>` in {file}",
			"delete the `<dependency>` for `{name}`", "mvn dependency:tree \"-Dincludes={name}\"",
		}
	}
	const relock = ", and run `./gradlew dependencies --update-locks {name}` if dependencies are locked"
	return recipe{
		"set the version of `{name}` to `{version}` in {file}" + relock,
		"add `constraints { implementation(\"{name}:{version}\") }` to `dependencies` in {file}" + relock,
		"delete `{name}` from {file}", "./gradlew dependencyInsight --dependency {name} --configuration {classpath}",
	}
}

func nugetRecipe(manager Manager) recipe {
	if manager == nugetConfig {
		const update = "run `nuget update packages.config -Id {name} -Version {version}`"
		return recipe{update, update, "run `Uninstall-Package {name}` in the Package Manager Console", ""}
	}
	return recipe{
		"set the `Version` of `{name}` to `{version}` in {file}, and run `dotnet restore --force-evaluate`",
		"run `dotnet add package {name} --version {version}`, since a direct reference wins",
		"run `dotnet remove package {name}`", "dotnet nuget why . {name}",
	}
}

// Advise words the way from a package to its fixed version, which is "" if none is known.
func Advise(p Package, fixed string) Advice {
	r, fill := recipeFor(p), placeholders(p, fixed).Replace
	advice := Advice{Why: fill(r.why), Remove: "To remove it, " + fill(r.remove) + "."}
	if p.Direct == Transitive {
		advice.Remove = "To remove it, replace or upgrade the dependency that brings it in."
	}
	switch {
	case fixed == "":
	case p.Direct == Direct || r.upgrade == r.override:
		advice.Change = sentence(fill(r.upgrade))
	case p.Direct == Transitive:
		advice.Change = "Upgrade the dependency that brings it in, or " + fill(r.override) + "."
	default:
		advice.Change = "If it is direct, " + fill(r.upgrade) + ". If not, " + fill(r.override) + "."
	}
	return advice
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

func placeholders(p Package, fixed string) *strings.Replacer {
	name := inertName(p.Ecosystem, p.Name)
	alias, target := name, name
	if p.Alias != "" {
		alias = inertName(p.Ecosystem, p.Alias)
		target = alias + "@npm:" + name
	}
	file := "the manifest"
	if consistsOf(p.Manifest, "/._-@") && len(p.Manifest) <= maxNameLength {
		file = p.Manifest
	}
	dev, classpath := "", "runtimeClasspath"
	if p.Dev {
		dev, classpath = " --dev", "testRuntimeClasspath"
	}
	if p.Ecosystem == Go {
		fixed = strings.TrimPrefix(fixed, "v")
	}
	group, artifact, _ := strings.Cut(name, ":")
	return strings.NewReplacer(
		"{name}", name, "{alias}", alias, "{target}", target, "{group}", group, "{artifact}", cmp.Or(artifact, name),
		"{version}", inertVersion(fixed), "{current}", inertVersion(p.Version),
		"{file}", file, "{dev}", dev, "{classpath}", classpath,
	)
}

const maxNameLength = 214

// IsName reports whether a registry of the ecosystem could have a package of this name. Nothing
// that passes means anything to a shell, or is an option, path or URL to a package manager.
func IsName(ecosystem, name string) bool {
	parts := []string{name}
	switch ecosystem {
	case NPM:
		if scoped, found := strings.CutPrefix(name, "@"); found {
			scope, rest, _ := strings.Cut(scoped, "/")
			parts = []string{scope, rest}
		}
	case Maven:
		group, artifact, _ := strings.Cut(name, ":")
		parts = []string{group, artifact}
	case Packagist:
		vendor, rest, _ := strings.Cut(name, "/")
		parts = []string{vendor, rest}
	case Go, "SwiftURL":
		parts = strings.Split(name, "/")
	}
	for i, part := range parts {
		if !consistsOf(part, "._-~") || part == ".." || i == 0 && strings.IndexByte("-.~", part[0]) >= 0 {
			return false
		}
	}
	return len(name) <= maxNameLength
}

func inertName(ecosystem, name string) string {
	if !IsName(ecosystem, name) {
		return "PACKAGE"
	}
	return name
}

// inertVersion also refuses a Python epoch, whose "!" an interactive shell expands.
func inertVersion(version string) string {
	if !IsVersion(version) || strings.Contains(version, "!") || isArchive(version) {
		return "VERSION"
	}
	return version
}
