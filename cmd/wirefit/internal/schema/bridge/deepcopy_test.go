package bridge

import (
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

const copiedTypes = `package model

import "time"

type Name string

type T struct {
	Name  Name
	At    time.Time
	Kids  []*T
	Grid  [1][]struct{ S *string }
	ByKey map[Name]map[string][]byte
	Open  any
	None  []int
}
`

// copyDriver prints each path at which a copy shares memory with its original.
const copyDriver = `package main

import (
	"encoding/json"
	"fmt"
	"reflect"

	"x/model"
)

func main() {
	v := new(model.T)
	err := json.Unmarshal([]byte(` + "`" + `{"Name":"ann","At":"2026-01-02T03:04:05+08:00","Kids":[null,{"Name":"bob","Kids":[]}],
		"Grid":[[{"S":"text"}]],"ByKey":{"key":{"inner":"AAEC"}},"Open":{"list":["text",1,null,{}]}}` + "`" + `), v)
	if err != nil || !reflect.DeepEqual(Copy_T(v), v) || !reflect.DeepEqual(Copy_any(&v.Open), &v.Open) {
		fmt.Println("not equal", err)
	}
	shared("$", reflect.ValueOf(v), reflect.ValueOf(Copy_T(v)))
}

func shared(path string, a, b reflect.Value) {
	switch k := a.Kind(); {
	case !a.IsValid() || !a.CanInterface() || a.IsZero():
		return
	case k == reflect.Pointer || k == reflect.Map || (k == reflect.String || k == reflect.Slice) && a.Len() > 0:
		if a.UnsafePointer() == b.UnsafePointer() {
			fmt.Println(path)
		}
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		shared(path, a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			shared(path+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range a.Len() {
			shared(path+"[]", a.Index(i), b.Index(i))
		}
	case reflect.Map: // each has one key
		for _, key := range b.MapKeys() {
			shared(path+" key", a.MapKeys()[0], key)
			shared(path+".*", a.MapIndex(key), b.MapIndex(key))
		}
	}
}
`

func TestDeepCopiesShareNothing(t *testing.T) {
	pkg, err := gotype.Check(t.Context(), "x/model", map[string][]byte{"model.go": []byte(copiedTypes)})
	if err != nil {
		t.Fatal(err)
	}
	source, err := DeepCopies("main", map[string]*Type{"T": New(pkg.Scope().Lookup("T").Type(), pkg, "T")})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir = t.TempDir()
	err = os.CopyFS(cmd.Dir, fstest.MapFS{
		"go.mod": {Data: []byte("module x\ngo 1.26.0\n")}, "model/model.go": {Data: []byte(copiedTypes)},
		"main.go": {Data: []byte(copyDriver)}, "deep.go": {Data: source},
	})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v\n%s\n%s", err, out, source)
	}
}
