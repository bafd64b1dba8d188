package stress_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/httpcodec"
	"github.com/wirefit/wirefit/json"
)

// liveBytes returns the size of the heap while traffic goes on. Without that, two
// collections would empty the pools, and hide whatever they keep.
func liveBytes(traffic func()) int {
	for range 3 {
		for range 10 {
			traffic()
		}
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// A subject is a format with plain structs, or one of Protobuf's with generated messages.
type subject struct {
	name, format string

	// message holds a text, a list, and a map with these keys.
	message func(text string, list, keys []string) any

	// strings returns a string of a decoded message from each of those places.
	strings func(message any) []string
}

func subjects() (all []subject) {
	for _, format := range formats {
		all = append(all, subject{format, format, plainMessage, plainStrings})
	}
	return append(all, subject{"generated", "proto", generatedMessage, generatedStrings}, subject{"protojson", "protojson", generatedMessage, generatedStrings})
}

func plainMessage(text string, list, keys []string) any {
	v := &node{Name: text, Names: list, Index: map[string]node{}, Kids: make([]node, len(keys)), Open: keys[0]}
	for i, key := range keys {
		v.Index[key], v.Kids[i].Name = node{Name: key}, key
	}
	return v
}

func plainStrings(message any) []string {
	v := message.(*node)
	for key, entry := range v.Index {
		return []string{v.Name, v.Names[len(v.Names)/2], key, entry.Name, v.Open.(string)}
	}
	return nil
}

func generatedMessage(text string, list, keys []string) any {
	values, index := new(structpb.ListValue), &object{Fields: map[string]*value{}}
	for _, s := range list {
		values.Values = append(values.Values, structpb.NewStringValue(s))
	}
	for _, key := range keys {
		index.Fields[key] = structpb.NewStringValue(key)
	}
	return &structpb.ListValue{Values: []*value{structpb.NewStringValue(text), structpb.NewListValue(values), structpb.NewStructValue(index)}}
}

func generatedStrings(message any) []string {
	parts := message.(*structpb.ListValue).GetValues()
	list := parts[1].GetListValue().GetValues()
	for key, entry := range parts[2].GetStructValue().GetFields() {
		return []string{parts[0].GetStringValue(), list[len(list)/2].GetStringValue(), key, entry.GetStringValue()}
	}
	return nil
}

// huge returns a message of about 100 MB, in each of the ways that take working
// memory: a text with escapes, many long strings, and a list and a map of small ones.
func (s subject) huge() any {
	line := strings.Repeat("a", 1100)
	return s.message(strings.Repeat(line+"\n", scaled(30_000, 8)), slices.Repeat([]string{line}, scaled(60_000, 8)), sequence(scaled(70_000, 8)))
}

func TestMemoryReturnsAfterAHugeMessage(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that the traffic gets what the huge call pooled
	for _, s := range subjects() {
		c, huge, small := newCodec(s.format, json.Shared), s.huge(), s.message("text", sequence(3), sequence(3))
		data := must(c.Marshal(huge))
		var stream bytes.Buffer
		for _, v := range []any{huge, small} {
			if err := c.encoder(&stream)(v); err != nil {
				t.Fatal(err)
			}
		}
		// The streams outlive their huge message, as those of a connection do.
		encode, decode := c.encoder(io.Discard), c.decoder(bytes.NewReader(stream.Bytes()))
		indenting := json.NewEncoder(io.Discard)
		indenting.SetIndent("", " ")

		type step struct {
			name string
			call func() error
		}
		steps := []step{
			{"Marshal", func() error { _, err := c.Marshal(huge); return err }},
			{"Unmarshal", func() error { return c.Unmarshal(data, newLike(huge)) }},
			{"Encode", func() error { return encode(huge) }},
			{"Decode", func() error { return decode(newLike(huge)) }},
			{"UnmarshalRead", func() error { return c.UnmarshalRead(t.Context(), bytes.NewReader(data), newLike(huge)) }},
		}
		if s.format == "json" {
			steps = append(steps,
				step{"SetIndent", func() error { return indenting.Encode(huge) }},
				step{"httpcodec", func() error { return echo(data) }})
		}
		traffic := func() {
			if err := roundTrips(c, small, true); err != nil {
				t.Fatal(err)
			}
			if err := echo([]byte("{}")); err != nil {
				t.Fatal(err)
			}
		}
		liveBytes(func() {}) // the pools forget how the input was made
		before := liveBytes(traffic)
		for _, step := range steps {
			if err := step.call(); err != nil {
				t.Fatalf("%s, %s: %v", s.name, step.name, err)
			}
			after := liveBytes(traffic)
			t.Logf("%s, %s of %d MB: %+d KiB", s.name, step.name, len(data)/1e6, (after-before)>>10)
			if after-before > 1<<20 {
				t.Errorf("%s: %d KiB are still held after %s", s.name, (after-before)>>10, step.name)
			}
			before = after
		}
		got := newLike(small)
		if err := decode(got); err != nil || !same(got, small) {
			t.Errorf("%s: the message after the huge one does not come back: %v", s.name, err)
		}
		runtime.KeepAlive(steps)
	}
}

var unlimited = must(httpcodec.New(httpcodec.Config{MaxSize: 1 << 30, MaxMemory: 1 << 30}))

// echo has a handler read a JSON body and write it back.
func echo(body []byte) error {
	var v node
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body))
	if err := unlimited.Read(w, r, &v); err != nil {
		return err
	}
	return unlimited.Write(w, r, http.StatusOK, &v)
}

func TestAKeptStringHoldsOnlyItsBlock(t *testing.T) {
	const block, noise = 512, 16 << 10
	for _, s := range subjects() {
		message := s.message("a\ttext", slices.Repeat([]string{strings.Repeat("a", 40)}, 3000), sequence(50))
		for _, way := range []struct {
			name      string
			ownership json.Ownership
			streamed  bool
			most      int
		}{
			{"Shared", json.Shared, false, block},
			{"Shared stream", json.Shared, true, block},
			{"Aliased stream", json.Aliased, true, block},
			{"Separate", json.Separate, false, 48},
			{"Separate stream", json.Separate, true, 48},
		} {
			t.Run(fmt.Sprint(s.name, "/", way.name), func(t *testing.T) {
				c, kept := newCodec(s.format, way.ownership), make([]string, scaled(30, 2))
				for i := range kept {
					got := newLike(message)
					if err := c.transfer(message, got, way.streamed); err != nil {
						t.Fatal(err)
					}
					places := s.strings(got)
					kept[i] = places[i%len(places)]
				}
				with := liveBytes(func() {})
				clear(kept)
				if held := with - liveBytes(func() {}); held > len(kept)*way.most+noise {
					t.Errorf("each string holds %d bytes, want at most %d", held/len(kept), way.most)
				}
				runtime.KeepAlive(kept)
			})
		}
	}
}
