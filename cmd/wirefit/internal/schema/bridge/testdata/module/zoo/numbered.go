// Package zoo has the types that bridges are tested on. A comment that starts
// with "sample:" is a message of the type that it documents.
package zoo

import (
	"database/sql"
	"encoding/json"
	"math/big"
	"net/netip"
	"time"

	"google.golang.org/protobuf/types/known/apipb"
)

type (
	State  int32
	Small  uint8
	Name   string
	Flag   bool
	Ratio  float32
	IDs    []int64
	Any    interface{}
	Tree   map[string]Tree
	Nested []*Nested
)

// sample: {}
// sample: {"I":-1,"I8":-128,"U16":65535,"U":18446744073709551615,"F":1.5,"D":-0,"State":-3,"Small":255,"Name":"名","Flag":true,"Ratio":0.25}
// sample: {"Z":-5,"Fixed":[1,2],"ZMap":{"-1":[-2]},"States":[1,0],"ByState":{"7":2},"PState":0,"PName":"","IDs":[1],"Smalls":"AQI="}
// sample: {"Bytes":"AQ==","Sum":[1,2,3],"SmallSum":[4,5],"Sums":[[0,0,0],[1,1,1]],"PBytes":"","Raw":{"a":[1]},"Raws":[1,null]}
type Scalars struct {
	I        int               `protobuf:"1"`
	I8       int8              `protobuf:"2"`
	U16      uint16            `protobuf:"3"`
	U        uint              `protobuf:"4"`
	F        float32           `protobuf:"5"`
	D        float64           `protobuf:"6"`
	State    State             `protobuf:"7"`
	Small    Small             `protobuf:"8"`
	Name     Name              `protobuf:"9"`
	Flag     Flag              `protobuf:"10"`
	Ratio    Ratio             `protobuf:"11"`
	Z        State             `protobuf:"12,zigzag"`
	Fixed    []uint16          `protobuf:"13,fixed"`
	ZMap     map[int8][]int64  `protobuf:"14,zigzag"`
	States   []State           `protobuf:"15"`
	ByState  map[Small]State   `protobuf:"16"`
	PState   *State            `protobuf:"17"`
	PName    *Name             `protobuf:"18"`
	IDs      IDs               `protobuf:"19"`
	Smalls   []Small           `protobuf:"20"`
	Bytes    []byte            `protobuf:"21"`
	Sum      [3]byte           `protobuf:"22"`
	SmallSum [2]Small          `protobuf:"23"`
	Sums     [][3]byte         `protobuf:"24"`
	PBytes   *[]byte           `protobuf:"25"`
	Raw      json.RawMessage   `protobuf:"26"`
	Raws     []json.RawMessage `protobuf:"27"`
}

// sample: {}
// sample: {"At":"2020-01-02T03:04:05.6+02:00","PAt":"0001-01-01T00:00:00Z","Ats":["1970-01-01T00:00:00Z",null],"For":-1500000000,"Fors":{"5":0}}
// sample: {"S":{"String":"","Valid":true},"B":{"Byte":7,"Valid":true},"T":{"Time":"2020-01-01T00:00:00Z","Valid":true},"G":{"V":[1],"Valid":true},"Ns":[{"Int64":0,"Valid":true},{"Int64":0,"Valid":false}]}
// sample: {"Open":{"a":[1,"x",null,true,[],{}],"b":null},"Opens":[null,1.5],"N":12345678901234567890.5,"PN":1,"Numbers":{"a":1e400}}
type Standard struct {
	At      time.Time                       `protobuf:"1"`
	PAt     *time.Time                      `protobuf:"2"`
	Ats     []*time.Time                    `protobuf:"3,nullable"`
	For     time.Duration                   `protobuf:"4"`
	Fors    map[time.Duration]time.Duration `protobuf:"5"`
	S       sql.NullString                  `protobuf:"6"`
	B       sql.NullByte                    `protobuf:"7"`
	T       sql.NullTime                    `protobuf:"8"`
	G       sql.Null[IDs]                   `protobuf:"9"`
	Ns      []sql.NullInt64                 `protobuf:"10"`
	Open    any                             `protobuf:"11"`
	Opens   []interface{}                   `protobuf:"12"`
	N       json.Number                     `protobuf:"14"`
	PN      *json.Number                    `protobuf:"15"`
	Numbers map[string]json.Number          `protobuf:"16"`
}

// sample: {"Grid":[[1,2],[],null],"Deep":{"a":{"b":[null,0,3]},"c":null,"d":{}},"PList":[],"PP":0}
// sample: {"Kids":[{"Kids":[{}]}],"Maybe":[null,{"PP":1}],"ByName":{"a":{}},"Next":{"Next":{}},"Tree":{"a":{"b":null,"c":{}}},"Nested":[[null,[]],null]}
// sample: {"Six":[[[[[[[1]]]]]]]}
type Shapes struct {
	Grid   [][]int64                      `protobuf:"1"`
	Deep   map[string]map[string][]*int32 `protobuf:"2"`
	PList  *[]string                      `protobuf:"3"`
	PP     **int                          `protobuf:"4"`
	Kids   []*Shapes                      `protobuf:"5"`
	Maybe  []*Shapes                      `protobuf:"6,nullable"`
	ByName map[Name]*Shapes               `protobuf:"7"`
	Next   *Shapes                        `protobuf:"8"`
	Tree   Tree                           `protobuf:"9"`
	Nested Nested                         `protobuf:"10"`
	Six    [][][][][][][]int              `protobuf:"11"`
}

// sample: {"Text":"","At":"2020-01-01T00:00:00Z"}
// sample: {"Count":-1,"Blob":""}
// sample: {"Entry":{"N":1},"Labels":{"a":{"N":2}},"Lent":3,"Long":[1,-1],"Keyed":{"-1":2},"Present":""}
type Tags struct {
	Text    *string                `protobuf:"3,oneof=kind"`
	Count   *int8                  `protobuf:"2,zigzag,oneof=kind"`
	Entry   *LabelsEntry           `protobuf:"9,oneof=kind"`
	At      *time.Time             `protobuf:"1,oneof=extra"`
	Blob    []byte                 `protobuf:"4,oneof=extra"`
	Labels  map[string]LabelsEntry `protobuf:"5"`
	Long    []int64                `protobuf:"zigzag64,6,rep,name=long_ids"`
	Keyed   map[int32]uint64       `protobuf:"bytes,7,rep,proto3" protobuf_key:"zigzag32,1" protobuf_val:"fixed64,2"`
	Present []byte                 `protobuf:"bytes,8,opt"`
	Rest    []byte                 `protobuf:",unknown" json:"-"`
	Skipped func()                 `json:"-"`
	lender
}

type LabelsEntry struct {
	N int `protobuf:"1"`
}

type lender struct {
	Lent int `protobuf:"100"`
}

// sample: {"Reset":1,"String":2,"GetName":3,"Name":4,"a_b":5,"AB":6,"Descriptor":7,"Msgsize":8,"Ünï":9,"-":10,"a b%d":11,"ProtoMessage":{"Kind":1}}
type Names struct {
	Reset        int `protobuf:"1"`
	String       int `protobuf:"2"`
	GetName      int `protobuf:"3"`
	Name         int `protobuf:"4"`
	A_B          int `protobuf:"5" json:"a_b"`
	AB           int `protobuf:"6"`
	Descriptor   int `protobuf:"7"`
	Msgsize      int `protobuf:"8"`
	Ünï          int `protobuf:"9"`
	Dash         int `protobuf:"10" json:"-,"`
	Verb         int "protobuf:\"11\" json:\"a b%d,`*/\\n\""
	ProtoMessage struct {
		Kind int `protobuf:"1"`
	} `protobuf:"12"`
}

// sample: {"Color":"red"}
// sample: {"Addr":"10.0.0.1","Color":"green","Sum":7,"Sums":[1,null,0],"ByAddr":{"::1":"red"},"Inner":{"F":-0.0,"Color":"red"}}
// sample: {"Color":"red","Coded":{"N":3},"Codeds":[{"N":0},{"N":1}],"API":{"name":"a"},"Method":{"name":"m"},"Mixins":[{"root":"r"}]}
type Held struct {
	Addr   netip.Addr           `protobuf:"1"`
	Color  Color                `protobuf:"2"`
	Sum    big.Int              `protobuf:"3"`
	Sums   []*big.Int           `protobuf:"4"`
	ByAddr map[netip.Addr]Color `protobuf:"5"`
	Inner  struct {
		F     float64 `protobuf:"1"`
		Color Color   `json:",omitempty" protobuf:"2"`
	} `protobuf:"6"`
	Coded  Coded          `protobuf:"7"`
	Codeds []*Coded       `protobuf:"8"`
	API    *apipb.Api     `protobuf:"9"`
	Method apipb.Method   `protobuf:"10"`
	Mixins []*apipb.Mixin `protobuf:"11"`
}

// Coded has the methods of a Kubernetes type.
type Coded struct{ N byte }

func (c *Coded) Reset()                                       { *c = Coded{} }
func (c *Coded) Size() int                                    { return 2 }
func (c *Coded) Marshal() ([]byte, error)                     { return []byte{8, c.N}, nil }
func (c *Coded) MarshalTo(dst []byte) (int, error)            { return copy(dst, []byte{8, c.N}), nil }
func (c *Coded) MarshalToSizedBuffer(dst []byte) (int, error) { return c.MarshalTo(dst[len(dst)-2:]) }

func (c *Coded) Unmarshal(data []byte) error {
	c.N = data[1]
	return nil
}
