package proto_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/proto"
)

// plainKinds has the numbers and kinds of some fields of testpb.Kinds3.
type plainKinds struct {
	Bool       bool                 `protobuf:"1"`
	Int32      int32                `protobuf:"2"`
	Sint32     int32                `protobuf:"6,zigzag"`
	Float      float32              `protobuf:"12"`
	Double     float64              `protobuf:"13"`
	String     string               `protobuf:"14"`
	Bytes      []byte               `protobuf:"15"`
	Child      *plainKinds          `protobuf:"17"`
	OptInt32   *int32               `protobuf:"22"`
	OptString  *string              `protobuf:"34"`
	OptBytes   *[]byte              `protobuf:"35"`
	RepInt32   []int32              `protobuf:"42"`
	RepFixed32 []uint32             `protobuf:"48,fixed"`
	RepDouble  []float64            `protobuf:"53"`
	RepBytes   [][]byte             `protobuf:"55"`
	Trees      []plainTree          `protobuf:"57"`
	PickBool   *bool                `protobuf:"61,oneof=choice"`
	PickInt32  *int32               `protobuf:"62,oneof=choice"`
	PickDouble *float64             `protobuf:"73,oneof=choice"`
	PickString *string              `protobuf:"74,oneof=choice"`
	PickBytes  *[]byte              `protobuf:"75,oneof=choice"`
	PickTree   *plainTree           `protobuf:"77,oneof=choice"`
	MapInt32   map[int32]int32      `protobuf:"82"`
	MapString  map[string]string    `protobuf:"92"`
	MapTree    map[string]plainTree `protobuf:"97"`
	Unknown    []byte               `protobuf:",unknown"`
}

// plainTree is testpb.Tree.
type plainTree struct {
	Child    *plainTree           `protobuf:"1"`
	Children []plainTree          `protobuf:"2"`
	Index    map[int32]*plainTree `protobuf:"3"`
	Next     *plainTree           `protobuf:"4,oneof=link"`
	End      *int32               `protobuf:"5,oneof=link"`
	Label    string               `protobuf:"6"`
	Count    int32                `protobuf:"7"`
}

// plainSparse is testpb.Sparse, without its messages.
type plainSparse struct {
	Last    int32    `protobuf:"536870911"`
	A       string   `protobuf:"15"`
	B       string   `protobuf:"16"`
	C       uint32   `protobuf:"2047,fixed"`
	D       []int32  `protobuf:"2048,zigzag"`
	G       float64  `protobuf:"33554431"`
	H       [][]byte `protobuf:"33554432"`
	Unknown []byte   `protobuf:",unknown"`
}

// A pitfall is input that codecs often get wrong, and what it must become when
// decoded and encoded again: itself, if out is "=".
type pitfall struct{ name, in, out string }

const minusOne = "ffffffffffffffffff01"

var kindsPitfalls = map[string][]pitfall{
	"packed against unpacked": {
		{"varints", "d002 01 d002 02", "d202 02 0102"},
		{"fixed", "8503 01000000 8503 02000000", "8203 08 01000000 02000000"},
		{"both ways", "d002 01 d202 02 0203 d002 04", "d202 04 01020304"},
	},
	"split packed runs": {
		{"adjacent", "d202 01 01 d202 02 0203", "d202 03 010203"},
		{"around another field", "8203 04 01000000 08 01 8203 04 02000000", "08 01 8203 08 01000000 02000000"},
		{"empty", "d202 00", ""},
		{"empty among others", "d202 00 d202 01 07 d202 00", "d202 01 07"},
	},
	"a sub-message twice": {
		{"fields add up", "8a01 02 0801 8a01 02 1005", "8a01 04 0801 1005"},
		{"the last scalar wins", "8a01 02 1001 8a01 02 1000", "8a01 00"},
		{"lists grow", "8a01 04 d2020101 8a01 04 d2020102", "8a01 05 d202020102"},
		{"at depth", "8a01 05 8a01 02 0801 8a01 05 8a01 02 1005", "8a01 07 8a01 04 0801 1005"},
		{"in a oneof", "ea04 02 3801 ea04 03 320161", "ea04 05 320161 3801"},
		{"in a oneof, with another member between", "ea04 02 3801 f003 01 ea04 03 320161", "ea04 03 320161"},
		{"in one map entry", "8a06 09 12023801 1203320161", "8a06 09 0a00 1205 320161 3801"},
		{"not across map entries", "8a06 04 12023801 8a06 05 1203320161", "8a06 07 0a00 1203 320161"},
	},
	"map entries": {
		{"no key", "9205 02 1005", "9205 04 0800 1005"},
		{"no value", "9205 02 0805", "9205 04 0805 1000"},
		{"neither", "e205 00", "e205 04 0a00 1200"},
		{"no message", "8a06 03 0a0161", "8a06 05 0a0161 1200"},
		{"reversed", "e205 06 120176 0a016b", "e205 06 0a016b 120176"},
		{"two keys", "9205 06 0801 1005 0802", "9205 04 0802 1005"},
		{"a third field", "9205 06 0801 1807 1005", "9205 04 0801 1005"},
		{"nothing left from the entry before", "9205 04 0801 1005 9205 02 0802 9205 00", "9205 04 0800 1000 9205 04 0801 1005 9205 04 0802 1000"},
	},
	"zero in a oneof": {
		{"bool", "e803 00", "="},
		{"int32", "f003 00", "="},
		{"double", "c904 0000000000000000", "="},
		{"string", "d204 00", "="},
		{"message", "ea04 00", "="},
		{"after another member", "d204 01 61 f003 00", "f003 00"},
	},
	"empty but present": {
		{"optional bytes", "9a02 00", "="},
		{"bytes in a oneof", "da04 00", "="},
		{"bytes in a list", "ba03 00 ba03 00", "="},
		{"optional string and int32", "b001 00 9202 00", "="},
		{"message", "8a01 00", "="},
		{"bytes with no presence", "7a 01 61 7a 00", ""},
	},
	"negative int32": {
		{"takes ten bytes", "10" + minusOne, "="},
		{"from five bytes", "10 ffffffff0f", "10" + minusOne},
		{"packed", "d202 05 ffffffff0f", "d202 0a" + minusOne},
		{"in a map", "9205 16 08" + minusOne + "10" + minusOne, "="},
		{"zigzag", "30 ffffffff0f", "="},
		{"high bits are dropped", "10 8180808010 30 8380808010", "10 01 30 03"},
		{"high bits make a bool true", "08 8080808010", "08 01"},
	},
	"negative zero": {
		{"float", "65 00000080", "="},
		{"double", "69 0000000000000080", "="},
		{"packed", "aa03 08 0000000000000080", "="},
		{"positive zero is left out", "65 00000000 69 0000000000000000", ""},
	},
	"wrong wire type": {
		{"bytes for a number", "12 01 05", "="},
		{"varint for a string", "70 05", "="},
		{"fixed64 for a float", "61 0100000000000000", "="},
		{"fixed32 for a list of varints", "d502 01000000", "="},
		{"group for a message", "8b01 0801 8c01", "="},
		{"varint for a map", "9005 01", "="},
		{"leaves a oneof alone", "f003 07 d004 01", "="},
		{"for a key", "9205 05 0a0161 1005", "9205 04 0800 1005"},
	},
}

var sparsePitfalls = map[string][]pitfall{
	"large field numbers": {
		{"one and two bytes", "7a 01 61 8201 01 62", "="},
		{"two and three bytes", "fd7f 01000000 828001 01 01", "="},
		{"four and five bytes", "f9ffff7f 000000000000f03f 8280808001 00", "="},
		{"the largest", "f8ffffff0f 01", "="},
		{"unknown, and next to the largest", "f0ffffff0f 01", "="},
		{"unknown, and 15 in its low bits", "fa808040 01 61", "="},
		{"a padded tag", "fa808000 01 61", "7a 01 61"},
	},
}

func TestPitfalls(t *testing.T) {
	testPitfalls(t, kindsPitfalls, &testpb.Kinds3{}, reflect.TypeFor[plainKinds]())
	testPitfalls(t, sparsePitfalls, &testpb.Sparse{}, reflect.TypeFor[plainSparse]())
}

func testPitfalls(t *testing.T, groups map[string][]pitfall, generated pb.Message, plain reflect.Type) {
	config := proto.Config{Deterministic: true}
	for group, cases := range groups {
		for _, c := range cases {
			t.Run(group+"/"+c.name, func(t *testing.T) {
				in, out := unhex(c.in), unhex(strings.ReplaceAll(c.out, "=", c.in))
				m := typeOf(generated).New().Interface()
				if err := errors.Join(pb.Unmarshal(in, m), bytesDiff("outputs", canonical(m), out)); err != nil {
					t.Fatalf("protobuf-go disagrees with the table: %v", err)
				}
				if err := new(comparison).both(config, typeOf(generated), in); err != nil {
					t.Error(err)
				}
				v := reflect.New(plain).Interface()
				if err := errors.Join(decodeCopy(config, in, v), encodeAll(config, v, out), mustModel(plain).unmarshal(config, in)); err != nil {
					t.Errorf("%+v: %v", v, err)
				}
			})
		}
	}
}

func TestUnpackedFieldsReadPackedInput(t *testing.T) {
	var plain struct {
		Values []int32 `protobuf:"varint,2,rep,name=values"`
	}
	for _, v := range []any{&plain, new(testpb.Kinds2)} {
		if err := errors.Join(proto.Unmarshal(unhex("12 02 0102 10 03"), v), encodeAll(proto.Config{}, v, unhex("1001 1002 1003"))); err != nil {
			t.Errorf("%T: %v", v, err)
		}
	}
}
