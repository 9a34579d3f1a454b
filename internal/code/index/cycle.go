package index

import (
	"slices"
	"strings"
)

// maxRounds is how often the units of a cycle are solved with each other's summaries.
const maxRounds = 3

// solveCycle solves units that depend on each other, from nothing, in an order
// that does not depend on which of them was asked for first. They may use only
// what one of them asked for before the cycle was closed.
func (w *worker) solveCycle(members []*visit) {
	current := map[string]*solution{}
	for _, m := range members {
		for _, d := range m.needs {
			if d.hash != inCycle {
				current[d.unit] = w.unitNamed(d.unit).done.Load()
			}
		}
	}
	rounds := map[*visit][]*solution{}
	order := calleesFirst(members)
	for range maxRounds {
		for _, m := range order {
			if s := w.solveRound(m, current); s != current[m.name] {
				current[m.name], rounds[m] = s, append(rounds[m], s)
			}
		}
		// Summaries only grow, so another round would exhaust more members, at great cost.
		if slices.ContainsFunc(members, func(m *visit) bool { return m.file.decoder(current[m.name].output).Incomplete() }) {
			break
		}
	}
	for _, m := range members {
		if m.solution == nil && slices.Equal(rounds[m], m.stored.rounds) {
			continue
		}
		last := current[m.name]
		m.solution = &solution{
			hash: last.hash, needs: m.needs, encoded: last.encoded, output: last.output, uses: last.uses, fault: last.fault, rounds: rounds[m],
		}
	}
}

// solveRound returns a member's solution for the current summaries: a known one, if it used the same.
func (w *worker) solveRound(m *visit, current map[string]*solution) *solution {
	known := []*solution{current[m.name], m.solution}
	if m.stored != nil && !m.file.stale {
		known = append(known, m.stored.rounds...)
	}
	for _, s := range known {
		if s != nil && !slices.ContainsFunc(s.needs, func(d dependency) bool { return hashOf(current[d.unit]) != d.hash }) {
			return s
		}
	}
	var used []dependency
	s := w.solveUnit(m.unit, func(other *unit) *solution {
		used = append(used, dependency{other.name, hashOf(current[other.name])})
		return current[other.name]
	})
	s.needs = used
	return s
}

func calleesFirst(members []*visit) []*visit {
	waiting := make(map[string]*visit, len(members))
	for _, m := range members {
		waiting[m.name] = m
	}
	var order []*visit
	var descend func(name string)
	descend = func(name string) {
		if m := waiting[name]; m != nil {
			delete(waiting, name)
			for _, d := range m.needs {
				descend(d.unit)
			}
			order = append(order, m)
		}
	}
	descend(slices.MinFunc(members, func(a, b *visit) int { return strings.Compare(a.name, b.name) }).name)
	return order
}
