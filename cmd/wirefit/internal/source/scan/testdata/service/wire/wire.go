package wire

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"io"
)

var Marshal = json.Marshal

type Reply struct {
	Code int
	Data any
}

func Write(w io.Writer, v any) { _ = json.NewEncoder(w).Encode(v) }

func OK(w io.Writer, data any) { Write(w, Reply{Code: 200, Data: data}) }

func Retry(w io.Writer, v any, tries int) {
	if Write(w, v); tries > 0 {
		Retry(w, v, tries-1)
	}
}

func Read[T any](data []byte) (v T) {
	_ = json.Unmarshal(data, &v)
	return v
}

func ReadAll[T any](data []byte) []T { return Read[[]T](data) }

type Store interface{ Put(key string, v any) }

type Disk struct{ bytes.Buffer }

func (d *Disk) Put(_ string, v any) { _ = gob.NewEncoder(d).Encode(v) }

type Cache[T any] struct{}

func (Cache[T]) Set(v T) { _, _ = json.Marshal(v) }

type Queue[T any] struct{}

func (Queue[T]) Push(v T) { _, _ = json.MarshalIndent(v, "", " ") }

func Unused(v any) {
	_, _ = json.Marshal(v) // encoding/json encodes (these packages do not call Unused)
}
