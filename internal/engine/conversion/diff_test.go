package conversion_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/proto"
)

type everywhere[T any] struct {
	Before  string            `protobuf:"1"`
	Field   T                 `protobuf:"2"`
	Pointer *T                `protobuf:"3"`
	List    []T               `protobuf:"4"`
	Refs    []*T              `protobuf:"5,nullable"`
	Rows    [][]T             `protobuf:"6"`
	Values  map[string]T      `protobuf:"7"`
	Null    sql.Null[T]       `protobuf:"8"`
	Inner   holder[T]         `protobuf:"9"`
	Inners  map[int]holder[T] `protobuf:"10"`
	Next    []everywhere[T]   `protobuf:"11"`
	Array   [2]T              `protobuf:"-"`
	Quoted  T                 `protobuf:"600" json:",string"` //nolint:staticcheck // the option applies to the wire type
	After   int64             `protobuf:"601"`
}

type numbers[T any] struct {
	Zigzag   T            `protobuf:"1,zigzag"`
	Fixed    T            `protobuf:"2,fixed"`
	Zigzags  []T          `protobuf:"3,zigzag"`
	Fixeds   []T          `protobuf:"4,fixed"`
	Unpacked []T          `protobuf:"varint,5,rep"`
	Values   map[string]T `protobuf:"6,fixed"`
	Optional *T           `protobuf:"7,zigzag" json:",string"`
}

func TestATypeIsEncodedAsItsWireTypeWouldBe(t *testing.T) {
	for name, test := range map[string]func(*testing.T, format){
		"int64":    inAllPlaces[int64],
		"int8":     inAllPlaces[int8],
		"bool":     inAllPlaces[bool],
		"float32":  inAllPlaces[float32],
		"string":   inAllPlaces[string],
		"bytes":    inAllPlaces[[]byte],
		"array":    inAllPlaces[[4]byte],
		"pointer":  inAllPlaces[*string],
		"list":     inAllPlaces[[]int64],
		"strings":  inAllPlaces[[]string],
		"map":      inAllPlaces[map[string]int32],
		"struct":   inAllPlaces[holder[string]],
		"message":  inAllPlaces[*holder[[]int32]],
		"time":     inAllPlaces[time.Time],
		"sql":      inAllPlaces[sql.NullInt64],
		"any":      inAllPlaces[any],
		"options":  compareWithWireType[numbers[box[int64]], numbers[int64], int64],
		"options2": compareWithWireType[numbers[box[int16]], numbers[int16], int16],
	} {
		t.Run(name, func(t *testing.T) { inEachFormat(t, test) })
	}
}

func inAllPlaces[C any](t *testing.T, f format) {
	compareWithWireType[everywhere[box[C]], everywhere[C], C](t, f)
	if reflect.TypeFor[C]().Kind() != reflect.Pointer { // a codec takes a root of that kind for the address of the value
		compareWithWireType[box[C], C, C](t, f)
	}
}

// compareWithWireType compares a type that has boxes, under a conversion, with a type that
// has their contents, under none. The two have the same layout.
func compareWithWireType[Boxed, Plain, C any](t *testing.T, f format) {
	converting, plain := f.with(unbox[C]()), f.with()
	values := enginetest.Values{Dynamic: enginetest.TypesOf("", int64(0), true), Custom: map[reflect.Type]func(enginetest.Rand) any{
		reflect.TypeFor[string]():           func(r enginetest.Rand) any { return enginetest.Pick(r, "", "a", "茶 <&>") },
		reflect.TypeFor[float32]():          func(r enginetest.Rand) any { return float32(r.IntN(5)) / 4 },
		reflect.TypeFor[*holder[[]int32]](): func(r enginetest.Rand) any { return &holder[[]int32]{make([]int32, r.IntN(3))} },
		reflect.TypeFor[time.Time]():        func(r enginetest.Rand) any { return enginetest.Pick(r, epoch, noon) },
	}}
	enginetest.Run(t, 20, func(r enginetest.Rand) error {
		v := values.New(reflect.TypeFor[Plain](), r.Uint64()).Interface().(*Plain)
		want, wantErr := plain.Marshal(v)
		got, err := converting.Marshal((*Boxed)(unsafe.Pointer(v)))
		if wantErr != nil && fmt.Sprint(err) == wantErr.Error() && strings.Contains(err.Error(), "a nil message") {
			return nil
		}
		if err != nil || wantErr != nil || !bytes.Equal(got, want) {
			return fmt.Errorf("wrote %q, %w; want %q, %w", got, err, want, wantErr)
		}
		if c, ok := converting.(*proto.Codec); ok && c.Size((*Boxed)(unsafe.Pointer(v))) != len(want) {
			return fmt.Errorf("Size is not %d", len(want))
		}
		for _, data := range [][]byte{want, enginetest.Damage(r, want, "\xc0", "\x00"), enginetest.Damage(r, want, "null")} {
			var boxed Boxed
			var bare Plain
			err, wantErr := converting.Unmarshal(data, &boxed), plain.Unmarshal(data, &bare)
			if (err == nil) != (wantErr == nil) {
				return fmt.Errorf("%q gave %w, want %w", data, err, wantErr)
			}
			// Damage may repeat a field, which replaces a converted value and merges with another.
			if err == nil && bytes.Equal(data, want) || f.name == "json" && !json.Valid(data) {
				if err := enginetest.Diff((*Plain)(unsafe.Pointer(&boxed)), &bare); err != nil {
					return fmt.Errorf("%q: %w", data, err)
				}
			}
		}
		return nil
	})
}
