// Package driver sends samples over bridges, and prints what goes wrong.
package driver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"time"

	official "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/proto"
)

// A Bridge is the functions of a generated file.
type Bridge[Own, Target any] struct {
	To   func(*Own) (*Target, error)
	From func(*Target, *Own) error
}

func NewBridge[Own, Target any](to func(*Own) (*Target, error), from func(*Target, *Own) error) Bridge[Own, Target] {
	return Bridge[Own, Target]{to, from}
}

func (b Bridge[Own, Target]) back(c *Target) *Own {
	own := new(Own)
	check(b.From(c, own))
	return own
}

// WriteSchema puts the library's schema for a type in own.proto, or else that for its mirror
// in mirror.proto. A list at the top has no tag to make it nullable, so it takes its mirror too.
func WriteSchema[Own, Mirror any](dir string) {
	name := "/own.proto"
	text, err := proto.Schema(new(Own), dir)
	if t := reflect.TypeFor[Own](); err != nil || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Pointer {
		name, text = "/mirror.proto", must(proto.Schema(new(Mirror), dir))
	}
	check(os.WriteFile(dir+name, []byte(text), 0o600))
}

var sorting = must(proto.New(proto.Config{Deterministic: true}))

// A Case is a type whose folder has the file samples. Numbered says that the library takes it.
type Case struct {
	Dir               string
	Numbered, Wrapped bool
}

func Run[Own, Mirror, Message any](c Case, mirror Bridge[Own, Mirror], generated Bridge[Own, Message]) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Printf("%s: %.3000v\n", c.Dir, failure)
		}
	}()
	// plain is the way through wirefit/proto.
	plain := Bridge[Own, []byte]{
		To: func(own *Own) (*[]byte, error) {
			if c.Numbered {
				return new(must(sorting.Marshal(own))), nil
			}
			return new(must(sorting.Marshal(must(mirror.To(own))))), nil
		},
		From: func(wire *[]byte, own *Own) error {
			if c.Numbered {
				return proto.Unmarshal(*wire, own)
			}
			m := new(Mirror)
			check(proto.Unmarshal(*wire, m))
			return mirror.From(m, own)
		},
	}
	for sample := range bytes.Lines(must(os.ReadFile(c.Dir + "/samples"))) {
		own := new(Own)
		check(json.Unmarshal(sample, own))
		original := text(own)

		mirrored := must(mirror.To(own))
		want := original
		if c.Wrapped {
			want = fmt.Appendf(nil, `{"value":%s}`, original)
		}
		same("the mirror's JSON", text(mirrored), want)
		same("back from the mirror", text(mirror.back(mirrored)), original)
		must(proto.Marshal(mirrored))

		wire := must(plain.To(own))
		kept := text(plain.back(wire))
		if !reflect.DeepEqual(meaning(kept), meaning(original)) {
			same("what Protobuf keeps", kept, original)
		}
		message := new(Message)
		check(official.Unmarshal(*wire, any(message).(official.Message)))
		same("from wirefit/proto to protobuf-go", text(generated.back(message)), kept)

		converted := any(must(generated.To(own))).(official.Message)
		same("protobuf-go's bytes", must(official.MarshalOptions{Deterministic: true}.Marshal(converted)), *wire)
		same("the value after all that", text(own), original)
	}
}

// meaning leaves out what Protobuf loses: a field that is empty, and the zone of a time.
func meaning(text []byte) any {
	var reduce func(any) any
	reduce = func(v any) any {
		switch v := v.(type) {
		case string:
			if at, err := time.Parse(time.RFC3339Nano, v); err == nil {
				return at.UTC().String()
			}
		case []any:
			for i := range v {
				v[i] = reduce(v[i])
			}
		case map[string]any:
			for key, member := range v {
				if r := reflect.ValueOf(member); member == nil || (r.Kind() == reflect.Slice || r.Kind() == reflect.Map) && r.Len() == 0 {
					delete(v, key)
				} else {
					v[key] = reduce(member)
				}
			}
		}
		return v
	}
	var v any
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	check(d.Decode(&v))
	return reduce(v)
}

func text(v any) []byte { return must(json.Marshal(v)) }

func same(what string, got, want []byte) {
	if bytes.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	i = max(0, i-80)
	panic(fmt.Sprintf("%s differs:\n got …%.200s\nwant …%.200s", what, got[i:], want[i:]))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
