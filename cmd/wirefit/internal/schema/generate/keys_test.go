package generate

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
	"unicode"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func TestKeysStayText(t *testing.T) {
	keys := read(t, "testdata/keys.ndjson")
	forms := infer.Options{StructPaths: []string{"$.odd", "$.brackets"}}
	want(t, write(t, Request{Samples: piped(keys), Package: "acme.google"}), "map<string, Value2> odd", ".google.protobuf.Timestamp", kept)

	inProto := write(t, Request{Samples: piped(keys), Inference: forms})
	want(t, inProto, `[json_name = ""]`, `[json_name = "line\nwirefit:omit"];`, `[json_name = "\u001b[31m"]`, `Lost at $.brackets["[a.b]"]`, "!Lost at $.odd")
	inGo := write(t, Request{Samples: piped(keys), Inference: forms, ToGo: true})
	want(t, inGo, `json:"-" msgpack:"-" protobuf:"1"`, `Lost at $.odd["\""]: no Go tag can spell this key`)
	if _, err := parser.ParseFile(token.NewFileSet(), "", inGo.Text, 0); err != nil {
		t.Error(err)
	}
	if text := string(inProto.Text) + string(inGo.Text); strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }) {
		t.Errorf("a control character in %q", text)
	}
}

// generatedKeys returns what protoc-gen-go makes of the unusual keys, which must compile.
func generatedKeys(t *testing.T) []byte {
	text := write(t, Request{Samples: piped(read(t, "testdata/keys.ndjson"))}).Text
	files, err := protofile.CompileText(map[string]string{"keys.proto": string(text)})
	if err != nil {
		t.Fatal(err)
	}
	output, err := files.Go("Mkeys.proto=m/keys", "paths=source_relative")
	if err != nil {
		t.Fatal(err)
	}
	return []byte(output["keys.pb.go"])
}
