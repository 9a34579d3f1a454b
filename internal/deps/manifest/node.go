package manifest

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

const (
	devSection  = "devDependencies"
	peerSection = "peerDependencies"
	// maxKeyLength bounds the search upwards from a place in an installed tree.
	maxKeyLength = 1024
)

// nodeRequirements yields each requirement of a package.json or the like, with its section's name.
func nodeRequirements(owner *doc.Node) iter.Seq2[string, *doc.Node] {
	return func(yield func(string, *doc.Node) bool) {
		for section := range owner.All() {
			switch section.Key {
			case "dependencies", "optionalDependencies", devSection, peerSection:
				for requirement := range section.All() {
					if !yield(section.Key, requirement) {
						return
					}
				}
			}
		}
	}
}

func parsePackageJSON(text string) (*manifest, error) {
	root, err := doc.JSON(text)
	if err != nil {
		return nil, err
	}
	m := &manifest{name: root.Str("name"), manager: nodeManager(root.Str("packageManager"))}
	m.members = cmp.Or(root.Get("workspaces", "packages"), root.Get("workspaces")).Texts()
	m.overridden = overriddenNames(root.Get("overrides"), root.Get("resolutions"), root.Get("pnpm", "overrides"))
	for section, requirement := range nodeRequirements(root) {
		if requirement.Key == "//" {
			continue // a comment, by custom
		}
		d := declared{dependency: nodeDependency(requirement.Key, requirement.Text), spec: nodeSpec(requirement.Text)}
		d.line, d.dev, d.optional = requirement.Line, section == devSection, section == peerSection
		m.declared = append(m.declared, d)
	}
	return m, nil
}

func nodeManager(field string) Manager {
	name, version, _ := strings.Cut(field, "@")
	switch manager := Manager(name); {
	case manager == yarn && !strings.HasPrefix(version, "1."):
		return yarnBerry
	case manager == yarn || manager == pnpm || manager == bun:
		return manager
	}
	return npm
}

// overriddenNames takes the package from selectors such as "a>b@1" and "**/@scope/b".
func overriddenNames(tables ...*doc.Node) (names []string) {
	for _, table := range tables {
		for override := range table.All() {
			parts := strings.FieldsFunc(override.Key, func(c rune) bool { return c == '/' || c == '>' })
			for i, part := range parts {
				if i > 0 && strings.HasPrefix(parts[i-1], "@") {
					part = parts[i-1] + "/" + part
				}
				if name, _ := splitAt(part); isPlainName(name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// nodeSpec drops the protocol that Yarn adds to a plain range.
func nodeSpec(spec string) string { return strings.TrimPrefix(strings.TrimSpace(spec), "npm:") }

// splitAt splits "name@rest", where the name may have a scope.
func splitAt(text string) (name, rest string) {
	if text != "" {
		if at := strings.IndexByte(text[1:], '@'); at >= 0 {
			return text[:at+1], text[at+2:]
		}
	}
	return text, ""
}

// nodeDependency interprets what follows a package's name: a version, a range, another package or a place.
func nodeDependency(alias, spec string) dependency {
	d := dependency{name: alias, alias: alias}
	spec, aliased := strings.CutPrefix(strings.TrimSpace(spec), "npm:")
	if name, rest := splitAt(spec); aliased && rest != "" {
		d.name, spec = name, rest
	} else if aliased && strings.HasPrefix(spec, "@") {
		d.name, spec = spec, ""
	}
	protocol, _, _ := strings.Cut(spec, ":")
	switch {
	case protocol == "catalog":
	case isArchive(spec):
		d.source = remote
	case slices.Contains([]string{"workspace", "link", "portal", "file", "root"}, protocol) || isPath(spec):
		d.source = local
	case strings.ContainsAny(spec, ":/"):
		d.source = remote
	default:
		d.version = semantic(strings.TrimLeft(spec, "=v "))
	}
	return d
}

func isPath(text string) bool {
	return strings.HasPrefix(text, ".") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~/")
}

func isArchive(location string) bool {
	if end := strings.IndexAny(location, "#?"); end >= 0 {
		location = location[:end]
	}
	return slices.Contains([]string{".tgz", ".gz", ".tar", ".zip", ".whl", ".bz2", ".xz"}, path.Ext(location))
}

// isGit reports whether an npm package was fetched from a repository.
func isGit(resolved string) bool {
	return strings.HasPrefix(resolved, "git") || strings.HasPrefix(resolved, "ssh:") || strings.Contains(resolved, "//codeload.github.com/")
}

// tarballVersion returns the version in the URL that a registry gives to a package, or "".
func tarballVersion(name, url string) string {
	url, _, _ = strings.Cut(url, "#")
	_, file, _ := strings.Cut(url, "/"+name+"/-/"+path.Base(name)+"-")
	return semantic(strings.TrimSuffix(file, ".tgz"))
}

// resolvedDependency is nodeDependency for what a lockfile resolved, which may be a registry's own URL.
func resolvedDependency(alias, resolution string, line int) dependency {
	d := nodeDependency(alias, resolution)
	if d.line = line; d.source == remote {
		if d.version = tarballVersion(alias, resolution); d.version != "" {
			d.source = registry
		}
	}
	return d
}

func (r *reader) noteBinaryLocks(files []string) {
	for _, file := range files {
		if nameOf(file) == "bun.lockb" && r.locks[path.Join(path.Dir(file), "bun.lock")] == nil {
			r.gap(file).remark("Bun's binary lockfile is not read; write a text one with `bun install --save-text-lockfile --lockfile-only`")
		}
	}
}
