package prototest

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

const (
	schemaCount       = 9
	messagesPerSchema = 5
)

var (
	keyKinds    = strings.Fields("bool int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 string")
	scalarKinds = slices.Concat(keyKinds, strings.Fields("float double bytes string Enum"))
)

// Schemas returns the same .proto files at every call. They take turns in
// syntax, and the last three have messages that are handed to protobuf-go.
func Schemas() map[string]string {
	texts := map[string]string{}
	for i := range schemaCount {
		w := schemaWriter{
			Rand:   enginetest.NewRand(uint64(i + 1)),
			syntax: []string{"proto2", "proto3", "2023"}[i%3],
			rare:   i >= schemaCount-3,
		}
		name := fmt.Sprint("random", i)
		texts[name+".proto"] = w.file(name)
	}
	return texts
}

type schemaWriter struct {
	enginetest.Rand
	syntax string
	rare   bool
	index  int // of the message being written
	names  int // how many have been given out
}

func (w *schemaWriter) file(name string) string {
	text := fmt.Sprintf("syntax = %q;\n", w.syntax)
	if w.syntax == "2023" {
		text = "edition = \"2023\";\nimport \"google/protobuf/go_features.proto\";\n"
	}
	text += "package wirefit." + name + ";\nenum Enum { ZERO = 0; ONE = 1; LEAST = -2147483648; }\n"
	for w.index = range messagesPerSchema {
		// The first message is wider than a one-word set of fields.
		count := w.IntN(16)
		if w.index == 0 {
			count = 70
		}
		text += fmt.Sprintf("message M%d {\n%s%s}\n", w.index, w.rareChance(), w.body(count))
	}
	return text
}

func (w *schemaWriter) rareChance() string {
	switch {
	case !w.rare || w.index%2 == 0:
		return ""
	case w.syntax == "proto2":
		return "extensions 500 to 599;\n"
	case w.syntax == "proto3":
		return "M0 deferred = 500 [lazy = true];\n"
	}
	return "option features.(pb.go).api_level = API_OPAQUE;\nM0 deferred = 500 [lazy = true];\n"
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
	return fmt.Sprint("f", w.names)
}

func (w *schemaWriter) kind() string {
	if w.Chance(20) {
		return fmt.Sprint("M", w.IntN(messagesPerSchema))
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
	text := fmt.Sprintf("%s %s %s = %d", label, kind, w.name(), number)
	if len(options) > 0 {
		text += " [" + strings.Join(options, ", ") + "]"
	}
	return text + ";\n"
}
