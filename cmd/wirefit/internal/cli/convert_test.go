package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const toMsgpack = "convert --from json --to msgpack "

// convertFolder makes a folder of the given files the current one.
func convertFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func contentOf(name string) string {
	content, _ := os.ReadFile(name)
	return string(content)
}

func checkNoTemporaryFile(t *testing.T) {
	t.Helper()
	if left, _ := filepath.Glob(".*"); left != nil {
		t.Errorf("left behind: %q", left)
	}
}

func TestConvertFailures(t *testing.T) {
	const schema = `syntax = "proto3"; message M { string a = 1; }`
	files := map[string]string{"m.proto": schema, "old": "old", "in/a.json": "{}"}
	convertFolder(t, files)
	for _, test := range []struct {
		args, stdin string
		code        int
		want        string
	}{
		{"convert --to json", "", exitUsage, "give --from and --to"},
		{"convert a.bin -o a.json", "", exitUsage, "give --from and --to"},
		{"convert a.json b.msgpack -o c.json", "", exitUsage, "give --from and --to"},
		{"convert in/a.json -o a.binpb.gz", "", exitUsage, "proto needs a schema"},
		{"convert --from yaml --to json", "", exitUsage, `--from: unknown format "yaml"; the formats are json, proto, msgpack`},
		{"convert --from json --to proto", "", exitUsage, "needs a schema"},
		{"convert --from json --to proto --proto m.proto --framing lines", "", exitUsage, "the framings are single, delimited, grpc"},
		{"convert --from json --to json --framing grpc", "", exitUsage, "--framing is for proto and msgpack"},
		{toMsgpack + "--from-framing grpc", "", exitUsage, "--from-framing needs"},
		{"convert --from msgpack --to json --to-framing grpc", "", exitUsage, "--to-framing needs"},
		{"convert --from msgpack --to proto --proto m.proto --protojson", "", exitUsage, "between json and proto"},
		{"convert --from json --to proto --proto m.proto -o m.proto", "{}", exitUsage, "would overwrite the schema"},
		{"convert --from msgpack --to json in", "", exitUsage, "has no MessagePack file"},
		{toMsgpack + "--proto m.proto", "", exitUsage, "take no schema"},
		{toMsgpack + "--array", "", exitUsage, "--array needs --to json"},
		{toMsgpack + "-o --lossy", "", exitUsage, "want the name of a file"},
		{toMsgpack + "-o absent/out", "", exitUsage, "there is no folder absent"},
		{toMsgpack + "-o in/a.json in", "", exitUsage, "a folder that is an input"},
		{toMsgpack + "-o old no\x1bsuch", "", exitUsage, `no\x1bsuch`},
		{toMsgpack + "-o old", "{}\n{,}", exitUsage, "standard input:2:2: "},
		{toMsgpack + "-o old", "{}\n{\"\\u001b[2J\":[1e999]}", exitFailure, `standard input:2: record 2: $["\x1b[2J"][0]: a number past`},
		{"convert --from json --to proto --proto m.proto -o old", `{"b":1}`, exitFailure, "$.b: M has no such key; --lossy"},
		{"convert --from json --to proto --proto m.proto -o old --accept time-zone,value", `{"b":1}`, exitFailure, "as does --accept field"},
		{"convert --from json --to msgpack -o old --accept precision", `{"a":1.00000000000000000001,"b":1e999}`, exitFailure, "$.b: a number past the range"},
		{"convert --from json --to msgpack -o old --accept value --lossy", `1`, exitUsage, "not both"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(test.stdin), test.args)
		if code != test.code || stdout != "" || !strings.Contains(stderr, test.want) || strings.Contains(stderr, "\x1b") {
			t.Errorf("%q: exit %d, output %q, errors %q; want exit %d and %q", test.args, code, stdout, stderr, test.code, test.want)
		}
	}
	for name, want := range files {
		if got := contentOf(name); got != want {
			t.Errorf("%s now holds %q", name, got)
		}
	}
	checkNoTemporaryFile(t)
}

func TestConvertFiles(t *testing.T) {
	convertFolder(t, map[string]string{
		"m.proto":   `syntax = "proto3"; message M { int64 user_id = 1 [json_name = "user_id"]; }`,
		"in/a.json": `[{"user_id": 1}, {"user_id": 0}]`, "in/b.ndjson": `{"user_id":3}`, "in/notes.txt": "",
	})
	const lines = "{\"user_id\":1}\n{\"user_id\":0}\n{\"user_id\":3}\n"
	for _, step := range []struct{ args, stdout, stderr string }{
		{toMsgpack + "in -o a.zst", "", "Left out 1 file"},
		{"convert --from msgpack --to proto --proto m.proto a.zst -o b.gz", "", "after its length"},
		{"convert --from proto --to json --proto m.proto --protojson b.gz", "{\"user_id\":\"1\"}\n{}\n{\"user_id\":\"3\"}\n", "Reading b.gz"},
		{"convert --from proto --to json --proto m.proto --framing delimited b.gz -o b.gz", "", ""},
		{"convert --from json --to json b.gz -o -", lines, ""},
		{"convert --from json --to proto --proto m.proto --framing single in/b.ndjson -o c", "", ""},
		{"convert --from proto --to proto --proto m.proto --framing single --to-framing delimited c c", "\x02\x08\x03\x02\x08\x03", ""},
	} {
		code, stdout, stderr := run(t.Context(), nil, step.args)
		if code != exitOK || stdout != step.stdout || !strings.Contains(stderr, step.stderr) || step.stderr == "" && stderr != "" {
			t.Fatalf("%q: exit %d, output %q, errors %q", step.args, code, stdout, stderr)
		}
	}
	if !strings.HasPrefix(contentOf("a.zst"), "\x28\xb5\x2f\xfd") || !strings.HasPrefix(contentOf("b.gz"), "\x1f\x8b") {
		t.Error("the files are not compressed as they are named")
	}
	checkNoTemporaryFile(t)
}

func TestConvertInterrupted(t *testing.T) {
	convertFolder(t, map[string]string{"old": "old"})
	ctx, cancel := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	go func() {
		_, _ = feed.Write([]byte("{}\n")) // returns once the command is reading
		cancel()
		feed.Close() // as Ctrl-C ends the writer too
	}()
	if code, _, stderr := run(ctx, stdin, toMsgpack+"-o old"); code != exitInterrupted || contentOf("old") != "old" {
		t.Errorf("exit %d, and the file holds %q: %s", code, contentOf("old"), stderr)
	}
	checkNoTemporaryFile(t)
}

type brokenOutput struct{ err error }

func (b brokenOutput) Write([]byte) (int, error) { return 0, b.err }

func TestConvertWithBrokenOutput(t *testing.T) {
	for cause, want := range map[error]int{syscall.EPIPE: exitOK, syscall.ENOSPC: exitFailure} {
		var stderr strings.Builder
		env := Env{Stdin: strings.NewReader("{}"), Stdout: brokenOutput{cause}, Stderr: &stderr}
		if code := Run(t.Context(), env, strings.Fields(toMsgpack)); code != want || (stderr.Len() == 0) != (want == exitOK) {
			t.Errorf("%v: exit %d, errors %q", cause, code, &stderr)
		}
	}
}

func TestConvertKeepsBinaryFromATerminal(t *testing.T) {
	pty, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if _, ok := terminal(pty); err != nil || !ok {
		t.Skip("no pseudo-terminal:", err)
	}
	defer pty.Close()
	for args, stdout := range map[string]io.Writer{toMsgpack: pty, toMsgpack + "-o /dev/ptmx": io.Discard} {
		var stderr strings.Builder
		env := Env{Stdin: strings.NewReader("{}"), Stdout: stdout, Stderr: &stderr}
		if code := Run(t.Context(), env, strings.Fields(args)); code != exitUsage || !strings.Contains(stderr.String(), "garble the terminal") {
			t.Errorf("%q: exit %d, errors %q", args, code, &stderr)
		}
	}
}

func TestExtensionsChooseTheFormats(t *testing.T) {
	convertFolder(t, map[string]string{"a.ndjson": `{"a":1}`})
	for _, args := range []string{"convert a.ndjson -o b.msgpack", "convert b.msgpack -o c.JSON"} {
		if code, _, stderr := run(t.Context(), strings.NewReader(""), args); code != exitOK {
			t.Fatalf("%s: exit %d: %s", args, code, stderr)
		}
	}
	if packed, back := contentOf("b.msgpack"), contentOf("c.JSON"); packed != "\x81\xa1a\x01" || back != "{\"a\":1}\n" {
		t.Errorf("got %q, and then %q", packed, back)
	}
}
