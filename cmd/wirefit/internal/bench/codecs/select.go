package codecs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// All lists every codec but the [Getters] and those that only the suite has.
func All() []Codec { return where(Entry.takesSamples) }

func (e Entry) takesSamples() bool { return !e.Gets && e.Format != Opaque }

// Getters lists the codecs that find the value at a path without decoding. A plan
// with one needs a query in each workload.
func Getters() []Codec { return where(func(e Entry) bool { return e.Gets }) }

func where(keep func(Entry) bool) (list []Codec) {
	for _, e := range registry {
		if keep(e) {
			list = append(list, e.Codec)
		}
	}
	return list
}

// Suite lists the codecs that the suite has for some formats.
func Suite(formats ...string) []Codec {
	list := where(func(e Entry) bool {
		return slices.Contains(formats, e.Format) && !e.Gets && (e.tier == always || e.tier == secondary) && !e.Arrays
	})
	if slices.Contains(formats, JSONv2) {
		for _, c := range WithV2Rules() {
			list = append(list, EntryOf(InUse(c)).inV2Suite().Codec)
		}
	}
	return list
}

// WithV2Rules lists the codecs that have the rules of encoding/json/v2 as [InUse] returns them.
func WithV2Rules() []Codec {
	return where(func(e Entry) bool { return InUse(e.Codec).Defaults })
}

// A Filter says which codecs suit a user's input.
type Filter struct {
	Secondary bool // more than one row for a library
	Untyped   bool // messages are decoded into any
	Generated bool // the user has a .proto file or a generated message, and so no plain struct
	Gogo      bool // that message is gogo's, which neither protobuf-go nor protojson is made for
	// OnlyProtobuf leaves out the formats that are checked through encoding/json.
	OnlyProtobuf bool
}

// Codecs lists those that pass the filter.
func (f Filter) Codecs() []Codec { return where(f.passes) }

func (f Filter) passes(e Entry) bool {
	switch {
	case !e.takesSamples(), f.OnlyProtobuf && !IsProtobuf(e.Format), e.tier == gogoOnly && !f.Gogo:
		return false
	case f.Gogo && IsProtobuf(e.Format):
		return e.tier == gogoOnly || e.Ours && e.Generated && e.Format == Protobuf
	case f.Generated && e.Ours && IsProtobuf(e.Format):
		return e.Generated
	}
	return (e.tier != secondary && e.tier != v2Only || f.Secondary) && (e.tier != untyped || f.Untyped)
}

// On lists the codecs that pass the filter and are measured on a transport: JSON, then
// MessagePack, then Protobuf and its JSON. The first is the one that the others are compared with.
func (f Filter) On(transport string) (list []Codec) {
	f.Generated = f.Generated || transport == Connect   // which takes nothing else
	anyTransport := f.OnlyProtobuf && transport == HTTP // which would otherwise have no peer
	for _, format := range []string{JSON, MessagePack, Protobuf, ProtoJSON} {
		list = append(list, where(func(e Entry) bool {
			return e.Format == format && f.passes(e) && (slices.Contains(e.Transports, transport) || anyTransport && e.Transports != nil)
		})...)
	}
	return list
}

// Names lists the names of codecs, each once.
func Names(list []Codec) []string {
	var names []string
	for _, c := range list {
		if !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Select returns the named codecs, which must be among those given. A codec's import path also
// names it, with or without "github.com/".
func Select(among []Codec, names ...string) ([]Codec, error) {
	var selected []Codec
	for _, name := range names {
		c, ok := lookup(strings.ToLower(strings.TrimSpace(name)))
		if i := slices.IndexFunc(among, func(other Codec) bool { return other.Package == c.Package && other.Generated }); i >= 0 &&
			c == PlainProto().Codec && !slices.Contains(among, c) {
			c = among[i] // the same library, on generated messages
		}
		switch {
		case !ok:
			return nil, suggest.Unknown("codec", name, Names(among))
		case !slices.Contains(Names(among), c.Name):
			return nil, fmt.Errorf("%s is not available in this run, whose codecs are %s", c.Name, strings.Join(Names(among), ", "))
		}
		for _, named := range among { // the suite has one name in two formats
			if named.Name == c.Name && !slices.Contains(selected, named) {
				selected = append(selected, named)
			}
		}
	}
	return selected, nil
}

func lookup(name string) (Codec, bool) {
	for _, c := range where(func(e Entry) bool { return !e.Gets }) {
		if name == c.Name || name == c.Package || "github.com/"+name == c.Package {
			return c, true
		}
	}
	return Codec{}, false
}
