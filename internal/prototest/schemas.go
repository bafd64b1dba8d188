package prototest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

const (
	schemaCount       = 9
	messagesPerSchema = 5
)

var (
	keyKinds    = strings.Fields("bool int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 string")
	scalarKinds = slices.Concat(keyKinds, strings.Fields("float double bytes string Enum"))
	knownKinds  = strings.Fields("Any Timestamp Duration FieldMask Empty Struct ListValue Value NullValue " +
		"BoolValue Int32Value Int64Value UInt32Value UInt64Value FloatValue DoubleValue StringValue BytesValue")
)

// Schemas returns the same .proto files at every call. Each syntax meets each of
// protobuf-go's APIs in one of them.
func Schemas() map[string]string {
	texts := map[string]string{}
	for i := range schemaCount {
		w := schemaWriter{Rand: enginetest.NewRand(uint64(i + 1)), syntax: []string{"proto2", "proto3", "2023"}[i%3], widest: 80}
		if i == 1 { // on the open API, whose code is the quickest to compile
			w.widest = 300
		}
		texts[schemaName(i)+".proto"] = w.file(schemaName(i))
	}
	return texts
}

func schemaName(i int) string { return fmt.Sprint("random", i) }

// apiParameters tell protoc-gen-go the API of each schema, which only editions could declare.
func apiParameters() (parameters []string) {
	for i := range schemaCount {
		parameters = append(parameters, "apilevelM"+schemaName(i)+".proto=API_"+[]string{"OPEN", "HYBRID", "OPAQUE"}[i/3])
	}
	return parameters
}

// Explain adds to an error about a built type the text of its schema.
func Explain(err error, typ protoreflect.MessageType) error {
	if err == nil {
		return nil
	}
	name := typ.Descriptor().ParentFile().Path()
	return fmt.Errorf("%w\n%s:\n%s", err, name, Schemas()[name])
}

type schemaWriter struct {
	enginetest.Rand
	syntax string
	widest int // the fields of the first message, more than a one-word set holds
	names  int // how many have been given out
}

func (w *schemaWriter) file(name string) string {
	text, optional := fmt.Sprintf("syntax = %q;\n", w.syntax), "optional"
	if w.syntax == "2023" {
		text, optional = "edition = \"2023\";\n", ""
	}
	for file := range strings.FieldsSeq("any duration empty field_mask struct timestamp wrappers") {
		text += "import \"google/protobuf/" + file + ".proto\";\n"
	}
	text += "package wirefit." + name + ";\nenum Enum { ZERO = 0; ONE = 1; LEAST = -2147483648; }\n"
	for i := range messagesPerSchema {
		count, more := w.IntN(16), ""
		switch {
		case i == 0:
			count = w.widest
		case i == 1:
			more = "Lazy lazy = 500;\n"
			if w.syntax == "proto2" {
				more = "optional " + more
			}
		case i >= 3 && w.syntax != "proto3":
			more = "extensions 500 to 599, 1000;\n"
		}
		text += fmt.Sprintf("message M%d {\n%s%s}\n", i, more, w.body(count))
	}
	text += fmt.Sprintf("message Lazy { %s M2 deferred = 1 [lazy = true]; }\n", optional)
	if w.syntax != "proto3" { // M4 has a range and no extension
		text += fmt.Sprintf("extend M3 { %s M2 extra = 500; repeated %s extras = 501; }\n", optional, enginetest.Pick(w.Rand, scalarKinds...))
	}
	return text
}

// FieldNumbers returns distinct field numbers: mostly small, sometimes in
// order, and some at the edges of each length of tag.
func FieldNumbers(r enginetest.Rand, count int) []int {
	numbers := r.Perm(count + r.IntN(20))[:count]
	edges := []int{2047, 2048, 18_999, 20_000, 1<<18 - 1, 1 << 18, 1<<25 - 1, 1 << 25, int(protowire.MaxValidNumber)}
	for i := range numbers {
		numbers[i]++
		if len(edges) > 0 && r.Chance(10) {
			at := r.IntN(len(edges))
			numbers[i], edges = edges[at], slices.Concat(edges[:at], edges[at+1:])
		}
	}
	if r.Chance(50) {
		slices.Sort(numbers)
	}
	return numbers
}

func (w *schemaWriter) body(count int) (text string) {
	for numbers := FieldNumbers(w.Rand, count); len(numbers) > 0; {
		if !w.Chance(10) {
			text, numbers = text+w.field(numbers[0]), numbers[1:]
			continue
		}
		members := min(1+w.IntN(4), len(numbers))
		text += "oneof " + w.name() + " {\n"
		for _, number := range numbers[:members] {
			text += w.declare("", w.kind(), number)
		}
		text, numbers = text+"}\n", numbers[members:]
	}
	return text
}

func (w *schemaWriter) name() string {
	w.names++
	return fmt.Sprint(enginetest.Pick(w.Rand, "f", "f_", "two_words", "mixedCase_", "a_rather_long_name_for_a_field"), w.names)
}

func (w *schemaWriter) kind() string {
	if w.Chance(20) {
		return fmt.Sprint("M", w.IntN(messagesPerSchema))
	}
	if w.Chance(12) {
		return "google.protobuf." + enginetest.Pick(w.Rand, knownKinds...)
	}
	return enginetest.Pick(w.Rand, scalarKinds...)
}

func (w *schemaWriter) field(number int) string {
	kind := w.kind()
	scalar := slices.Contains(scalarKinds, kind)
	var label string
	var options []string
	// spell gives the field a label or an option, by the syntax of the file.
	spell := func(proto2, proto3, edition string) {
		word := map[string]string{"proto2": proto2, "proto3": proto3, "2023": edition}[w.syntax]
		if strings.Contains(word, "=") {
			options = append(options, word)
		} else {
			label = word
		}
	}
	switch choice := w.IntN(20); {
	case choice < 3:
		kind = fmt.Sprintf("map<%s, %s>", enginetest.Pick(w.Rand, keyKinds...), kind)
	case choice < 9:
		label = "repeated"
		if scalar && kind != "string" && kind != "bytes" && w.Chance(50) {
			spell("packed = true", "packed = false", "features.repeated_field_encoding = EXPANDED")
		}
	case choice < 10 && scalar: // a required message could require itself
		spell("required", "", "features.field_presence = LEGACY_REQUIRED")
	case choice < 15 && scalar:
		spell("optional", "", "features.field_presence = IMPLICIT")
	default:
		spell("optional", "optional", "")
		if scalar && w.syntax != "proto3" && w.Chance(30) {
			value := map[string]string{"bool": "true", "string": `"text"`, "bytes": `"\377"`, "Enum": "ONE"}[kind]
			options = append(options, "default = "+cmp.Or(value, "7"))
		}
	}
	return w.declare(label, kind, number, options...)
}

func (w *schemaWriter) declare(label, kind string, number int, options ...string) string {
	switch message := kind[0] == 'M'; {
	case message && w.syntax == "proto2" && w.Chance(30):
		return fmt.Sprintf("%s group G%s = %d {\n%s}\n", label, w.name(), number, w.body(w.IntN(4)))
	case message && w.syntax == "2023" && w.Chance(30):
		options = append(options, "features.message_encoding = DELIMITED")
	case kind == "string" && w.syntax == "2023" && w.Chance(30):
		options = append(options, "features.utf8_validation = NONE")
	}
	if w.Chance(8) {
		options = append(options, fmt.Sprintf(`json_name = "%s %d"`, enginetest.Pick(w.Rand, "key", "é", `\"`), w.names))
	}
	text := fmt.Sprintf("%s %s %s = %d", label, kind, w.name(), number)
	if len(options) > 0 {
		text += " [" + strings.Join(options, ", ") + "]"
	}
	return text + ";\n"
}
