package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const randomRounds = 60

var randomLeaves = [][]string{
	{"0", "1", "-7"}, {"0", "1.5"}, {"true", "false"}, {`""`, `"x"`}, {"null"}, {"1", `"x"`},
	{`"2020-01-02T03:04:05Z"`, `"1970-01-01T00:00:00Z"`}, {"1", "18446744073709551616"},
}

// randomMessages returns a few messages, one to a line. Those of one seed have much the same
// shape in every version.
func randomMessages(seed, version uint64) string {
	noise := rand.New(rand.NewPCG(seed, version))
	var value func(shape uint64, depth int) string
	value = func(shape uint64, depth int) string {
		fixed := rand.New(rand.NewPCG(shape, seed))
		kind, nullable, leaves := fixed.IntN(2+2*depth), fixed.IntN(4) == 0, randomLeaves[fixed.IntN(len(randomLeaves))]
		var parts []string
		switch {
		case depth > 0 && nullable && noise.IntN(3) == 0:
			return "null"
		case depth == 0, kind == 0 && depth < 4:
			for _, key := range []string{"a", "b", "c", "d"} {
				inner := fixed.Uint64N(12) // few, so that shapes repeat
				if noise.IntN(40) == 0 {
					inner++
				}
				if fixed.IntN(3) > 0 || noise.IntN(2) == 0 {
					parts = append(parts, fmt.Sprintf("%q:%s", key, value(inner, depth+1)))
				}
			}
			return "{" + strings.Join(parts, ",") + "}"
		case kind == 1 && depth < 4:
			for range noise.IntN(3) {
				parts = append(parts, value(shape+1, depth+1))
			}
			return "[" + strings.Join(parts, ",") + "]"
		}
		return leaves[noise.IntN(len(leaves))]
	}
	return value(0, 0) + "\n" + value(0, 0) + "\n" + value(0, 0)
}

// Old bytes, read under the next schema, may differ only in fields that were said to change.
func TestPreviousKeepsOldBytesReadable(t *testing.T) {
	t.Parallel()
	for seed := range uint64(randomRounds) {
		before, after := randomMessages(seed, 0), randomMessages(seed, 1)
		old := write(t, Request{Samples: piped(before)})
		next := write(t, Request{Samples: piped(after), Previous: saveProto(t, old.Text)})
		again := write(t, Request{Samples: piped(after), Previous: saveProto(t, next.Text)})
		fail := func(problem any) {
			t.Fatalf("%+v\n%s\n%s\n%s\n%s\n%s", problem, before, old.Text, after, next.Text, strings.Join(next.Lines(false), "\n"))
		}
		if same := write(t, Request{Samples: piped(before), Previous: saveProto(t, old.Text)}); string(same.Text) != string(old.Text) {
			fail("the same samples give\n" + string(same.Text))
		}
		// A field may still go: one that was seen only within what has just become an open value.
		if slices.ContainsFunc(again.Changes, func(n schema.Note) bool { return !strings.HasPrefix(n.Text, "gone") }) {
			fail("a second run gives\n" + string(again.Text))
		}
		for _, l := range next.Counted {
			if !strings.Contains(l.Reason, "null") {
				fail(l)
			}
		}
		writer, reader := mapperOf(t, old), mapperOf(t, next)
		for message := range strings.Lines(before) {
			wire, _ := writer.FromJSON(nil, []byte(message))
			written, _ := writer.ToJSON(nil, wire)
			got, _ := reader.ToJSON(nil, wire)
			changes, err := jsondiff.Compare(written, got)
			if err != nil {
				fail(err)
			}
			for _, c := range changes {
				if !announced(t, next, c.Path) {
					fail(c)
				}
			}
		}
	}
}

// announced reports whether a field on the way to path was said to change. A shared type is
// named at only one of its paths.
func announced(t *testing.T, r *Result, path string) bool {
	files, err := protofile.CompileText(map[string]string{"a.proto": string(r.Text)})
	if err != nil {
		t.Fatal(err)
	}
	b, err := schema.FromMessage(files[0].Messages().Get(0))
	if err != nil {
		t.Fatal(err)
	}
	type member struct {
		in  *schema.Struct
		key string
	}
	along := func(path string) (members []member) {
		at := b.Root
		for _, key := range strings.Split(strings.ReplaceAll(path, "[]", ""), ".")[1:] {
			for at != nil && at.Elem != nil {
				at = at.Elem
			}
			if at != nil {
				members, at = append(members, member{at.Struct, key}), at.Member(key)
			}
		}
		return members
	}
	return slices.ContainsFunc(r.Changes, func(n schema.Note) bool {
		changed := along(n.Path)
		return slices.Contains(along(path), changed[len(changed)-1])
	})
}
