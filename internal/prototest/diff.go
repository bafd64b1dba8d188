package prototest

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"sync"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// Canonical returns protobuf-go's bytes for m. They tell apart what [pb.Equal]
// does not: 0 and -0, and the order of unknown fields.
func Canonical(m pb.Message) []byte {
	data, err := pb.MarshalOptions{Deterministic: true, AllowPartial: true}.Marshal(m)
	if err != nil {
		return append(data, err.Error()...)
	}
	return data
}

// Diff returns an error if two messages differ in their bytes, under reflection, or in
// what their generated methods return. An opaque message can look different in each.
func Diff(got, want pb.Message) error {
	if a, b := Canonical(got), Canonical(want); !bytes.Equal(a, b) {
		return fmt.Errorf("messages differ\n  got: %s\n want: %s\n  got: %.400x\n want: %.400x", Clip(got), Clip(want), a, b)
	}
	if !pb.Equal(got, want) {
		return fmt.Errorf("messages differ under reflection\n  got: %s\n want: %s", Clip(got), Clip(want))
	}
	return gettersDiff(got.ProtoReflect(), want.ProtoReflect())
}

// Clip prints the start of a value, in ASCII.
func Clip(v any) string { return fmt.Sprintf("%+.900q", fmt.Sprintf("%+v", v)) }

// gettersDiff takes two messages that are equal under reflection.
func gettersDiff(got, want protoreflect.Message) error {
	if kind := api(got); kind == "hybrid" || kind == "opaque" {
		a, b := reflect.ValueOf(got.Interface()), reflect.ValueOf(want.Interface())
		for _, getter := range gettersOf(a.Type()) {
			if err := enginetest.Diff(resultOf(getter, a), resultOf(getter, b)); err != nil {
				return fmt.Errorf("%v.%s: %w", a.Type(), getter.Name, err)
			}
		}
	}
	for field, v := range want.Range {
		ours := messagesIn(field, got.Get(field))
		for i, inner := range messagesIn(field, v) {
			if err := gettersDiff(ours[i], inner); err != nil {
				return err
			}
		}
	}
	return nil
}

var getters sync.Map // by type

func gettersOf(t reflect.Type) []reflect.Method {
	if known, ok := getters.Load(t); ok {
		return known.([]reflect.Method)
	}
	var list []reflect.Method
	for method := range t.Methods() {
		if strings.HasPrefix(method.Name, "Get") || strings.HasPrefix(method.Name, "Has") || strings.HasPrefix(method.Name, "Which") {
			list = append(list, method)
		}
	}
	getters.Store(t, list)
	return list
}

// resultOf calls a getter. Of a message or a collection, whose contents are compared
// elsewhere, it returns only whether it is there, or its length.
func resultOf(getter reflect.Method, m reflect.Value) any {
	switch v := getter.Func.Call([]reflect.Value{m})[0]; v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return v.IsNil()
	case reflect.Slice, reflect.Map:
		return v.Len()
	default:
		return v.Interface()
	}
}
