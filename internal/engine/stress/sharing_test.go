package stress_test

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/wirefit/wirefit/json"
)

type (
	mail struct {
		ID    *string    `protobuf:"1"`
		Body  *string    `protobuf:"2"`
		Parts []*part    `protobuf:"3"`
		Spots []*spot    `protobuf:"4"`
		Sizes []*int64   `protobuf:"5"`
		Open  []any      `protobuf:"6"`
		Lists [][]string `protobuf:"7"`
	}
	part struct {
		Text string `protobuf:"1"`
	}
	// A spot is the smallest value without pointers that has its own allocation.
	spot struct {
		X int64 `protobuf:"1"`
		Y int64 `protobuf:"2"`
	}
)

// newMail has short and long texts in turn, wherever they could be neighbours.
func newMail() *mail {
	long := strings.Repeat("x", 16<<10)
	m := &mail{ID: new("m-1"), Body: &long}
	for i := range 40 {
		text := []string{"short", long}[i%2]
		m.Parts, m.Spots, m.Sizes = append(m.Parts, &part{text}), append(m.Spots, &spot{1, 2}), append(m.Sizes, new(int64(i)))
		m.Open, m.Lists = append(m.Open, text), append(m.Lists, []string{text})
	}
	return m
}

func TestAKeptValueHoldsNoNeighbour(t *testing.T) {
	const most, noise = 512 + 64, 16 << 10
	for _, format := range formats {
		c := newCodec(format, json.Shared)
		data, kept := must(c.Marshal(newMail())), make([]any, 40)
		for i := range kept {
			var m mail
			if err := c.Unmarshal(data, &m); err != nil {
				t.Fatal(err)
			}
			kept[i] = []any{m.ID, m.Parts[20], m.Open[20], m.Lists[20]}[i%4]
		}
		with := liveBytes(func() {})
		clear(kept)
		if held := with - liveBytes(func() {}); held > len(kept)*most+noise {
			t.Errorf("%s: each kept value holds %d bytes", format, held/len(kept))
		}
		runtime.KeepAlive(kept)
	}
}

func TestFinalizersAndWeakPointersWork(t *testing.T) {
	for _, format := range formats {
		for _, ownership := range []json.Ownership{json.Shared, json.Aliased, json.Separate} {
			var m mail
			if err := newCodec(format, ownership).transfer(newMail(), &m, false); err != nil {
				t.Fatal(err)
			}
			for i := range 20 { // the runtime ends the process if it cannot take one
				runtime.SetFinalizer(m.Parts[i], func(*part) {})
				runtime.SetFinalizer(m.Spots[i], func(*spot) {})
				runtime.SetFinalizer(m.Sizes[i], func(*int64) {})
			}
			body, part, spot := weak.Make(m.Body), weak.Make(m.Parts[30]), weak.Make(m.Spots[30])
			m.Body, m.Parts[30], m.Spots[30] = nil, nil, nil
			runtime.GC()
			if body.Value() != nil || part.Value() != nil || spot.Value() != nil {
				t.Errorf("%s, %v: neighbours keep a value alive", format, ownership)
			}
			runtime.KeepAlive(&m)
		}
	}
}

func TestAppendTakesAValueThatPointsIntoItsBuffer(t *testing.T) {
	type envelope struct {
		Kind string   `protobuf:"1"`
		Body [][]byte `protobuf:"2"`
	}
	for _, format := range formats {
		for _, size := range []int{10, 1023, 1024, 3000} {
			for _, kept := range []int{0, size, 2 * size} {
				want := [][]byte{bytes.Repeat([]byte("a"), size), bytes.Repeat([]byte("b"), size)}
				buf, c := append(make([]byte, 0, 32<<10), slices.Concat(want...)...), newCodec(format, json.Shared)
				out := must(c.Append(buf[:kept], &envelope{"order", [][]byte{buf[:size], buf[size:]}}))
				var got envelope
				if err := c.Unmarshal(out[kept:], &got); err != nil || !slices.EqualFunc(got.Body, want, bytes.Equal) {
					t.Errorf("%s, %d bytes after %d: got %.20q, %v", format, size, kept, got.Body, err)
				}
			}
		}
	}
}
