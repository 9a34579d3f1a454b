package sbom

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stile/internal/deps/manifest"
)

// Subject is the project that a BOM describes, and the version of Stile that describes it.
type Subject struct{ Name, ToolVersion string }

// rootRef cannot be the reference of a package, which is its URL.
const rootRef = "project"

type bom struct {
	Schema      string `json:"$schema"`
	BOMFormat   string `json:"bomFormat"`
	SpecVersion string `json:"specVersion"`
	Version     int    `json:"version"`
	Metadata    struct {
		Tools struct {
			Components []component `json:"components"`
		} `json:"tools"`
		Component  component  `json:"component"`
		Properties []property `json:"properties,omitempty"`
	} `json:"metadata"`
	Components   []component   `json:"components"`
	Dependencies []dependsOn   `json:"dependencies,omitempty"`
	Compositions []composition `json:"compositions,omitempty"`
}

type component struct {
	Ref        string     `json:"bom-ref,omitempty"`
	Type       string     `json:"type"`
	Group      string     `json:"group,omitempty"`
	Name       string     `json:"name"`
	Version    string     `json:"version,omitempty"`
	PURL       string     `json:"purl,omitempty"`
	Properties []property `json:"properties,omitempty"`
	Evidence   struct {
		Occurrences []occurrence `json:"occurrences"`
	} `json:"evidence,omitzero"`
}

type property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type occurrence struct {
	Location string `json:"location"`
	Line     int    `json:"line,omitempty"`
}

type dependsOn struct {
	Ref       string   `json:"ref"`
	DependsOn []string `json:"dependsOn"`
}

type composition struct {
	Aggregate  string   `json:"aggregate"`
	Assemblies []string `json:"assemblies"`
}

// Write writes CycloneDX 1.6 JSON, with one component for each package URL. It has no time or
// serial number, so equal inventories give equal bytes. Gaps mark it as incomplete.
func Write(w io.Writer, subject Subject, inventory manifest.Inventory) error {
	b := bom{Schema: "http://cyclonedx.org/schema/bom-1.6.schema.json", BOMFormat: "CycloneDX", SpecVersion: "1.6", Version: 1}
	b.Metadata.Tools.Components = []component{{Type: "application", Name: "stile", Version: subject.ToolVersion}}
	b.Metadata.Component = component{Ref: rootRef, Type: "application", Name: cmp.Or(subject.Name, rootRef)}
	for _, gap := range inventory.Gaps {
		b.Metadata.Properties = append(b.Metadata.Properties, property{gapProperty, gap.Path + ": " + gap.Reason})
		b.Compositions = []composition{{"incomplete", []string{rootRef}}}
	}
	for _, notice := range inventory.Notices {
		b.Metadata.Properties = append(b.Metadata.Properties, property{noteProperty, notice})
	}
	copies := map[string][]manifest.Package{}
	for _, p := range inventory.Packages {
		purl := p.PURL()
		copies[purl] = append(copies[purl], p)
	}
	b.Components = make([]component, 0, len(copies))
	var direct []string
	for _, purl := range slices.Sorted(maps.Keys(copies)) {
		b.Components = append(b.Components, componentOf(purl, copies[purl]))
		if directnessOf(copies[purl]) == manifest.Direct {
			direct = append(direct, purl)
		}
	}
	if direct != nil {
		b.Dependencies = []dependsOn{{rootRef, direct}}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(b)
}

func directnessOf(copies []manifest.Package) manifest.Directness {
	directness := manifest.Transitive
	for _, p := range copies {
		if p.Direct == manifest.Direct {
			return manifest.Direct
		}
		directness = min(directness, p.Direct)
	}
	return directness
}

func componentOf(purl string, copies []manifest.Package) component {
	p := copies[0]
	c := component{Ref: purl, Type: "library", Name: p.Name, Version: p.Version, PURL: purl}
	if group, artifact, found := strings.Cut(p.Name, ":"); found {
		c.Group, c.Name = group, artifact
	} else if p.Ecosystem == manifest.Go && p.Name != manifest.Stdlib {
		c.Version = "v" + p.Version
	}
	if direct := directnessOf(copies).Bool(); direct != nil {
		c.Properties = append(c.Properties, property{directProperty, strconv.FormatBool(*direct)})
	}
	if !slices.ContainsFunc(copies, func(p manifest.Package) bool { return !p.Dev }) {
		c.Properties = append(c.Properties, property{devProperty, "true"})
	}
	if p.Note != "" {
		c.Properties = append(c.Properties, property{noteProperty, p.Note})
	}
	for _, p := range copies {
		c.Evidence.Occurrences = append(c.Evidence.Occurrences, occurrence{p.Path, p.Line})
	}
	return c
}
