package protojson_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
)

// A node is a JSON value that keeps the order of keys and the digits of numbers.
type node struct {
	key      string     // if it is a member of an object
	token    json.Token // a scalar, or the bracket that opens it
	children []node
}

// parse reads a value of well-formed text.
func parse(d *json.Decoder) (n node) {
	next := func() json.Token {
		token, err := d.Token()
		if err != nil {
			panic(err)
		}
		return token
	}
	n.token = next()
	if _, nested := n.token.(json.Delim); !nested {
		return n
	}
	for d.More() {
		var key string
		if n.isObject() {
			key = next().(string)
		}
		child := parse(d)
		child.key = key
		n.children = append(n.children, child)
	}
	next()
	return n
}

func (n node) isObject() bool { return n.token == json.Delim('{') }

// A speller writes text as another program, or a faulty one, might have. Its fields give in
// percent how often it departs from protobuf-go's spelling in each way.
type speller struct {
	enginetest.Rand
	shuffle, space, rename, escape, scalars, null, unknown, sibling, repeat, drop, edge int
}

// respell takes protobuf-go's text for a message.
func respell(r enginetest.Rand, message protoreflect.MessageDescriptor, text []byte) []byte {
	some := func(percent int) int { return enginetest.Pick(r, 0, percent) }
	// Any one of these may have the text refused, so a long text gets no more of them than a short one.
	rare := func() int { return enginetest.Pick(r, 0, 0, 0, 0, max(1, min(30, 2000/len(text)))) }
	s := speller{
		Rand: r, shuffle: some(100), space: some(30), rename: some(50), escape: some(10), scalars: some(60), null: some(10),
		unknown: rare(), sibling: rare(), repeat: rare(), drop: rare(), edge: rare(),
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	return []byte(s.padded(s.message(message, parse(d))))
}

func (s speller) padded(text string) string {
	if !s.Chance(s.space) {
		return text
	}
	blank := func() string { return enginetest.Pick(s.Rand, "", " ", "\t", "\r\n", strings.Repeat(" ", s.IntN(70))) }
	return blank() + text + blank()
}

func (s speller) quote(text string) string {
	out, rate := []byte{'"'}, 0
	if s.Chance(s.escape) {
		rate = enginetest.Pick(s.Rand, 10, 100)
	}
	for _, c := range text {
		short := strings.IndexRune("\"\\/\b\f\n\r\t", c)
		switch {
		case c >= ' ' && c != '"' && c != '\\' && (rate == 0 || !s.Chance(rate)):
			out = append(out, string(c)...)
		case short >= 0 && s.Chance(80):
			out = append(out, '\\', `"\/bfnrt`[short])
		default:
			for _, unit := range utf16.AppendRune(nil, c) {
				out = fmt.Appendf(out, enginetest.Pick(s.Rand, `\u%04x`, `\u%04X`), unit)
			}
		}
	}
	return string(append(out, '"'))
}

func (s speller) member(key, value string) string {
	return s.padded(s.quote(key)) + ":" + s.padded(value)
}

// nested writes an object or a list, whose children are as spell has them, and more.
func (s speller) nested(n node, spell func(node) string, more ...string) string {
	var parts []string
	for _, child := range n.children {
		if !s.Chance(s.drop) {
			parts = append(parts, spell(child))
		}
		if s.Chance(s.repeat) {
			parts = append(parts, spell(child))
		}
	}
	if !n.isObject() {
		return "[" + s.padded(strings.Join(parts, s.padded(","))) + "]"
	}
	for _, part := range more {
		parts = slices.Insert(parts, s.IntN(len(parts)+1), part)
	}
	if s.Chance(s.shuffle) {
		s.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	}
	return "{" + s.padded(strings.Join(parts, ",")) + "}"
}

// plain writes a value of no known type.
func (s speller) plain(n node) string {
	switch token := n.token.(type) {
	case nil:
		return "null"
	case string:
		return s.quote(token)
	case json.Delim:
		return s.nested(n, func(child node) string {
			if n.isObject() {
				return s.member(child.key, s.plain(child))
			}
			return s.plain(child)
		})
	}
	return fmt.Sprint(n.token)
}

func (s speller) message(message protoreflect.MessageDescriptor, n node) string {
	name, known := strings.CutPrefix(string(message.FullName()), "google.protobuf.")
	switch text, isText := n.token.(string); {
	case !known:
	case name == "Any":
		return s.packed(n)
	case name == "Timestamp" && isText:
		return s.scalar(n, timeLiterals, func() string { return s.quote(s.time(text)) })
	case name == "Duration" && isText:
		return s.scalar(n, durationLiterals, func() string { return s.quote(s.duration(text)) })
	case name == "FieldMask":
		return s.scalar(n, maskLiterals, func() string { return s.quote(" " + text + "\n") })
	case name == "Value", name == "ListValue", name == "Struct":
		return s.plain(n)
	case strings.HasSuffix(name, "Value"):
		return s.value(message.Fields().Get(0), n)
	}
	return s.fields(message, n)
}

// packed writes an Any.
func (s speller) packed(n node) string {
	if len(n.children) == 0 || s.Chance(s.edge) {
		return enginetest.Pick(s.Rand, "{}", "{}", enginetest.Pick(s.Rand, anyLiterals...))
	}
	t, err := protoregistry.GlobalTypes.FindMessageByURL(n.children[0].token.(string))
	if err != nil {
		panic(err)
	}
	if t.Descriptor().FullName().Parent() != "google.protobuf" {
		return s.fields(t.Descriptor(), n)
	}
	return s.nested(n, func(child node) string {
		if child.key == "value" {
			return s.member(child.key, s.message(t.Descriptor(), child))
		}
		return s.member(child.key, s.plain(child))
	}, s.unknownMembers(n)...)
}

func (s speller) fields(message protoreflect.MessageDescriptor, n node) string {
	more, unset := s.unknownMembers(n), prototest.Fields(message)
	lookUp := func(key string) protoreflect.FieldDescriptor {
		if field := message.Fields().ByJSONName(key); field != nil {
			return field
		}
		return message.Fields().ByTextName(key)
	}
	for _, child := range n.children {
		field := lookUp(child.key)
		unset = slices.DeleteFunc(unset, func(f protoreflect.FieldDescriptor) bool { return f == field })
	}
	for _, field := range unset {
		if field.ContainingOneof() != nil && s.Chance(s.sibling) {
			more = append(more, s.member(field.JSONName(), enginetest.Pick(s.Rand, "0", `"0"`, `""`, "{}", "false", `"NO_SUCH"`)))
		} else if s.Chance(s.null) {
			more = append(more, s.member(field.JSONName(), "null"))
		}
	}
	return s.nested(n, func(child node) string {
		field := lookUp(child.key)
		if field == nil || child.key == "@type" {
			return s.member(child.key, s.plain(child))
		}
		if s.Chance(s.rename) {
			child.key = enginetest.Pick(s.Rand, field.JSONName(), field.TextName())
		}
		return s.member(child.key, s.field(field, child))
	}, more...)
}

// unknownMembers returns members whose keys are often close to those of n.
func (s speller) unknownMembers(n node) (members []string) {
	for s.Chance(3 * s.unknown / 2) {
		key, value := enginetest.Pick(s.Rand, "", "@type", "value", "[no.such]", "[", "other"), enginetest.Pick(s.Rand, literals...)
		if len(n.children) > 0 && s.Chance(70) {
			child := enginetest.Pick(s.Rand, n.children...)
			key = enginetest.Pick(s.Rand, child.key+"x", child.key+"\x00", strings.ToUpper(child.key), child.key[:max(len(child.key)-1, 0)])
			value = s.plain(child)
		}
		members = append(members, s.member(key, value))
	}
	return members
}

func (s speller) field(field protoreflect.FieldDescriptor, n node) string {
	_, nested := n.token.(json.Delim)
	switch {
	case s.Chance(s.edge / 2):
		return enginetest.Pick(s.Rand, otherLiterals...)
	case field.IsMap() && n.isObject():
		return s.nested(n, func(entry node) string {
			value := s.value(field.MapValue(), entry)
			if s.Chance(s.edge) {
				return enginetest.Pick(s.Rand, keyLiterals...) + ":" + value
			}
			return s.member(entry.key, value)
		})
	case field.IsList() && nested:
		return s.nested(n, func(element node) string { return s.value(field, element) })
	}
	return s.value(field, n)
}
