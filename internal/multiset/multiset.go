// Package multiset compares lists in which an item may occur several times. Both functions keep the order, in new memory.
package multiset

// Surplus returns the items that are left once each of others has taken the first with its key.
func Surplus[T any, K comparable](items, others []T, key func(T) K) (left []T) {
	takers := map[K]int{}
	for _, other := range others {
		takers[key(other)]++
	}
	for _, item := range items {
		if k := key(item); takers[k] > 0 {
			takers[k]--
		} else {
			left = append(left, item)
		}
	}
	return left
}

// Distinct keeps the first of equal items. Its result is never nil.
func Distinct[T comparable](items []T) []T {
	first, seen := []T{}, map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			first, seen[item] = append(first, item), true
		}
	}
	return first
}
