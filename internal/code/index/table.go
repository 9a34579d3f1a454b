package index

import "math/bits"

// table finds the files whose records hold a hash. A counting sort builds it,
// which is quick enough that it need not be stored.
type table struct {
	shift  uint
	starts []int32
	hashes []uint64
	files  []int32
}

func newTable(files []*file, hashesOf func(*record) hashSet) *table {
	total := 0
	for _, f := range files {
		total += hashesOf(f.record).len()
	}
	width := uint(bits.Len(uint(total / 4)))
	t := &table{shift: 64 - width, starts: make([]int32, 1<<width+2), hashes: make([]uint64, total), files: make([]int32, total)}
	for _, f := range files {
		for hash := range hashesOf(f.record).all {
			t.starts[hash>>t.shift+2]++
		}
	}
	for i := 2; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	for i, f := range files {
		for hash := range hashesOf(f.record).all {
			next := &t.starts[hash>>t.shift+1]
			t.hashes[*next], t.files[*next] = hash, int32(i)
			*next++
		}
	}
	return t
}

// find calls visit with the index of each file that holds the hash, in order.
func (t *table) find(hash uint64, visit func(file int32)) {
	bucket := hash >> t.shift
	for i := t.starts[bucket]; i < t.starts[bucket+1]; i++ {
		if t.hashes[i] == hash {
			visit(t.files[i])
		}
	}
}
