package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// FuzzMigration makes a .proto file for some messages. Unless that announces a
// loss, they must go through Protobuf and come back with their meaning.
func FuzzMigration(f *testing.F) {
	for _, seed := range []string{
		`{"id":1,"tags":["a"],"at":"2020-01-02T03:04:05Z"}` + "\n" + `{"id":2.5,"tags":null}`,
		`{"a":[[1,null],[]],"m":{"1":{"x":true},"2":{}},"big":18446744073709551616}`,
		`{"m":1,"M":"x","a_b":[],"aB":{},"名字":null,"*/":[1,"x"],"message":{"message":{}}}`,
		"\xb2\x00\x82\x05\x00\x01\xb1\x00\x13\xb2\x00\x80\x01\x00", "[1,2]\n[]", "\"a\"\nnull\n3", `{"v":1,"kids":[{"v":2,"kids":[{"v":3}]}]}`,
	} {
		f.Add(seed)
	}
	file := filepath.Join(f.TempDir(), "m.proto")
	f.Fuzz(func(t *testing.T, text string) {
		messages := enginetest.Messages(text)
		if len(messages) == 0 {
			return
		}
		pipe := func(in string, args ...string) (stdout, stderr string) {
			var out, errs strings.Builder
			if code := Run(t.Context(), Env{Stdin: strings.NewReader(in), Stdout: &out, Stderr: &errs}, args); code != exitOK {
				t.Fatalf("%q on %q: exit %d: %s", args, messages, code, &errs)
			}
			return out.String(), errs.String()
		}
		in := strings.Join(messages, "\n")
		schema, notes := pipe(in, "schema", "--whole", "--to", "proto")
		if strings.Contains(notes, "Lost at") {
			return
		}
		if err := os.WriteFile(file, []byte(schema), 0o600); err != nil {
			t.Fatal(err)
		}
		wire, _ := pipe(in, "convert", "--whole", "--from", "json", "--to", "proto", "--proto", file)
		out, _ := pipe(wire, "convert", "--from", "proto", "--to", "json", "--proto", file)
		back := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
		if len(back) != len(messages) {
			t.Fatalf("%q came back as %q", messages, back)
		}
		for i, message := range messages {
			if changes, err := jsondiff.Compare([]byte(message), []byte(back[i])); err != nil || changes != nil {
				t.Fatalf("%s came back as %s (%v), with:\n%s", message, back[i], err, schema)
			}
		}
	})
}
