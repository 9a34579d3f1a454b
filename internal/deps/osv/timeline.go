package osv

import (
	"slices"
	"strings"
)

// newRange puts a record's events in order, and sets their limits apart.
func newRange(ecosystem *Order, semVer bool, events []Event) Range {
	r := Range{SemVer: semVer}
	order, unlimited := ecosystem.of(r), false
	for _, e := range events {
		// The schema allows one field an event, but the meaning of more is plain.
		for _, single := range []Event{{Introduced: e.Introduced}, {Fixed: e.Fixed}, {LastAffected: e.LastAffected}} {
			if single.version() != "" {
				r.Events = append(r.Events, single)
			}
		}
		unlimited = unlimited || strings.Contains(e.Limit, "*")
		if e.Limit != "" && (r.Limit == "" || order.Compare(e.Limit, r.Limit) > 0) {
			r.Limit = e.Limit
		}
	}
	if unlimited {
		r.Limit = ""
	}
	slices.SortStableFunc(r.Events, order.compareEvents)
	settleTies(order, r.Events)
	return r
}

func (o *Order) compareEvents(a, b Event) int {
	if a.Introduced == dawn || b.Introduced == dawn {
		return firstIf(a.Introduced == dawn, b.Introduced == dawn)
	}
	return o.Compare(a.version(), b.version())
}

// firstIf is a comparison that puts true before false.
func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// settleTies orders the events of a version at which a flaw both comes and goes, which the schema leaves
// open. Where the events on both sides agree, those between alternate; else the record's order stands.
func settleTies(order *Order, events []Event) {
	openBefore, pending := false, [][]Event(nil)
	settle := func(closedLater bool) {
		for _, tie := range pending {
			if openBefore == closedLater {
				slices.SortStableFunc(tie, func(a, b Event) int { return firstIf(a.opens() != openBefore, b.opens() != openBefore) })
			}
		}
		pending = nil
	}
	for start, end := 0, 0; start < len(events); start = end {
		for end < len(events) && order.compareEvents(events[start], events[end]) == 0 {
			end++
		}
		opens := events[start].opens()
		if slices.ContainsFunc(events[start:end], func(e Event) bool { return e.opens() != opens }) {
			pending = append(pending, events[start:end])
			continue
		}
		settle(!opens)
		openBefore = opens
	}
	settle(false)
}
