package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// Codecs lists every codec.
func Codecs() []Codec { return slices.Clone(codecs) }

// Formats lists the formats that Wirefit has codecs for.
func Formats() []string { return []string{JSON, Protobuf, MessagePack} }

// Suite lists the codecs that the suite has for some formats.
func Suite(formats ...string) []Codec {
	return slices.DeleteFunc(Codecs(), func(c Codec) bool {
		return !slices.Contains(formats, c.Format) || c.tier == untyped || c.arrays
	})
}

// A Field says which codecs suit a user's input.
type Field struct {
	Secondary bool // more than one row for a library
	Untyped   bool // messages are decoded into any
	Generated bool // the user has a .proto file, and so no plain struct
}

// Codecs lists those of the field.
func (f Field) Codecs() []Codec {
	return slices.DeleteFunc(Codecs(), func(c Codec) bool {
		if f.Generated && c.Ours && c.Format == Protobuf {
			return !c.Generated
		}
		return c.tier == secondary && !f.Secondary || c.tier == untyped && !f.Untyped
	})
}

// Names lists the names of codecs.
func Names(codecs []Codec) []string {
	var names []string
	for _, c := range codecs {
		names = append(names, c.Name)
	}
	return names
}

func formatsOf(codecs []Codec) []string {
	var formats []string
	for _, c := range codecs {
		if !slices.Contains(formats, c.Format) {
			formats = append(formats, c.Format)
		}
	}
	return formats
}

// Select returns the named codecs from among some. A codec also answers to its import
// path, with or without "github.com/".
func Select(among []Codec, names ...string) ([]Codec, error) {
	var selected []Codec
	for _, name := range names {
		c, ok := lookup(strings.ToLower(strings.TrimSpace(name)))
		switch {
		case !ok:
			return nil, suggest.Unknown("codec", name, Names(among))
		case !slices.Contains(among, c):
			return nil, fmt.Errorf("%s has no part in this run, whose codecs are %s", c.Name, strings.Join(Names(among), ", "))
		case !slices.Contains(selected, c):
			selected = append(selected, c)
		}
	}
	return selected, nil
}

func lookup(name string) (Codec, bool) {
	for _, c := range codecs {
		if name == c.Name || name == c.Package || "github.com/"+name == c.Package {
			return c, true
		}
	}
	return Codec{}, false
}
