package json_test

// What differential tests cannot see: memory, races and panics.

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/wirefit/wirefit/json"
)

func TestSmallValuesInAStreamHoldLittle(t *testing.T) {
	const count = 20_000
	dec := json.NewDecoder(strings.NewReader(strings.Repeat(`{"name":"alice","price":1}`+"\n", count)))
	kept, before := make([]basketItem, count), liveBytes()
	for i := range kept {
		if err := dec.Decode(&kept[i]); err != nil {
			t.Fatal(err)
		}
	}
	if held := (liveBytes() - before) / count; held > 64 {
		t.Errorf("each value holds %d bytes", held)
	}
	runtime.KeepAlive(kept)
}

func TestRepeatedKeysCostLittle(t *testing.T) {
	data := []byte("{" + strings.Repeat(`"":{},`, 100_000) + `"":{}}`)
	var m map[string]struct{ A [15]int64 }
	before := liveBytes()
	if err := json.Unmarshal(data, &m); err != nil || len(m) != 1 {
		t.Fatal(len(m), err)
	}
	if held := liveBytes() - before; held > 1<<20 {
		t.Errorf("a map of one entry holds %d bytes", held)
	}
	runtime.KeepAlive([]any{m, data})
}

func TestUnexportedFieldsAreNotTouched(t *testing.T) {
	var guarded struct {
		mu sync.Mutex
		N  int
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 200 {
				guarded.mu.Lock()
				guarded.N = 0
				if err := json.Unmarshal([]byte(`{"N":1}`[:6+i%2]), &guarded); guarded.N != i%2 {
					t.Errorf("N is %d after %v", guarded.N, err)
				}
				guarded.mu.Unlock()
			}
		})
	}
	group.Wait()
}

func TestKeptListsOfInterfacesStayApart(t *testing.T) {
	kept := make([][]any, 100)
	for i := range kept {
		if err := json.Unmarshal(fmt.Appendf(nil, `[%d,"x",true]`, i), &kept[i]); err != nil {
			t.Fatal(err)
		}
	}
	for i, list := range kept {
		if got, want := fmt.Sprint(list), fmt.Sprintf("[%d x true]", i); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

type (
	finalized struct{ name *string }
	inPlace   []byte
	forwarded int
	nilError  struct{}
	endlessly *endlessly
)

func (f *finalized) UnmarshalJSON([]byte) error {
	f.name = new("set")
	runtime.SetFinalizer(f, func(*finalized) {})
	return nil
}

func (p *inPlace) UnmarshalText(text []byte) error {
	n, err := hex.Decode(text, text)
	*p = append(*p, text[:n]...)
	return err
}

func (f *forwarded) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*int)(f)) }

func (nilError) MarshalJSON() ([]byte, error) { return nil, (*fs.PathError)(nil) }

func TestMethodsMaySetFinalizers(t *testing.T) {
	var list []*finalized
	if err := json.Unmarshal([]byte("["+strings.Repeat("1,", 50)+"1]"), &list); err != nil || *list[50].name != "set" {
		t.Error(err)
	}
}

func TestOddMethodsCauseNoPanic(t *testing.T) {
	type hidden struct{ X int }
	type rare struct {
		*hidden
		F forwarded
	}
	for text, v := range map[string]any{
		`{"H":"0102","N":"x"}`: new(struct {
			H inPlace
			N int
		}),
		`{"Data":{"F":"x"}}`: &struct{ Data any }{&rare{hidden: nil}},
		strings.Repeat("[", 10000) + strings.Repeat("]", 10000): new(int),
	} {
		if err := json.Unmarshal([]byte(text), v); !errors.As(err, new(*json.UnmarshalTypeError)) {
			t.Errorf("%.30s: got %v", text, err)
		}
	}
	if !referenceIsV2 { // which itself unwraps the nil
		if _, err := json.Marshal(nilError{}); !errors.As(err, new(*json.MarshalerError)) {
			t.Errorf("got a %T", err)
		}
	}
	if err := json.Unmarshal([]byte("1"), new(endlessly)); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("got %v", err)
	}
}
