package typeinfo

import (
	"reflect"
	"sync"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func TestCacheCompilesEachTypeOnce(t *testing.T) {
	const types = 300
	var cache Cache[int]
	var group sync.WaitGroup
	compiled := 0
	for range 4 {
		group.Go(func() {
			for n := range types {
				id := mem.TypeOf(reflect.ArrayOf(n, reflect.TypeFor[byte]())).ID
				plan := cache.Compile(id, func() *int { compiled++; return &n })
				if *plan != n || cache.Load(id) != plan {
					t.Errorf("type %d has plan %d", n, *plan)
				}
			}
		})
	}
	group.Wait()
	if compiled != types {
		t.Errorf("compiled %d plans for %d types", compiled, types)
	}
}
