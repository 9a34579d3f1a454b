package cache

import (
	"encoding/binary"
	"maps"
	"slices"
	"sync"
)

// Memo is many small results in one entry. It keeps those that its last writer
// used, so it never outgrows the work that it spares. It is safe for concurrent use.
type Memo struct {
	store *Store
	name  string

	mutex   sync.Mutex
	stored  map[string][]byte // nil until it is first needed
	used    map[string][]byte
	learned bool
}

// Memo returns the memo of a name, without reading it. That of a nil Store lasts as long as the process.
func (s *Store) Memo(name string) *Memo {
	return &Memo{store: s, name: name, used: map[string][]byte{}}
}

// Lasts reports whether the memo outlives the process.
func (m *Memo) Lasts() bool { return m.store != nil }

// Get returns the result for a key, which the caller must not change.
func (m *Memo) Get(key string) ([]byte, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if value, found := m.used[key]; found {
		return value, true
	}
	if m.stored == nil {
		m.stored = decodeMemo(m.store.Get(m.name))
	}
	value, found := m.stored[key]
	if found {
		m.used[key] = value
	}
	return value, found
}

// Put records a result.
func (m *Memo) Put(key string, value []byte) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.used[key], m.learned = value, true
}

// Save writes the results that were used, if any of them is new.
func (m *Memo) Save() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.learned || !m.Lasts() {
		return
	}
	var data []byte
	for _, key := range slices.Sorted(maps.Keys(m.used)) {
		data = append(binary.AppendUvarint(data, uint64(len(key))), key...)
		data = append(binary.AppendUvarint(data, uint64(len(m.used[key]))), m.used[key]...)
	}
	m.store.Put(m.name, data)
	m.learned = false
}

func decodeMemo(data []byte) map[string][]byte {
	next := func() []byte {
		size, start := binary.Uvarint(data)
		end := start + int(size)
		block := data[start:end:end]
		data = data[end:]
		return block
	}
	results := map[string][]byte{}
	for len(data) > 0 {
		key := next()
		results[string(key)] = next()
	}
	return results
}
