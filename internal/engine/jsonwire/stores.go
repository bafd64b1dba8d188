package jsonwire

import (
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Store does what [simd.ReadMembers] has left for the values at p, having read them from src.
func Store(left *simd.Stores, alloc *mem.Allocator, src string, p mem.Pointer) {
	stores, text := left.List[:left.Count], mem.Pointer{}
	if left.TextSize > 0 {
		text = alloc.Take(left.TextSize)
	}
	// The usual stores come first, in a loop whose registers no call spills.
	at, done := 0, 0
	for ; done < len(stores) && stores[done].Start < 0; done++ {
		switch store := &stores[done]; store.Start {
		case simd.StoreCopied:
			var s string
			if store.Length > 0 { // or it would keep the block
				s = mem.StringAt(text.Add(uintptr(at)), store.Length)
			}
			*mem.As[string](p.Add(store.Offset)), at = s, at+store.Length
		default:
			storeSlice(p, store)
		}
	}
	for ; done < len(stores); done++ {
		if store := &stores[done]; store.Start >= 0 {
			*mem.As[string](p.Add(store.Offset)) = alloc.String(src, store.Start, store.Start+store.Length)
		} else {
			storeSlice(p, store)
		}
	}
}

func storeSlice(p mem.Pointer, store *simd.Store) {
	var s mem.Slice
	if store.Start == simd.StoreEmpty {
		s = mem.EmptySlice()
	}
	*mem.As[mem.Slice](p.Add(store.Offset)) = s
}
