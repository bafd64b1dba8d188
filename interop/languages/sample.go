//go:build interop

// Package languages exchanges Protobuf and MessagePack with the libraries of
// Python and Java. Run it with make interop, which installs and builds them.
package languages

import (
	"database/sql"
	"encoding/json"
	"time"

	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Sample has a field for each Go type and tag option in proto/doc.go. The other
// languages get their classes from the schema that is printed for it.
type Sample struct {
	Flag bool    `protobuf:"1"`
	Text string  `protobuf:"2"`
	F32  float32 `protobuf:"3"`
	F64  float64 `protobuf:"4"`

	I    int    `protobuf:"5"`
	I8   int8   `protobuf:"6"`
	I16  int16  `protobuf:"7"`
	I32  int32  `protobuf:"8"`
	I64  int64  `protobuf:"9"`
	U    uint   `protobuf:"10"`
	U8   uint8  `protobuf:"11"`
	U16  uint16 `protobuf:"12"`
	U32  uint32 `protobuf:"13"`
	U64  uint64 `protobuf:"14"`
	Z32  int32  `protobuf:"15,zigzag"`
	Z64  int64  `protobuf:"16,zigzag"`
	X32  uint32 `protobuf:"17,fixed"`
	X64  uint64 `protobuf:"18,fixed"`
	Sx32 int32  `protobuf:"19,fixed"`
	Sx64 int64  `protobuf:"20,fixed"`

	Color  Color  `protobuf:"21"`
	Serial Serial `protobuf:"22"`

	Blob   []byte          `protobuf:"23"`
	Raw    json.RawMessage `protobuf:"24"`
	Digest [4]byte         `protobuf:"25"`

	Item      Item                    `protobuf:"26"`
	Next      *Sample                 `protobuf:"27"`
	Generated *wrapperspb.StringValue `protobuf:"28"`
	At        time.Time               `protobuf:"29"`
	Took      time.Duration           `protobuf:"30"`

	OptInt   *int32            `protobuf:"31"`
	OptText  *string           `protobuf:"32"`
	NullText sql.NullString    `protobuf:"33"`
	NullReal sql.Null[float64] `protobuf:"34"`
	NullTime sql.NullTime      `protobuf:"35"`

	Ints     []int64   `protobuf:"36"`
	Deltas   []int32   `protobuf:"37,zigzag"`
	Reals    []float64 `protobuf:"38"`
	Colors   []Color   `protobuf:"39"`
	Unpacked []int64   `protobuf:"zigzag64,40,rep,name=unpacked"`
	Texts    []string  `protobuf:"41"`
	Blobs    [][]byte  `protobuf:"42"`
	Items    []Item    `protobuf:"43"`
	Refs     []*Item   `protobuf:"44"`

	ByName map[string]int64 `protobuf:"45"`
	ByID   map[int32]Item   `protobuf:"46"`
	ByFlag map[bool]string  `protobuf:"47"`

	Open   any         `protobuf:"48"`
	Number json.Number `protobuf:"49"`

	Grid   [][]int64                   `protobuf:"50"`
	Holes  []*int64                    `protobuf:"51"`
	Sparse []*Item                     `protobuf:"52,nullable"`
	Tables map[string]map[string]int64 `protobuf:"53"`

	Code *int32 `protobuf:"54,oneof=choice"`
	Part *Item  `protobuf:"55,oneof=choice"`

	Embedded
	Unknown []byte `protobuf:",unknown"`
}

// Embedded gives Sample a field with the highest number.
type Embedded struct {
	Last int32 `protobuf:"536870911"`
}

// Item is a message within Sample.
type Item struct {
	Name string `protobuf:"1"`
}

// Color is an enum.
type Color int32

// Serial is too wide for an enum.
type Serial int64
