//go:build interop

package protoc

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/convert"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/generate"
)

const all = `{
	"id": "61626364-6566-6768-696a-6b6c6d6e6f70", "created": "1970-01-01T00:01:00.5Z",
	"status": "paid", "history": ["new", "paid"], "level": -1, "cents": 5000000000,
	"total": "12.34", "discount": "0.5", "parent": "41424344-4546-4748-494a-4b4c4d4e4f50",
	"shares": {"00000000-0000-0000-0000-000000000001": "0.25"}, "coupon": {"String": "", "Valid": true},
	"host": "192.0.2.1", "huge": 123456789012345678901234567890, "wait": 1500000000, "count": 0,
	"blob": "aGk=", "raw": [1], "number": 1.50, "meta": {"a": [true, null]}, "grid": [[0.5], [], null], "maybe": ["", null],
	"tree": {"a": {"b": null}}, "page": {"items": [{"x": 1.5}], "next": {"items": [{"x": 2}]}}, "unnamed": {"On": true},
	"tagged": {"delta": -3, "hash": 18446744073709551615, "voucher": 0, "loose": [1, 2], "gaps": [null, {"x": 1}]},
	"generated": {"value": "g"}, "gogo": {"name": "m"}
}`

const allDecoded = `
	id: "abcdefghijklmnop" created { seconds: 60 nanos: 500000000 }
	status: STATUS_PAID history: STATUS_NEW history: STATUS_PAID level: LEVEL_LOW cents: 5000000000
	total: "12.34" discount: "0.5" parent: "41424344-4546-4748-494a-4b4c4d4e4f50"
	shares { key: "00000000-0000-0000-0000-000000000001" value: "0.25" } coupon: ""
	host: "192.0.2.1" huge: "123456789012345678901234567890" wait { seconds: 1 nanos: 500000000 } count: 0
	blob: "hi" raw: "[1]" number { number_value: "1.50" }
	meta { key: "a" value { list_value { values { bool_value: true } values { } } } }
	grid { values: 0.5 } grid { } grid { null: true } maybe { value: "" } maybe { }
	tree { key: "a" value { values { key: "b" value { null: true } } } }
	page { items { x: 1.5 } next { items { x: 2 } } } unnamed { on: true }
	tagged { hash: 18446744073709551615 voucher: 0 loose: 1 loose: 2 gaps { } gaps { value { x: 1 } } delta: -3 }
	generated { value: "g" } gogo { name: "m" }`

// TestProtocDecodesRealTypes has protoc read, by the schema that the command prints, what the
// library writes for a real type. The type must then read what protoc writes.
func TestProtocDecodesRealTypes(t *testing.T) {
	const module = "../realtypes"
	protoc, err := filepath.Abs(maven)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(module)
	for _, test := range []struct{ goType, message, json, decoded string }{
		{"./kinds.All", "All", all, allDecoded},
		{"./kinds.Page[uuid.UUID]", "PageUUID", `{"items":["61626364-6566-6768-696a-6b6c6d6e6f70"]}`, `items: "abcdefghijklmnop"`},
		{
			"github.com/gogo/protobuf/types.Api", "Api", `{"name":"a","source_context":{"file_name":"f"},"syntax":1}`,
			`name: "a" source_context { file_name: "f" } syntax: SYNTAX_PROTO3`,
		},
	} {
		t.Run(test.message, func(t *testing.T) {
			t.Parallel()
			result, err := generate.Write(t.Context(), &generate.Request{GoType: test.goType, Package: "kinds"})
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "schema.proto"), result.Text, 0o600); err != nil {
				t.Fatal(err)
			}
			run := func(mode string, input []byte) []byte {
				cmd := exec.CommandContext(t.Context(), filepath.Join(protoc, "protoc.exe"), "-I", dir, "-I", protoc, mode+"=kinds."+test.message, "schema.proto")
				cmd.Stdin = bytes.NewReader(input)
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("protoc %s: %v\n%s\n%s", mode, err, out, result.Text)
				}
				return out
			}
			decoded := run("--decode", through(t, test.goType, records.JSON, records.Proto, []byte(test.json)))
			if got, want := strings.Join(strings.Fields(string(decoded)), " "), strings.Join(strings.Fields(test.decoded), " "); got != want {
				t.Errorf("protoc reads\n%s\nwant\n%s", got, want)
			}
			back := through(t, test.goType, records.Proto, records.JSON, run("--encode", []byte(test.decoded)))
			if changes, err := jsondiff.Compare([]byte(test.json), back); err != nil || changes != nil {
				t.Errorf("from protoc's bytes: %+v, %v", changes, err)
			}
		})
	}
}

// through converts one message by a Go type, and accepts no loss.
func through(t *testing.T, goType string, from, to records.Format, message []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := convert.Run(t.Context(), convert.Options{
		Inputs: []string{"-"}, Output: "-", GoType: goType, From: from, To: to, FromFraming: records.Single, ToFraming: records.Single,
		Stdin: bytes.NewReader(message), Stdout: &out, Notice: func(string) {},
	}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
