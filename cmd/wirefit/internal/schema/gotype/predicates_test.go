package gotype

import (
	"go/types"
	"testing"
)

const predicateTypes = `package p
type Message struct{ ID int ` + "`protobuf:\"varint,1,opt\"`" + ` }
func (*Message) ProtoReflect() any { return nil }

type Embeds struct{ Message; Note string }
type EmbedsPointer struct{ *Message }
type Defined Message

type ShortTag struct{ ID int ` + "`protobuf:\"1\"`" + ` }
func (*ShortTag) ProtoReflect() any { return nil }

type Older struct{ ID int }
func (*Older) ProtoMessage() {}
func (*Older) Reset() {}
func (*Older) String() string { return "" }

type Gogo struct{ ID int }
func (*Gogo) Reset() {}
func (*Gogo) Size() int { return 0 }
func (*Gogo) Marshal() ([]byte, error) { return nil, nil }
func (*Gogo) MarshalTo([]byte) (int, error) { return 0, nil }
func (*Gogo) MarshalToSizedBuffer([]byte) (int, error) { return 0, nil }
func (*Gogo) Unmarshal([]byte) error { return nil }

type EmbedsGogo struct{ Gogo }
type Unexported struct{ n int }

type Text int
func (Text) MarshalText() (text []uint8, err error) { return nil, nil }
func (Text) MarshalJSON() string { return "" }
`

func TestPredicates(t *testing.T) {
	pkg, err := Check(t.Context(), "p", map[string][]byte{"p.go": []byte(predicateTypes)})
	if err != nil {
		t.Fatal(err)
	}
	named := func(name string) types.Type { return pkg.Scope().Lookup(name).Type() }
	for name, want := range map[string]struct{ generated, promotes bool }{
		"Message":       {generated: true},
		"Embeds":        {promotes: true},
		"EmbedsPointer": {promotes: true},
		"Defined":       {promotes: true},
		"ShortTag":      {promotes: true},
		"Older":         {},
		"Gogo":          {},
		"EmbedsGogo":    {promotes: true},
		"Unexported":    {},
		"Text":          {},
	} {
		if generated, promotes := IsGenerated(named(name)), PromotesFields(named(name)); generated != want.generated || promotes != want.promotes {
			t.Errorf("%s: IsGenerated is %v and PromotesFields %v, want %+v", name, generated, promotes, want)
		}
	}
	if text := named("Text"); !HasMethod(text, "MarshalText") || HasMethod(text, "MarshalJSON") {
		t.Error("a method must count with its standard signature, and only with that")
	}
}
