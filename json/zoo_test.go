package json_test

import (
	"database/sql"
	"encoding"
	std "encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// Named types without methods.
type (
	NamedBool     bool
	NamedInt      int32
	NamedByte     byte
	NamedFloat    float32
	NamedString   string
	NamedBytes    []byte
	NamedMap      map[string]any
	NamedAny      any
	NamedNumber   std.Number
	NamedPointer  *int
	MethodPointer *PointerJSON
)

// Recursive types.
type (
	Tree struct {
		Name  string `json:"name"`
		Kids  []Tree `json:"kids,omitempty"`
		Next  *Tree
		Index map[string]*Tree `json:",omitzero"`
	}
	Nest     []Nest
	NestMap  map[string]NestMap
	SelfHeir struct {
		*SelfHeir
		A int
	}
)

// Structs to embed, whose names clash.
type (
	Left struct {
		A, B int
		Key  string
	}
	Right struct {
		A    string
		Size int `json:"B"`
		Name string
	}
	ViaOne struct{ Left }
	ViaTwo struct{ *Left }
	hidden struct {
		ID   int
		Name []string `json:",omitempty"`
	}
	hiddenInt   int //nolint:unused // Reached by reflection.
	hiddenText  struct{ ValueText }
	hiddenText2 struct{ ValueText }
)

// Structs that embed.
type (
	Conflict struct {
		Left
		*Right
	}
	Shadow struct {
		Conflict
		Key bool
	}
	Diamond struct {
		ViaOne
		ViaTwo
		ID int
	}
	EmbedsHidden struct {
		hidden
		hiddenInt //nolint:unused // Reached by reflection.
		A         int
	}
	EmbedsHiddenPointer struct {
		A int
		*hidden
		B int
	}
	EmbedsTagged struct {
		hidden `json:"A"`
		*Left  `json:"B,omitempty"`
		*Right `json:",omitempty"`
	}
	EmbedsTaggedHiddenPointer struct {
		*hidden `json:"A"`
	}
	// The two sets of methods cancel out, so the fields are encoded one by one.
	EmbedsTaggedHiddenMethods struct {
		hiddenText  `json:"A"`
		hiddenText2 `json:"B"`
	}
	EmbedsNonStructs struct {
		NamedInt
		*NamedString
		NamedMap
		NamedAny
	}
	PromotesValue struct {
		ValueJSON
		A int
	}
	PromotesPointer struct {
		A int
		PointerJSON
	}
	PromotesNeither struct {
		ValueJSON
		PointerJSON
	}
	PromotesTime struct{ time.Time }
)

// Record is an everyday struct.
type Record struct {
	ID    int64             `json:"id"`
	Name  string            `json:"name,omitempty"`
	Price float64           `json:"price"`
	Count *uint8            `json:"count,string"`
	Tags  []string          `json:"tags"`
	Attrs map[string]string `json:"attrs"`
	When  time.Time         `json:"when,omitzero"`
	Blob  []byte            `json:"blob"`
	Extra any               `json:"extra"`
	Raw   std.RawMessage    `json:"raw"`
	Sub   *Record           `json:"sub"`
}

var anyType = reflect.TypeFor[any]()

// everyday are the types, beyond scalars, that most programs use.
var everyday = append(enginetest.TypesOf(
	[]byte{}, []string{}, []int{}, []float64{}, []any{}, map[string]any{}, map[string]string{}, map[string]int{},
	time.Time{}, std.Number(""), std.RawMessage{}, sql.NullString{}, Record{}, Tree{}, struct{}{},
	NamedBool(false), NamedInt(0), NamedFloat(0), NamedString(""), NamedBytes{}, NamedMap{},
	ValueJSON{}, PointerJSON{}, ValueText{}, PointerText(0), ValueZero(0), PointerZero{},
), anyType, anyType)

// exotic are the other types that can be encoded, at least for some values.
var exotic = slices.Concat(v2Types, enginetest.TypesOf(
	[3]byte{}, []NamedByte{}, time.Duration(0), NamedNumber(""), NamedPointer(nil), MethodPointer(nil),
	Nest{}, NestMap{}, SelfHeir{}, Conflict{}, Shadow{}, Diamond{}, EmbedsHidden{}, EmbedsHiddenPointer{},
	EmbedsTagged{}, EmbedsTaggedHiddenPointer{}, EmbedsTaggedHiddenMethods{}, EmbedsNonStructs{},
	PromotesValue{}, PromotesPointer{}, PromotesNeither{}, PromotesTime{},
	struct{ PointerJSON }{}, struct{ ValueText }{},
	Both(""), Appender(0), OnlyAppender{}, Verbatim(""), FailingJSON(0), FailingText(0),
	MapJSON{}, BoxJSON{}, SliceText{}, netip.Addr{}, big.Int{},
), []reflect.Type{
	reflect.TypeFor[NamedAny](),
	reflect.TypeFor[fmt.Stringer](),
	reflect.TypeFor[std.Marshaler](),
	reflect.TypeFor[std.Unmarshaler](),
	reflect.TypeFor[encoding.TextMarshaler](),
	reflect.TypeFor[encoding.TextUnmarshaler](),
	reflect.TypeFor[interface{ IsZero() bool }](),
})

var unsupported = enginetest.TypesOf(
	(chan int)(nil), (func())(nil), complex64(0), complex128(0), unsafe.Pointer(nil), map[[1]int]int{}, map[bool]int{},
)

// zoo is every type above.
var zoo = slices.Concat(enginetest.Scalars, everyday, exotic, unsupported)

// keyTypes are the map keys that encode without fail and in a fixed order.
var keyTypes = enginetest.TypesOf(
	NamedString(""), NamedInt(0), 0, int8(0), int16(0), int32(0), int64(0),
	uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), StructKey{}, IntKey(0), StringKey(""),
)

// tagNames clash with each other and with field names, exactly or when folded.
var tagNames = []string{
	"a", "A", "B", "id", "name", "key", "size", "user_id", "user-id", "created_at", "seven_7", "fifteen_letters", "名字",
}

// oddTagNames need escapes, fold to ASCII, or are not valid names.
var oddTagNames = []string{
	"-", " ", "a b", "a.b", "a/b~", "<a&b>", "$%!?", "0", "\u212aey", "\u017fize", "ǅ", "😀", "\u2028",
	`a"b`, `a\b`, "'a'", "'a,b'", "a\tb", "\xff",
}

var (
	tagOptions    = []string{",omitempty", ",omitzero", ",string", ",omitempty,omitzero", ",string,omitempty"}
	oddTagOptions = slices.Concat(v2TagOptions, []string{
		",", ",unheard", ", omitempty", ",omitEmpty", ",omitempty,omitempty", ",string ", ",,omitzero",
	})
)

func jsonTag(text string) reflect.StructTag { return reflect.StructTag(fmt.Sprintf("json:%q", text)) }

// randomType returns a type that is usually made of everyday parts alone.
func randomType(r enginetest.Rand) reflect.Type {
	odd := enginetest.Pick(r, 0, 0, 15)
	types := enginetest.Types{
		Leaf: func(r enginetest.Rand) reflect.Type {
			switch {
			case r.Chance(odd / 10):
				return enginetest.Pick(r, unsupported...)
			case r.Chance(2 * odd):
				return enginetest.Pick(r, exotic...)
			case r.Chance(35):
				return enginetest.Pick(r, everyday...)
			case r.Chance(25):
				return reflect.TypeFor[string]()
			}
			return enginetest.Pick(r, enginetest.Scalars...)
		},
		Key: func(r enginetest.Rand) reflect.Type {
			if r.Chance(60) {
				return reflect.TypeFor[string]()
			}
			return enginetest.Pick(r, keyTypes...)
		},
		Tag: func(r enginetest.Rand) reflect.StructTag {
			return jsonTag(tagPart(r, odd, tagNames, oddTagNames) + tagPart(r, odd, tagOptions, oddTagOptions))
		},
	}
	if r.Chance(70) {
		return types.Struct(r, 1+r.IntN(3))
	}
	return types.Random(r, 3)
}

func tagPart(r enginetest.Rand, oddPercent int, usual, odd []string) string {
	switch {
	case r.Chance(oddPercent):
		return enginetest.Pick(r, odd...)
	case r.Chance(35):
		return enginetest.Pick(r, usual...)
	}
	return ""
}

var values = enginetest.Values{
	Dynamic: enginetest.TypesOf(
		false, "", 0.0, 0, uint8(0), float32(0), std.Number(""), []any{}, map[string]any{}, []int{}, time.Second,
		new(0), new(""), new(any), new(new(0)), new([]int{}), new(map[string]int{}), Left{}, &Left{}, [1]*int{},
		ValueJSON{}, &ValueJSON{}, PointerJSON{}, &PointerJSON{}, ValueText{}, &ValueText{}, new(PointerText),
		BoxJSON{}, MapJSON{}, ValueZero(0), &PointerZero{}, time.Time{}, &time.Time{},
	),
	Custom: map[reflect.Type]func(enginetest.Rand) any{
		reflect.TypeFor[std.RawMessage](): func(r enginetest.Rand) any { return std.RawMessage(mostlyJSON(r)) },
		reflect.TypeFor[Verbatim]():       func(r enginetest.Rand) any { return Verbatim(mostlyJSON(r)) },
		reflect.TypeFor[big.Int]():        func(r enginetest.Rand) any { return *big.NewInt(int64(r.Bits())) },
		reflect.TypeFor[netip.Addr]():     func(r enginetest.Rand) any { return netip.AddrFrom4([4]byte{192, 0, 2, byte(r.Bits())}) },
		reflect.TypeFor[std.Number](): func(r enginetest.Rand) any {
			if r.Chance(3) {
				return std.Number(enginetest.Pick(r, badNumbers...))
			}
			return std.Number(randomNumber(r))
		},
	},
}

// placements returns t in each position that changes how it is treated.
func placements(t reflect.Type) []reflect.Type {
	p := reflect.PointerTo(t)
	types := []reflect.Type{
		t, p, reflect.PointerTo(p), reflect.SliceOf(t), reflect.ArrayOf(2, t),
		reflect.MapOf(reflect.TypeFor[string](), t), reflect.MapOf(reflect.TypeFor[string](), p),
		structOf(reflect.PointerTo(p), ",string"),
	}
	for _, option := range slices.Concat([]string{"", ",omitempty", ",omitzero", ",string"}, v2TagOptions) {
		types = append(types, structOf(t, option), structOf(p, option))
	}
	return types
}

// structOf returns a struct whose field A has the given type and tag. Its field
// B shows whether decoding goes on after an error in A.
func structOf(t reflect.Type, tag string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{
		{Name: "A", Type: t, Tag: jsonTag(tag)},
		{Name: "B", Type: reflect.TypeFor[int]()},
	})
}
