package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/wirefit/wirefit/zootest/zoo"
	arrays "github.com/wirefit/wirefit/zootest/zooArrays/generated"
	methods "github.com/wirefit/wirefit/zootest/zooMethods/generated"
	scalars "github.com/wirefit/wirefit/zootest/zooScalars/generated"
	shapes "github.com/wirefit/wirefit/zootest/zooShapes/generated"
	standard "github.com/wirefit/wirefit/zootest/zooStandard/generated"
	tags "github.com/wirefit/wirefit/zootest/zooTags/generated"
)

// edges tries the values that JSON cannot give.
func edges() {
	refused := func(err error, want string) {
		if err == nil || !strings.Contains(err.Error(), want) {
			fmt.Printf("got the error %v, want %s\n", err, want)
		}
	}
	_, err := shapes.To(&zoo.Shapes{Kids: []*zoo.Shapes{nil}})
	refused(err, "Shapes.Kids: a nil message")
	_, err = tags.To(&zoo.Tags{Text: new(""), Count: new(int8(1))})
	refused(err, "Tags.Count: another member")
	_, err = standard.To(&zoo.Standard{At: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)})
	refused(err, "Standard.At: ")
	_, err = standard.To(&zoo.Standard{Open: struct{}{}})
	refused(err, "it holds struct {}")
	_, err = methods.To(&zoo.Methods{Colors: []zoo.Color{0}})
	refused(err, "Methods.Colors: no color")
	refused(scalars.From(&scalars.Target{I8: 128}, new(zoo.Scalars)), "Scalars.I8: 128 is out of range")
	refused(scalars.From(&scalars.Target{Sum: []byte{1}}, new(zoo.Scalars)), "Scalars.Sum: 1 elements for an array of 3")
	short, _ := arrays.To(new(zoo.Arrays))
	short.Items = short.Items[:1]
	refused(arrays.From(short, new(zoo.Arrays)), "Arrays.Items: 1 elements")

	open, _ := standard.To(&zoo.Standard{Opens: []any{int8(-1), uint(2), float32(0.5), json.Number("1e9"), []byte{1}, []any(nil)}})
	back := zoo.Standard{For: time.Hour}
	err = standard.From(open, &back)
	if want := (zoo.Standard{Opens: []any{int64(-1), uint64(2), 0.5, json.Number("1e9"), []byte{1}, []any(nil)}}); err != nil || !reflect.DeepEqual(back, want) {
		fmt.Printf("open values came back as %#v, %v\n", back, err)
	}

	unknown := []byte{0xf8, 0x01, 0x05}
	message, _ := tags.To(&zoo.Tags{Rest: unknown})
	var kept zoo.Tags
	if err := tags.From(message, &kept); err != nil || !bytes.Equal(kept.Rest, unknown) {
		fmt.Printf("unknown fields came back as %x, %v\n", kept.Rest, err)
	}
}
