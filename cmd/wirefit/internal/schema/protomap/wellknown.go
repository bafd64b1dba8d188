package protomap

import (
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

const (
	openValueName = "google.protobuf.Value"
	emptyName     = "google.protobuf.Empty"

	// An Any appears as the message that it holds, with one more key. A type with a JSON form of
	// its own goes under a second key.
	typeKey  = "@type"
	valueKey = "value"

	anyURLField   = 1
	anyValueField = 2
)

// fieldMask hands protojson one path at a time, as does its inverse.
func (e *encoder) fieldMask(v Value) bool {
	if v.Kind != String {
		return e.unreadable(v, "FieldMask")
	}
	if strings.TrimSpace(v.Text) == "" {
		return true
	}
	start := len(e.out)
	var mask fieldmaskpb.FieldMask
	for path := range strings.SplitSeq(v.Text, ",") {
		if protojson.Unmarshal(Value{String, path}.AppendJSON(nil), &mask) != nil || len(mask.Paths) != 1 {
			e.out = e.out[:start]
			return e.unreadable(v, "FieldMask")
		}
		e.marshal(&mask)
	}
	return true
}

func (d *decoder) fieldMask(fr *frame) {
	var paths []byte
	for _, f := range fr.set {
		for _, part := range fr.runs[f.index].parts {
			text, err := protojson.Marshal(&fieldmaskpb.FieldMask{Paths: []string{string(d.bytes(part))}})
			if err != nil {
				d.lost("a FieldMask that has no JSON form")
				return
			}
			paths = append(append(paths, ','), jsonwalk.Unquote(text)...)
		}
	}
	d.out.Scalar(Value{String, strings.TrimPrefix(mem.String(paths), ",")})
}

// held returns the type that an Any names, with its marks ignored, or nil.
func (c *compiler) held(url string) *message {
	found, err := c.Types.FindMessageByURL(url)
	if err != nil || !utf8.ValidString(url) {
		return nil
	}
	m, _ := c.unmarked().message(found.Descriptor()) // only marks can be wrong
	return m
}

func (e *encoder) any(v Value) bool {
	if v.Kind != Object {
		return e.unreadable(v, "Any")
	}
	if v.Text == "" {
		return true
	}
	var url, value Value
	var urls, values int
	for key, member := range v.Members() {
		switch key.Text {
		case typeKey:
			url, urls = member, urls+1
		case valueKey:
			value, values = member, values+1
		}
	}
	if urls != 1 || url.Kind != String {
		return e.unreadable(v, "Any")
	}
	m := e.held(url.Text)
	onlyValue := values == 1 && v.count() == 2
	if m == nil || m.form != asObject && !onlyValue {
		return e.unreadable(v, "Any")
	}

	start, outer := len(e.out), e.compiler
	e.out = protowire.AppendString(protowire.AppendTag(e.out, anyURLField, protowire.BytesType), url.Text)
	afterURL := len(e.out)
	e.compiler = outer.unmarked()
	ok := e.delimited(anyValueField, func() bool {
		if m.form == asObject && (m.desc.FullName() != emptyName || !onlyValue) { // protojson reads Empty both ways
			e.object(m, v, true)
			return true
		}
		e.intoKey(valueKey)
		defer e.back()
		return e.message(m, value)
	})
	if e.compiler = outer; !ok {
		e.out = e.out[:start]
	} else if isZero(e.out[afterURL+protowire.SizeTag(anyValueField):]) {
		e.out = e.out[:afterURL]
	}
	return ok
}

func (d *decoder) any(fr *frame) {
	var url string
	var value []span
	for _, f := range fr.set {
		if parts := fr.runs[f.index].parts; f.Number() == anyURLField {
			url = mem.String(d.only(parts))
		} else {
			value = parts
		}
	}
	if len(fr.set) == 0 {
		Value{Kind: Object}.Emit(d.out)
		return
	}
	m := d.held(url)
	if m == nil {
		d.lost("an Any of a type that the schema lacks")
		return
	}
	outer := d.compiler
	if d.compiler = outer.unmarked(); m.form == asObject {
		d.object(m, d.collectFields(m, value), url)
		d.release()
	} else {
		d.out.Open(Object, 2)
		d.out.Key(Value{String, typeKey})
		d.out.Scalar(Value{String, url})
		d.out.Key(Value{String, valueKey})
		d.intoKey(valueKey)
		d.message(m, value)
		d.back()
		d.out.Close(Object)
	}
	d.compiler = outer
}
