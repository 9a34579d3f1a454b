package python

import (
	"iter"
	"strings"

	"stile/internal/code/ir"
)

// importedItem is one name of an import statement.
type importedItem struct {
	at      ir.Span
	name    string // dotted
	binds   string
	aliased bool
}

func importedItems(statement node) iter.Seq[importedItem] {
	return func(yield func(importedItem) bool) {
		for child := range statement.Children() {
			if child.FieldName() != "name" {
				continue
			}
			item := importedItem{at: child.Span(), name: moduleName(child), binds: child.Child(0).Text()}
			if child.Kind() == "aliased_import" {
				item.name, item.binds, item.aliased = moduleName(child.Field("name")), child.Field("alias").Text(), true
			}
			if !yield(item) {
				return
			}
		}
	}
}

// moduleName is a dotted name without the spaces and line continuations that it may hold.
func moduleName(n node) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r == '\\' {
			return -1
		}
		return r
	}, n.Text())
}

func (l *lowerer) importModules(statement node) {
	for item := range importedItems(statement) {
		l.Uses(item.name)
		top, below, dotted := strings.Cut(item.name, ".")
		switch {
		case item.aliased || !dotted:
			l.bindImport(item, item.name, item.name, "")
		default:
			l.bindImport(item, top, top+memberMark+below, "")
		}
	}
}

func (l *lowerer) importFrom(statement node) {
	module := moduleName(statement.Field("module_name"))
	if statement.OfKind("wildcard_import").Exists() {
		l.Uses(module)
		l.File.Wildcards = append(l.File.Wildcards, module)
		l.File.Reexports = append(l.File.Reexports, module)
	}
	for item := range importedItems(statement) {
		submodule := joinModule(module, item.name)
		l.Uses(submodule)
		if l.isOwnPackage(module) {
			// Reading the name from the package would find the variable that this defines.
			l.bindImport(item, submodule, submodule, "")
		} else {
			l.bindImport(item, submodule, module+memberMark+item.name, item.name)
		}
	}
}

// isOwnPackage reports whether this file is the __init__ of the package that module names.
func (l *lowerer) isOwnPackage(module string) bool {
	return isPackageFile(l.File.Path) && (module == "." || strings.HasSuffix("."+l.File.Module, "."+module) && !isLibrary(module))
}

// bindImport assigns a module, or a member of it, to the item's name. A top-level
// name that is imported again from the same origin stays a plain alias.
func (l *lowerer) bindImport(item importedItem, origin, specifier, member string) {
	if l.atTopLevel() && l.class == nil {
		v := l.declare(item.binds)
		if l.imported[v] == origin {
			return
		}
		l.imported[v] = origin
	}
	value := l.Import(item.at, specifier)
	if member != "" {
		value = l.Load(item.at, value, member)
	}
	l.write(item.at, item.binds, value)
}

func joinModule(module, name string) string {
	if name == "" || strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}
