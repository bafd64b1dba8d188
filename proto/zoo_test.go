package proto_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
)

// Declared types, which reflect cannot make.
type (
	zooLevel  int8
	zooPort   uint16
	zooStatus int32
	zooMask   uint32
	zooID     int64
	zooName   string
	zooFlag   bool
	zooRatio  float32
	zooBlob   []byte
	zooIDs    []zooID
	zooLabels map[zooName]zooStatus
	zooLists  []zooLists
	zooMaps   map[string]zooMaps

	zooEven struct {
		Odd  *zooOdd           `protobuf:"1"`
		Odds map[bool][]zooOdd `protobuf:"2"`
	}
	zooOdd struct {
		Even  zooEven    `protobuf:"2"`
		Evens []*zooEven `protobuf:"1,nullable"`
		Level zooLevel   `protobuf:"3"`
	}

	zooBase struct {
		ID      zooID   `protobuf:"2,fixed"`
		Choice  *string `protobuf:"5,oneof=shared"`
		Unknown []byte  `protobuf:",unknown"`
	}
	// ZooPart is exported so that the field which embeds it is.
	ZooPart struct {
		Name zooName `protobuf:"1"`
	}
	zooEmbedder struct {
		First bool `protobuf:"3"`
		zooBase
		*ZooPart `protobuf:"1"`
		Other    *int `protobuf:"4,oneof=shared"`
	}

	zooPair[T any] struct {
		Left  T  `protobuf:"1"`
		Right *T `protobuf:"2"`
	}

	// zooNames has names that a .proto file cannot take as they are.
	zooNames struct {
		AB      zooPair[int]      `protobuf:"1" json:"a_b"`
		Ab      zooPair[[]string] `protobuf:"2" json:"aB"`
		Σ       map[int]int       `protobuf:"3" json:"名字"`
		Message any               `protobuf:"4" json:"message"`
		Hidden  int               `protobuf:"5" json:"-"`
		Kind    *int              `protobuf:"6,oneof=kind" json:"*/ +1"`
	}

	zooLong struct {
		A int32             `protobuf:"varint,1,opt,name=a,proto3"`
		B *int64            `protobuf:"zigzag64,2,req,name=b"`
		C []int32           `protobuf:"zigzag32,3,rep,packed,name=c"`
		D []uint64          `protobuf:"fixed64,4,rep,name=d"`
		E []float32         `protobuf:"fixed32,5,rep,name=e"`
		F []bool            `protobuf:"varint,6,rep,name=f"`
		G map[int32]int64   `protobuf:"bytes,7,rep,name=g" protobuf_key:"zigzag32,1,opt,name=key" protobuf_val:"fixed64,2,opt,name=value"`
		H map[uint64]string `protobuf:"bytes,8,rep,name=h" protobuf_key:"fixed64,1,opt,name=key" protobuf_val:"bytes,2,opt,name=value"`
		I []*zooLong        `protobuf:"bytes,9,rep,name=i,json=eye"`
		J zooStatus         `protobuf:"varint,10,opt,name=j,proto3,enum=zoo.Status"`
		K float64           `protobuf:"fixed64,11,opt,name=k"`
	}

	zooMixed struct {
		Text   *wrapperspb.StringValue        `protobuf:"1"`
		Values []*structpb.Value              `protobuf:"2"`
		Counts map[int]*wrapperspb.Int64Value `protobuf:"3,nullable"`
		Picked *wrapperspb.BytesValue         `protobuf:"4,oneof=pick"`
		Other  *time.Duration                 `protobuf:"5,oneof=pick"`
	}
)

var (
	plainZoo = append(enginetest.TypesOf(
		plainKinds{}, plainTree{}, plainSparse{}, zooEven{}, zooOdd{}, zooEmbedder{}, zooNames{}, zooLong{}, zooMixed{},
		zooPair[time.Time]{}, zooPair[time.Duration]{}, zooPair[json.Number]{}, zooPair[any]{}, zooPair[[3]byte]{},
		zooLists{}, zooMaps{}, zooLabels{}, struct{}{}, time.Time{}, zooID(0), "",
	), reflect.TypeFor[any]())

	plainKeys = enginetest.TypesOf("", "", false, 0, int8(0), int16(0), int32(0), int64(0),
		uint(0), uint8(0), uint16(0), uint32(0), uint64(0), zooName(""), zooStatus(0), zooID(0))

	plainScalars = append(enginetest.TypesOf(float32(0), float64(0), []byte{}), plainKeys...)

	plainOthers = append(enginetest.TypesOf(
		zooLevel(0), zooPort(0), zooMask(0), zooFlag(false), zooRatio(0), zooBlob{}, zooIDs{}, zooLabels{},
		json.RawMessage{}, [1]byte{}, [16]byte{}, time.Time{}, time.Duration(0), json.Number(""), struct{}{},
		sql.NullString{}, sql.NullBool{}, sql.NullByte{}, sql.NullInt16{}, sql.NullInt32{}, sql.NullInt64{},
		sql.NullFloat64{}, sql.NullTime{}, sql.Null[uint]{}, sql.Null[[]byte]{}, sql.Null[zooStatus]{},
		plainTree{}, zooOdd{}, zooEmbedder{}, &wrapperspb.StringValue{},
	), reflect.TypeFor[any](), reflect.TypeFor[any]())
)

// randomPlain returns a type that has a mapping.
func randomPlain(r enginetest.Rand, depth int) reflect.Type {
	if depth == 0 || r.Chance(40) {
		return enginetest.Pick(r, enginetest.Pick(r, plainScalars, plainOthers)...)
	}
	switch r.IntN(5) {
	case 0:
		return reflect.PointerTo(randomPlain(r, depth-1))
	case 1, 2:
		return reflect.SliceOf(randomPlain(r, depth-1))
	case 3:
		return reflect.MapOf(enginetest.Pick(r, plainKeys...), randomPlain(r, depth-1))
	}
	return randomStruct(r, depth-1)
}

func randomStruct(r enginetest.Rand, depth int) reflect.Type {
	count := r.IntN(8)
	if r.Chance(2) {
		count, depth = 60+r.IntN(10), 1
	}
	var fields []reflect.StructField
	for i, number := range prototest.FieldNumbers(r, count) {
		name := fmt.Sprint("F", i)
		if i < len(enginetest.FieldNames) {
			name = enginetest.FieldNames[i]
		}
		fields = append(fields, randomField(r, name, number, depth))
	}
	if r.Chance(25) {
		fields = append(fields, reflect.StructField{Name: "Rest", Type: reflect.TypeFor[[]byte](), Tag: `protobuf:",unknown"`})
	}
	if r.Chance(15) {
		fields = slices.Insert(fields, r.IntN(len(fields)+1), reflect.StructField{
			Name: "Hidden", Type: reflect.TypeFor[chan int](), Tag: enginetest.Pick[reflect.StructTag](r, `protobuf:"-"`, `json:"-"`),
		})
	}
	if at := r.IntN(len(fields) + 1); r.Chance(15) {
		embedded := reflect.StructField{Name: "Embedded", Anonymous: true, Type: reflect.StructOf(fields[:at])}
		fields = append(fields[at:], embedded)
	}
	return reflect.StructOf(fields)
}

func randomField(r enginetest.Rand, name string, number, depth int) reflect.StructField {
	t, words := randomPlain(r, depth), []string{fmt.Sprint(number)}
	if r.Chance(15) {
		t, words = reflect.PointerTo(randomPlain(r, max(depth-1, 0))), append(words, "oneof="+enginetest.Pick(r, "kind", "other"))
	}
	// Marks apply to the innermost element type of slices, maps and pointers.
	heart, nullable := t, false
	for formOf(heart) >= listForm {
		if formOf(heart) == nullableForm {
			heart = pointee(heart)
		} else {
			heart = heart.Elem()
			nullable = nullable || bare(heart, marks{})
		}
	}
	switch zero := reflect.Zero(heart); {
	case nullable && r.Chance(50):
		words = append(words, "nullable")
	case formOf(heart) != scalarForm, r.Chance(50):
	case zero.CanInt():
		words = append(words, enginetest.Pick(r, "zigzag", "fixed"))
	case zero.CanUint():
		words = append(words, "fixed")
	}
	return reflect.StructField{Name: name, Type: t, Tag: reflect.StructTag(fmt.Sprintf("protobuf:%q", strings.Join(words, ",")))}
}
