package build

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

func TestAddMsgpackTags(t *testing.T) {
	source := "package model\ntype T struct {\nA int `json:\"a,omitempty\"`\nB []struct{ C []int `json:\"-\"` } `json:\"b\"`\nD int\n}"
	got, err := addMsgpackTags("types.go", []byte(source))
	for _, want := range []string{
		"`json:\"a,omitempty\" msgpack:\"a,omitempty\" msg:\"a,omitempty\"`",
		`json:"b" msgpack:"b" msg:"b,allownil"`,
		`json:"-" msgpack:"-" msg:"-"`,
	} {
		if !strings.Contains(string(got), want) {
			t.Errorf("no %s in %s (%v)", want, got, err)
		}
	}
}

// The library must be measured with the modules that the command is built with, and the
// peers must stay out of the command's requirements.
func TestModuleFilesAgree(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join("../../..", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	replaced := map[string]string{}
	for _, m := range regexp.MustCompile(`(?m)^replace (\S+ \S+) => \S+ (v\S+)`).FindAllStringSubmatch(read("../../go.work"), -1) {
		replaced[m[1]] = m[2]
	}
	requirements := func(name string) map[string]string {
		versions := map[string]string{}
		for _, m := range regexp.MustCompile(`(?m)^\t(\S+) (v\S+)`).FindAllStringSubmatch(read(name), -1) {
			versions[m[1]] = cmp.Or(replaced[m[1]+" "+m[2]], m[2])
		}
		return versions
	}
	library, command, peers := requirements("../../go.mod"), requirements("go.mod"), requirements("harness/peers.mod")
	if got := slices.Sorted(maps.Keys(library)); !slices.Equal(got, []string{"golang.org/x/sys", "google.golang.org/protobuf"}) {
		t.Errorf("the library requires %q", got)
	}
	for path := range library {
		if command[path] == "" || command[path] != peers[path] {
			t.Errorf("%s is %q in the command's go.mod and %q in peers.mod", path, command[path], peers[path])
		}
	}
	for path := range command {
		// protobuf-go is a peer, but wirefit/proto is also built on it.
		if library[path] == "" && slices.ContainsFunc(codecs.All(), func(c codecs.Codec) bool { return strings.HasPrefix(c.Package, path) }) {
			t.Errorf("the command requires %s", path)
		}
	}
}

func TestWithTagKeepsTheUsers(t *testing.T) {
	for goflags, want := range map[string]string{"": "-tags=purego", "-tags=a -race --tags=b,c": "-tags=b,c,purego"} {
		if got := withTag(goflags, "purego"); got != want {
			t.Errorf("%q gave %s, want %s", goflags, got, want)
		}
	}
}
