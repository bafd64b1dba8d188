package protosource

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const (
	orderFile = `syntax = "proto3"; package shop.v1; import "money/v1/money.proto"; message Order { money.v1.Money total = 1; }`
	moneyFile = `syntax = "proto3"; package money.v1; message Money { int64 cents = 1; }`
)

// summary lists the paths of the source's own files, and after a bar those of their imports.
func summary(t *testing.T, from Source) string {
	t.Helper()
	tree, err := from.Compile(t.Context())
	if err != nil {
		return filepath.ToSlash(err.Error())
	}
	var paths []string
	for _, file := range tree.Files.WithImports() {
		paths = append(paths, filepath.ToSlash(tree.Locate(file.Path())))
	}
	return strings.TrimSpace(strings.Join(slices.Insert(paths, len(tree.Files), "|"), " "))
}

func TestWhichFilesAreRead(t *testing.T) {
	type texts = map[string]string
	for name, c := range map[string]struct {
		files texts
		from  Source
		want  string
	}{
		"any ending": {texts{"a.txt": moneyFile}, Source{Path: "a.txt"}, "a.txt |"},
		"a copy of a well-known file, by name": {
			texts{"google/protobuf/empty.proto": "package google.protobuf; message Empty {}"}, Source{Path: "google/protobuf/empty.proto"}, "google/protobuf/empty.proto |",
		},
		"and in a folder": {texts{"a.proto": moneyFile, "lib/google/protobuf/empty.proto": "old"}, Source{Path: "."}, "a.proto |"},
		"root from the package": {
			texts{"api/shop/v1/o.proto": orderFile, "api/money/v1/money.proto": moneyFile},
			Source{Path: "api/shop/v1/o.proto"},
			"api/shop/v1/o.proto | api/money/v1/money.proto",
		},
		"the first import path wins": {
			texts{"o.proto": orderFile, "money/v1/money.proto": "wrong", "a/money/v1/money.proto": moneyFile, "b/money/v1/money.proto": "wrong"},
			Source{Path: "o.proto", ImportPaths: []string{"a", "b"}},
			"o.proto | a/money/v1/money.proto",
		},
		"an import path before the end of a path": {
			texts{"t/o.proto": orderFile, "t/old/money/v1/money.proto": `syntax = "proto3"; package old;`, "dep/money/v1/money.proto": moneyFile},
			Source{Path: "t", ImportPaths: []string{"dep"}},
			"t/o.proto t/old/money/v1/money.proto | dep/money/v1/money.proto",
		},
		"two paths with that end": {
			texts{"t/o.proto": orderFile, "t/a/money/v1/money.proto": `package a;`, "t/b/money/v1/money.proto": `package b;`},
			Source{Path: "t"},
			`t/o.proto: the import "money/v1/money.proto" may be any of`,
		},
		"buf's modules and excludes": {
			texts{
				"t/buf.yaml":  "version: v2\nmodules:\n- path: a\n  excludes: [a/draft]\n- path: b\n",
				"t/a/o.proto": orderFile, "t/a/draft/o.proto": orderFile, "t/b/money/v1/money.proto": moneyFile, "t/c/o.proto": orderFile,
			},
			Source{Path: "t"},
			"t/a/o.proto t/b/money/v1/money.proto |",
		},
		"a file in a workspace of version 1": {
			texts{"t/buf.work.yaml": "version: v1\ndirectories: [a, b]", "t/a/buf.yaml": "version: v1", "t/a/o.proto": orderFile, "t/b/money/v1/money.proto": moneyFile},
			Source{Path: "t/a/o.proto"},
			"t/a/o.proto | t/b/money/v1/money.proto",
		},
		"excludes of version 1": {
			texts{"buf.yaml": "version: v1\nbuild: {excludes: [old]}", "m.proto": moneyFile, "old/m.proto": moneyFile}, Source{Path: "."}, "m.proto |",
		},
		"an excluded folder by name": {
			texts{"buf.yaml": "version: v1\nbuild: {excludes: [old]}", "m.proto": moneyFile, "old/m.proto": moneyFile}, Source{Path: "old"}, "old/m.proto |",
		},
		"a module of a registry": {
			texts{"buf.yaml": "version: v2\ndeps: [example.com/acme/money]", "o.proto": orderFile}, Source{Path: "."}, "the deps of buf.yaml are not downloaded",
		},
		"a bad buf.yaml": {texts{"buf.yaml": "version: v2\nmodules: 7", "m.proto": moneyFile}, Source{Path: "."}, "buf.yaml: yaml: "},
		"each version has its own import": {
			texts{"new/o.proto": orderFile, "new/lib/money/v1/money.proto": moneyFile, "old/o.proto": orderFile, "old/lib/money/v1/money.proto": moneyFile},
			Source{Path: "new/o.proto", Beside: "old/o.proto", ImportPaths: []string{"old/lib", "new/lib"}},
			"new/o.proto | new/lib/money/v1/money.proto",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(folder(t, c.files))
			if got := summary(t, c.from); got != c.want && (strings.Contains(c.want, "|") || !strings.Contains(got, c.want)) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestDescriptorSets(t *testing.T) {
	compiled, err := protofile.CompileText(map[string]string{"o.proto": orderFile, "money/v1/money.proto": moneyFile})
	if err != nil {
		t.Fatal(err)
	}
	set := compiled.Set()
	encoded := func(data []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	whole := encoded(proto.Marshal(set))
	t.Chdir(folder(t, map[string]string{
		"whole": whole, "twice": whole + whole, "cut": whole[:len(whole)-3], "set.json": encoded(protojson.Marshal(set)), "data.json": `{"id": 1}`,
		"alone":                    encoded(proto.Marshal(&descriptorpb.FileDescriptorSet{File: set.GetFile()[1:]})),
		"lib/money/v1/money.proto": moneyFile, "blank.proto": "\n\n\n" + moneyFile,
	}))
	for _, c := range []struct{ path, imports, want string }{
		{"whole", "", "shop.v1.Order"},
		{"twice", "", "shop.v1.Order"},
		{"set.json", "", "shop.v1.Order"},
		{"alone", "lib", "shop.v1.Order"},
		{"alone", "", `alone lacks the import "money/v1/money.proto"; make it with protoc --include_imports`},
		{"cut", "", "nor a whole descriptor set"},
		{"data.json", "", "it lists no file"},
		{"blank.proto", "", "money.v1.Money"},
		{"lib", "", "money.v1.Money"},
	} {
		s, err := Open(c.path, "", strings.Fields(c.imports))
		got := fmt.Sprint(err)
		if err == nil {
			got = string(s.Message.FullName())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestUndecidedNeedsOneMainFile(t *testing.T) {
	const several = orderFile + "message Refund {}"
	dir := folder(t, map[string]string{
		"one/money/v1/money.proto": moneyFile, "one/shop/o.proto": several, "two/a.proto": "message A {}", "two/b.proto": "message B {}",
	})
	if s, err := (Source{Path: filepath.Join(dir, "one")}).OpenUndecided(t.Context(), ""); err != nil || s.Undecided == nil || s.Message.Name() != "Order" {
		t.Errorf("got %+v, %v", s, err)
	}
	if _, err := (Source{Path: filepath.Join(dir, "two")}).OpenUndecided(t.Context(), ""); !strings.Contains(fmt.Sprint(err), "--message") {
		t.Errorf("got %v", err)
	}
}

func TestBufImageInJSON(t *testing.T) {
	const image = `{"file": [
		{"name": "options.proto", "dependency": ["google/protobuf/descriptor.proto"], "bufExtension": {"isImport": true},
		 "extension": [{"name": "tier", "number": 5000, "type": "TYPE_INT32", "extendee": ".google.protobuf.FileOptions"}]},
		{"name": "a.proto", "dependency": ["options.proto"], "options": {"[tier]": 7}}]}`
	tree, err := Source{Path: "-", Stdin: strings.NewReader(image)}.Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if options, err := proto.Marshal(tree.Files[0].Options()); len(tree.Files) != 1 || fmt.Sprintf("%x", options) != "c0b80207" {
		t.Errorf("%d files of its own, the first with the options %x (%v)", len(tree.Files), options, err)
	}
}

func TestWhatIsLeftOutIsListed(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"new/buf.yaml": "version: v1\nbuild: {excludes: [draft]}", "new/o.proto": orderFile, "new/draft/o.proto": orderFile, "old/money/v1/money.proto": moneyFile,
	}))
	if err := os.Symlink(filepath.Join("..", "old"), filepath.Join("new", "link")); err != nil {
		t.Skip(err)
	}
	tree, err := Source{Path: "new", Beside: "old", ImportPaths: []string{"old"}}.Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := filepath.ToSlash(fmt.Sprint(tree.Excluded, tree.Links, tree.Borrowed)); got != "[new/draft/o.proto] [new/link] [old/money/v1/money.proto]" {
		t.Errorf("got %s", got)
	}
}
