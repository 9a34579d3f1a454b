package manifest

import "encoding/binary"

// codec reads or writes a lockfile, so that one list of fields serves both ways.
type codec struct {
	data            []byte
	reading, failed bool
}

func encodeLock(l *lockfile) []byte {
	var c codec
	c.lockfile(l)
	return c.data
}

// decodeLock returns nil for anything that encodeLock did not write.
func decodeLock(data []byte) *lockfile {
	c, l := codec{data: data, reading: true}, &lockfile{}
	if c.lockfile(l); c.failed || len(c.data) > 0 {
		return nil
	}
	return l
}

func (c *codec) lockfile(l *lockfile) {
	c.text((*string)(&l.manager))
	c.text(&l.damage)
	c.flags(&l.marksDev, &l.recordsSpecs, &l.mayRaise)
	list(c, &l.members, c.text)
	list(c, &l.overridden, c.text)
	index := func(entry *int) {
		number(c, entry)
		c.failed = c.failed || *entry < 0 || *entry >= len(l.entries)
	}
	list(c, &l.entries, func(e *locked) {
		c.text(&e.name)
		c.text(&e.version)
		c.text(&e.alias)
		number(c, &e.line)
		number(c, &e.source)
		number(c, &e.direct)
		c.flags(&e.dev)
		list(c, &e.needs, index)
	})
	list(c, &l.links, func(link *link) {
		number(c, &link.handle)
		index(&link.entry)
	})
}

func number[T ~int | ~uint8 | ~uint64](c *codec, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.data)
	*n, c.data, c.failed = T(value), c.data[max(size, 0):], c.failed || size <= 0
}

// length is never more than the bytes that are left.
func (c *codec) length(n int) int {
	if number(c, &n); c.reading && (c.failed || n < 0 || n > len(c.data)) {
		c.failed = true
		return 0
	}
	return n
}

func list[T any](c *codec, items *[]T, each func(*T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}

func (c *codec) text(s *string) {
	if n := c.length(len(*s)); c.reading {
		*s, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *s...)
	}
}

func (c *codec) flags(flags ...*bool) {
	for _, flag := range flags {
		var bit uint8
		if *flag {
			bit = 1
		}
		number(c, &bit)
		*flag = bit == 1
	}
}
