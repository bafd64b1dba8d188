//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

// lastingFeed returns a feed whose error, if it has one, stays.
func lastingFeed(r enginetest.Rand, data []byte) feed {
	f := randomFeed(r, data)
	f.transient = false
	return f
}

// shownInput is the text in an error that depends on how much a Decoder happens to have read.
var shownInput = regexp.MustCompile(`invalid (surrogate pair|escape sequence) .*? in string|invalid character '(\\\\[xuU]\w+|[^ -~])'`)

// differsInStream compares the outcomes and the targets of two calls that read from streams.
func differsInStream(got, want outcome, ours, theirs any) error {
	got.err, want.err = shownInput.ReplaceAllString(got.err, "invalid"), shownInput.ReplaceAllString(want.err, "invalid")
	if want.panicked() {
		return got.differs(want)
	}
	return errors.Join(got.differs(want), enginetest.Diff(ours, theirs))
}

// compareV2Read compares UnmarshalRead on readers that behave alike.
func compareV2Read(r enginetest.Rand, input []byte, newTarget target, options readV2Options) error {
	ourFeed := lastingFeed(r, input)
	if len(input) > 1<<16 {
		ourFeed.chunk = 1000 + r.IntN(1<<17)
	}
	theirFeed, ours, theirs, list := ourFeed, newTarget(), newTarget(), options.list()
	want := observeV2Read(func() error { return stdv2.UnmarshalRead(&theirFeed, theirs, list...) })
	got := observeV2Read(func() error { return jsonv2.UnmarshalRead(&ourFeed, ours, list...) })
	// The pointer in the reference's error for cut-off input can depend on the sizes of the reads.
	if got.err != want.err && strings.Contains(want.err, "unexpected EOF within") {
		want.err = observeV2Read(func() error { return stdv2.Unmarshal(input[:theirFeed.end], newTarget(), list...) }).err
	}
	if err := differsInStream(got, want, ours, theirs); err != nil {
		return fmt.Errorf("UnmarshalRead with %v: %w\n type: %.1500s\ninput: %#.1500q", options, err, fmt.Sprintf("%T", ours), input)
	}
	return nil
}

func TestV2UnmarshalRead(t *testing.T) {
	enginetest.Run(t, 700, func(r enginetest.Rand) error {
		typ, options := randomV2ReadType(r), randomV2ReadOptions(r)
		return compareV2Read(r, damaged(r, 10, inputForV2Read(r, typ, options)), randomTarget(r, typ), options)
	})
}

type pageV2Read struct {
	*Left
	Count uint64 `json:",string"`
	Items []*Record
	Index map[string][]int
}

// TestV2UnmarshalReadLarge puts faults into input that is too large to be read whole.
func TestV2UnmarshalReadLarge(t *testing.T) {
	const item = `{"id":7,"name":"a\n世","tags":["x"],"attrs":{"k":"v"},"new":[{"a":1}],"extra":[1.5,{}],"sub":{"price":2}}`
	items := strings.Repeat(item+",\n"+strings.Repeat(" ", 900), 1200) + "null"
	enginetest.Run(t, 20, func(r enginetest.Rand) error {
		middle := enginetest.Pick(r, item, item, `{"id":"x"}`, `{"id":1,"id":2}`, "[]", string(enginetest.Damage(r, []byte(item), tokens...)))
		rest := enginetest.Pick(r, `"Index":{"a":[1]}}`, `"A":1} `, `"Count":"1"}`, `"other":[1]}`, `"B":1}x`, `"Key":"\ud800"}`, `"A":1]`, `"A"`)
		input := fmt.Appendf(nil, ` {"Count":"12","Items":[%s,%s, %s] ,%s`, items[:r.IntN(2)*len(items[len("null"):])]+"{}", middle, items, rest)
		options := enginetest.Pick(r, append(commonV2Read, nil, nil, nil, nil, nil, nil)...)
		return compareV2Read(r, input, zero(reflect.TypeFor[pageV2Read]()), options)
	})
}

type itemV2Read struct {
	ID    PointerText
	Price PointerJSON
	Place *Locator
	Parts map[int]ValueText
	Count int
}

// TestV2UnmarshalReadLargeWithMethods does the same where nothing can be decoded twice.
func TestV2UnmarshalReadLargeWithMethods(t *testing.T) {
	items := []string{
		`{"ID":"1","Price":1.5,"Parts":{"1":"a"},"new":{"a":[]}}`, `{"Count":1,"Place":[1], "ID":"2"}`, `{"Parts":{"\u0031":"a"},"Count":2}`, "null",
	}
	faults := []string{
		`{"Count":"x"}`, `{"ID":"1","ID":"2"}`, `{"ID":"1","new":{"a":1,"a":2}}`, `{"Parts":{"0":"a","\u002d0":"b"}}`, `{"ID":"1","x":"\ud800"}`, `{"ID":1}`,
	}
	space := strings.Repeat(" ", 8<<10)
	enginetest.Run(t, 24, func(r enginetest.Rand) error {
		keyed := r.Chance(50)
		input, faultAt := []byte(nil), r.IntN(250)
		for i := range 160 {
			item, key := enginetest.Pick(r, items...), i
			switch {
			case i != faultAt:
			case keyed && r.Chance(20):
				key = 0
			default:
				item = enginetest.Pick(r, append(faults, string(enginetest.Damage(r, []byte(item), tokens...)))...)
			}
			if keyed {
				input = fmt.Appendf(input, `"%d":`, key)
			}
			input = fmt.Appendf(input, "%s%s,", item, space[:enginetest.Pick(r, 0, 1, len(space), len(space))])
		}
		input = append(input[:len(input)-1], strings.Repeat(space, 64)...)
		options := enginetest.Pick(r, append(commonV2Read, nil, nil, nil, nil, nil, nil)...)
		if keyed {
			return compareV2Read(r, fmt.Appendf(nil, "{%s}", input), zero(reflect.TypeFor[map[string]*itemV2Read]()), options)
		}
		return compareV2Read(r, fmt.Appendf(nil, "[%s]", input), zero(reflect.TypeFor[[]itemV2Read]()), options)
	})
}

func TestV2UnmarshalReadKeepsLittleInput(t *testing.T) {
	const count = 16 << 10
	item := `{"A":1,"Host":"::1","ignored":"` + strings.Repeat("x", 1000) + `"},`
	readers := []io.Reader{strings.NewReader(`{"Items":[`)}
	for range count {
		readers = append(readers, strings.NewReader(item))
	}
	in := io.MultiReader(append(readers, strings.NewReader(`{"A":2}]}`))...)
	var got struct {
		Items []struct {
			A    int
			Host netip.Addr
		}
	}
	var before, after runtime.MemStats
	handoffs := json.ReferenceCalls()
	runtime.ReadMemStats(&before)
	if err := jsonv2.UnmarshalRead(in, &got); err != nil || len(got.Items) != count+1 || got.Items[count].A != 2 {
		t.Fatalf("got %d items and the error %v", len(got.Items), err)
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 && !enginetest.Race {
		t.Errorf("allocated %d bytes for an input of %d", used, count*len(item))
	}
	if json.ReferenceCalls() != handoffs {
		t.Error("handed to encoding/json/v2")
	}
}

// A long string makes the buffers large, which must not slow each bracket after it.
func BenchmarkV2BracketsAfterALongString(b *testing.B) {
	input := `{"text":"` + strings.Repeat("a", 2<<20) + `","lists":[` + strings.Repeat("[],", 200_000) + `0]}`
	for name, read := range map[string]func(io.Reader, any, ...stdv2.Options) error{
		"wirefit": jsonv2.UnmarshalRead, "std": stdv2.UnmarshalRead,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := read(strings.NewReader(input), new(struct{ A int })); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
