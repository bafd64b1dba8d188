package msgpack_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/msgpack"
)

// wideStruct returns a struct of a first field and then n optional ones, some with long keys.
func wideStruct(first any, n int) reflect.Value {
	fields := []reflect.StructField{{Name: "First", Type: reflect.TypeOf(first)}}
	for i := range n {
		fields = append(fields, reflect.StructField{
			Name: fmt.Sprint("F", i), Type: reflect.TypeOf([]any{int64(0), int32(0), uint8(0)}[i%3]),
			Tag: reflect.StructTag(fmt.Sprintf(`msgpack:"%s%d,omitempty"`, strings.Repeat("k", i*7%80), i)),
		})
	}
	v := reflect.New(reflect.StructOf(fields)).Elem()
	v.Field(0).Set(reflect.ValueOf(first))
	return v
}

func TestWideStructsCountTheirFields(t *testing.T) {
	for _, n := range []int{14, 15, 16, 300} {
		v := wideStruct(strings.Repeat("payload", 200), n)
		for count := 1; count <= n+1; count++ {
			if f := v.Field(count - 1); count > 1 {
				f.Set(reflect.ValueOf(1).Convert(f.Type()))
			}
			header := []byte{0xde, byte(count >> 8), byte(count)}
			if count < 16 {
				header = []byte{0x80 + byte(count)}
			}
			data, err := msgpack.Marshal(v.Interface())
			if err != nil || !strings.HasPrefix(string(data), string(header)+"\xa5First") {
				t.Fatalf("%d of %d fields start with %.8x: %v", count, n+1, data, err)
			}
			back := reflect.New(v.Type())
			if err := msgpack.Unmarshal(data, back.Interface()); err != nil || !back.Elem().Equal(v) {
				t.Fatalf("%d of %d fields do not come back: %v", count, n+1, err)
			}
		}
	}
}

type mutator struct{ other *int64 }

func (m mutator) MarshalBinary() ([]byte, error) {
	*m.other = 1
	return nil, nil
}

func TestWideStructThatChanges(t *testing.T) {
	v := wideStruct(mutator{}, 20)
	v.Field(0).Set(reflect.ValueOf(mutator{v.Field(1).Addr().Interface().(*int64)}))
	if data, err := msgpack.Marshal(v.Addr().Interface()); err == nil || !strings.Contains(err.Error(), "while it was being encoded") {
		t.Errorf("got %x, %v", data, err)
	}
}
