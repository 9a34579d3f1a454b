package index

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"stile/internal/code/ir"
	"stile/internal/code/taint"
)

func hashSite(site taint.Site) uint64 { return xxh3.HashStringSeed(site.Unit, uint64(site.ID)) }

func (rec *record) spanAt(i int) ir.Span {
	both := rec.spans[2*offsetSize*i:]
	return ir.Span{Start: binary.LittleEndian.Uint32(both), End: binary.LittleEndian.Uint32(both[offsetSize:])}
}

// addSpans records where some sites of the file are, besides those that it has.
func (rec *record) addSpans(sites map[taint.Site]bool, outline *taint.Outline) {
	if len(sites) == 0 {
		return
	}
	spans := make(map[uint64]ir.Span, rec.sites.len()+len(sites))
	for i := range rec.sites.len() {
		spans[rec.sites.at(i)] = rec.spanAt(i)
	}
	functions := map[string]bool{}
	for site := range sites {
		functions[site.Unit] = true
	}
	for unit := range functions {
		for id, span := range outline.Spans(unit) {
			if site := (taint.Site{Unit: unit, ID: id}); sites[site] {
				spans[hashSite(site)] = span
			}
		}
	}
	rec.sites, rec.spans = newHashSet(slices.Collect(maps.Keys(spans))), make([]byte, 0, 2*offsetSize*len(spans))
	for hash := range rec.sites.all {
		rec.spans = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(rec.spans, spans[hash].Start), spans[hash].End)
	}
}
