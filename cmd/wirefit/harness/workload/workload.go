// Package workload defines the standard workloads: the Go types, and the
// messages, on which every codec is scored.
//
// The messages vary as real traffic does, and are not tuned to any codec. Scores are
// comparable only while the workloads stay the same, so add a workload rather than change
// one.
package workload

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

// A Workload is one row of the suite. It has either a Document or Messages.
type Workload struct {
	Name string

	// New returns a pointer to a fresh value of the row's type, which is a type
	// of package model or the empty interface.
	New func() any

	// Document is the base name of a compressed file, somewhere below
	// src/encoding/json/internal/jsontest in GOROOT, that holds the row's only
	// message.
	Document string

	// Messages returns the row's distinct messages as JSON. The same seed gives
	// the same bytes.
	Messages func(seed uint64) [][]byte

	// Mode is how the codecs are called.
	Mode protocol.Mode

	// Appended marks the workloads on which encoding into a reused buffer is scored too.
	Appended bool

	// JSONOnly marks the workloads that are not run for the binary formats.
	JSONOnly bool
}

// Type is the name of the row's type in package model, or "any".
func (w Workload) Type() string {
	return cmp.Or(reflect.TypeOf(w.New()).Elem().Name(), "any")
}

// many is the number of messages in a workload of small messages. It is more than a branch
// predictor can learn.
const many = 800

// All returns the standard workloads in the order in which they are reported.
func All() []Workload {
	streamed := generated("order-stream", many, source.order)
	streamed.Mode, streamed.JSONOnly = protocol.Handler, true

	return []Workload{
		appended(generated("user", many, source.user)),
		appended(generated("names", many, source.names)),
		appended(generated("order", many, source.order)),
		{Name: "order-shuffled", New: newValue[model.Order], Messages: messages(many, source.shuffledOrder), JSONOnly: true},
		streamed,
		generated("profile", many, source.profile),
		generated("click", many, source.click),
		appended(generated("log", 96, source.log)),
		generated("config", 48, source.config),
		generated("floats", 128, source.floats),
		generated("splice", 500, source.splice),
		generated("upload-1kb", many, uploadOf(1_000)),
		generated("upload-100kb", 10, uploadOf(100_000)),
		generated("upload-10mb", 1, uploadOf(10_000_000)),
		generated("users", 1, source.users),
		generated("status-string", 256, source.statusStrings),
		generated("status-enum", 256, source.statusEnums),
		document[model.Twitter]("twitter", "twitter_status"),
		document[any]("twitter-any", "twitter_status"),
		document[model.Catalog]("citm", "citm_catalog"),
		document[model.Canada]("canada", "canada_geometry"),
		document[model.Source]("golang-source", "golang_source"),
		document[model.FHIRBundle]("synthea", "synthea_fhir"),
		document[model.Scripts]("string-escaped", "string_escaped"),
		document[model.Scripts]("string-unicode", "string_unicode"),
	}
}

// Binary returns the workloads that Protobuf and MessagePack take.
func Binary() []Workload {
	return slices.DeleteFunc(All(), func(w Workload) bool { return w.JSONOnly })
}

func generated[T any](name string, count int, next func(source) T) Workload {
	return Workload{Name: name, New: newValue[T], Messages: messages(count, next)}
}

func appended(w Workload) Workload {
	w.Appended = true
	return w
}

func document[T any](name, file string) Workload {
	return Workload{Name: name, New: newValue[T], Document: file + ".json.zst", JSONOnly: true}
}

func newValue[T any]() any { return new(T) }

func messages[T any](count int, next func(source) T) func(uint64) [][]byte {
	return encodedMessages(count, next, func(v any) []byte { return encode(v) })
}

func encodedMessages[T any](count int, next func(source) T, write func(any) []byte) func(uint64) [][]byte {
	return func(seed uint64) [][]byte {
		s := newSource(seed)
		out := make([][]byte, count)
		for i := range out {
			out[i] = write(next(s))
		}
		return out
	}
}

// encode returns a generated value as JSON. Only a faulty generator can make
// it fail.
func encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("workload: encoding a generated %T: %v", v, err))
	}
	return data
}
