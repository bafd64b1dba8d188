package stress_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// A binary encoder writes a value in one of several ways: on the stack, in the spare capacity
// of dst, or in a pooled buffer, where its kernel may stop and go on at any element.

var binaryWriters = map[string]struct {
	marshal   func(any) ([]byte, error)
	append    func([]byte, any) ([]byte, error)
	unmarshal func([]byte, any) error
}{
	"msgpack": {msgpack.Marshal, msgpack.Append, msgpack.Unmarshal},
	"proto":   {proto.Marshal, proto.Append, proto.Unmarshal},
}

type branch struct {
	Text     string    `protobuf:"1"`
	Number   int32     `protobuf:"2" msgpack:",omitempty"`
	Flag     bool      `protobuf:"3" msgpack:",omitempty"`
	At       time.Time `protobuf:"4"`
	Words    []string  `protobuf:"5"`
	Next     *branch   `protobuf:"6"`
	Children []branch  `protobuf:"7" msgpack:",omitempty"`
	Shared   []*branch `protobuf:"8"`
}

func branches() (all []*branch) {
	leaf := branch{Text: "名", Number: -1 << 8, At: time.Unix(1e9, 5).UTC(), Words: []string{"a", ""}}
	long := branch{Flag: true, Words: []string{"a", strings.Repeat("x", 2000), "b"}}
	chain := &leaf
	for size := range 40 {
		chain = &branch{Text: "link", Next: chain, Children: []branch{leaf}}
		all = append(all, &branch{Text: strings.Repeat("x", 31*size)}, chain)
	}
	for _, count := range []int{1, 15, 16, 1025, 70_000} {
		wide := &branch{}
		for i := range count {
			child := branch{Number: int32(i)}
			if i%500 == 7 {
				child.Children = []branch{leaf, long, leaf}
			}
			wide.Words, wide.Children = append(wide.Words, fmt.Sprint(i)), append(wide.Children, child)
		}
		all = append(all, wide, &branch{Shared: []*branch{&leaf, wide, &long, &leaf}})
	}
	return all
}

func TestEveryWayOfWritingGivesTheSameBytes(t *testing.T) {
	for name, c := range binaryWriters {
		for i, v := range branches() {
			want, err := c.marshal(v)
			var back branch
			if err != nil || c.unmarshal(want, &back) != nil || !reflect.DeepEqual(v, &back) {
				t.Fatalf("%s: value %d does not come back: %v", name, i, err)
			}
			for _, spare := range []int{0, max(len(want)-1, 0), len(want), len(want) + 100, len(want) + 2000} {
				for j := 0; j < 200 && len(want) < 1000; j++ { // small values earn the type a direct attempt
					_, _ = c.marshal(&branch{})
					_, _ = c.marshal(branch{})
				}
				for _, arg := range []any{v, *v} {
					memory := bytes.Repeat([]byte("#"), 3+spare+200)
					got, err := c.append(memory[:3:3+spare], arg)
					inPlace := &got[0] == &memory[0]
					if err != nil || string(got) != "###"+string(want) || inPlace != (spare >= len(want)) || bytes.Count(memory[3+spare:], []byte("#")) != 200 {
						t.Fatalf("%s: value %d with %d bytes spare: in place %t, error %v", name, i, spare, inPlace, err)
					}
					if got, _ = c.marshal(arg); !bytes.Equal(got, want) {
						t.Fatalf("%s: value %d has other bytes the second time", name, i)
					}
				}
			}
		}
	}
}

func TestAShortMessageCanBeWrappedInItsOwnBuffer(t *testing.T) {
	type inner struct {
		Body []byte `protobuf:"1"`
	}
	type envelope struct {
		Before string  `protobuf:"1"`
		Inner  []inner `protobuf:"2"`
		After  string  `protobuf:"3"`
	}
	for name, c := range binaryWriters {
		for _, at := range []int{0, 30, 460} {
			buf := bytes.Repeat([]byte("0123456789"), 50)
			v := &envelope{strings.Repeat("b", 40), []inner{{buf[at : at+40]}}, strings.Repeat("a", 40)}
			want, _ := c.marshal(v)
			if got, err := c.append(buf[:0:len(buf)], v); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
			}
		}
	}
}

func TestAliasedTextCanBeWrittenOverItsInput(t *testing.T) {
	type pair struct {
		A string `protobuf:"1"`
		B string `protobuf:"2"`
	}
	m, _ := msgpack.New(msgpack.Config{Ownership: msgpack.Aliased})
	p, _ := proto.New(proto.Config{Ownership: proto.Aliased})
	for _, c := range []interface {
		Append([]byte, any) ([]byte, error)
		Unmarshal([]byte, any) error
	}{m, p} {
		var v pair
		buf, _ := c.Append(make([]byte, 0, 250), &pair{strings.Repeat("a", 90), strings.Repeat("b", 30)})
		if err := c.Unmarshal(buf, &v); err != nil {
			t.Fatal(err)
		}
		v.A, v.B = v.B, v.A+strings.Repeat("c", 60)
		want, _ := c.Append(nil, &v)
		if got, _ := c.Append(buf[:0], &v); !bytes.Equal(got, want) {
			t.Errorf("%T: got %q, want %q", c, got, want)
		}
	}
}

func TestMapsOfStringsOfAnySize(t *testing.T) {
	type labels struct {
		Labels map[string]string `protobuf:"1"`
	}
	for name, c := range binaryWriters {
		v := labels{map[string]string{}}
		for i := range 70 {
			v.Labels[strings.Repeat("k", i)] = strings.Repeat("v", i%10*150)
			var back labels
			if data, err := c.marshal(&v); err != nil || c.unmarshal(data, &back) != nil || !reflect.DeepEqual(v, back) {
				t.Fatalf("%s: %d entries do not come back: %v", name, i+1, err)
			}
		}
	}
}

func TestAnErrorWithinAListHasItsPath(t *testing.T) {
	v := &branch{Children: make([]branch, 9)}
	v.Children[4].Next = &branch{Words: []string{"a", "b", "\xff", "c"}}
	if _, err := proto.Marshal(v); err == nil || !strings.Contains(err.Error(), "Children[4].Next.Words[2]") {
		t.Errorf("got %v", err)
	}
}
