package cli

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/pprof/profile"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// A form is one way in which users bring what a clean file holds.
type form struct {
	name    string
	rewrite func(string) string // may be nil
	path    string              // of the file, with % for its usual name
	arg     string              // what the user types, if not that
}

func utf16In(order binary.AppendByteOrder) func(string) string {
	return func(text string) string {
		var b []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + crlf(text))) {
			b = order.AppendUint16(b, unit)
		}
		return string(b)
	}
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func zstdOf(text string) string {
	var b strings.Builder
	z := files.Compressor(".zst", &b)
	_, _ = io.WriteString(z, text)
	z.Close()
	return b.String()
}

var (
	anyForms = []form{
		{"gzip", gzipped, "%.gz", ""},
		{"zstd", zstdOf, "%.zst", ""},
		{"accents", nil, "mes données/%", ""},
		{"stdin", nil, "%", "-"},
		{"gzip on stdin", gzipped, "%", "-"},
	}
	textForms = append([]form{
		{"BOM", func(text string) string { return "\ufeff" + text }, "%", ""},
		{"UTF-16LE", utf16In(binary.LittleEndian), "%", ""},
		{"UTF-16BE", utf16In(binary.BigEndian), "%", ""},
		{"UTF-16 in gzip", func(text string) string { return gzipped(utf16In(binary.LittleEndian)(text)) }, "%.gz", ""},
		{"UTF-16 on stdin", utf16In(binary.LittleEndian), "%", "-"},
		{"CRLF", crlf, "%", ""},
		{"blank lines", func(text string) string { return text + "\n \n\n" }, "%", ""},
	}, anyForms...)
	folderForms = []form{
		{"folder", gzipped, "logs/2026/%.gz", "logs"},
		{"pattern", nil, "logs/%", "logs/*"},
	}
	jsonForms = []form{
		{"back to back", func(text string) string { return strings.ReplaceAll(text, "\n", "") }, "%", ""},
		{"array", asArray, "%", ""},
		{"indented array", func(text string) string {
			var b bytes.Buffer
			_ = json.Indent(&b, []byte(asArray(text)), "", "\t")
			return b.String()
		}, "%", ""},
	}
)

func asArray(lines string) string {
	return "[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]"
}

// tryForm runs a command line, in which @ stands for the input, and returns what it prints
// with the input's name taken out.
func tryForm(t *testing.T, args, name, content string, f form) (code int, stdout, stderr string) {
	t.Helper()
	if f.rewrite != nil {
		content = f.rewrite(content)
	}
	path := filepath.FromSlash(strings.Replace(f.path, "%", name, 1))
	if err := errors.Join(os.RemoveAll("logs"), os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(args)
	for i := range words {
		if words[i] == "@" {
			if words[i] = f.arg; f.arg == "" {
				words[i] = path
			}
		}
	}
	var out, errs strings.Builder
	code = Run(t.Context(), Env{Stdin: strings.NewReader(content), Stdout: &out, Stderr: &errs}, words)
	unnamed := strings.NewReplacer(path, "@", "standard input", "@", "<input>", "@")
	return code, unnamed.Replace(out.String()), unnamed.Replace(errs.String())
}

const (
	someJSON  = "{\"id\":1,\"name\":\"Zoë 名\"}\n{\"id\":2,\"tags\":[\"a\"]}\n"
	someProto = "syntax = \"proto3\";\npackage shop;\n// Café.\nmessage Order {\n  int64 id = 7; // wirefit:zero\n  string name = 2;\n  repeated string tags = 3;\n}\n"
	someWire  = "\x12\x05hello\x38\x96\x01"
)

// besideInputs moves to a folder that has one clean input of each kind.
func besideInputs(t *testing.T) (savedResult string) {
	savedResult = contentOf("../bench/result/testdata/v1.json")
	convertFolder(t, map[string]string{
		"clean.json": someJSON, "clean.proto": someProto, "clean.bin": someWire, "saved.json": savedResult,
		"next.proto": strings.Replace(someProto, "string name", "string title", 1),
	})
	// With no go command, one that measures ends just after it has read its input.
	t.Setenv("PATH", "")
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	return savedResult
}

func someProfile(t *testing.T) string {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
	for i, name := range []string{"encoding/json.Unmarshal", "main.work"} {
		function := &profile.Function{ID: uint64(i + 1), Name: name}
		location := &profile.Location{ID: function.ID, Line: []profile.Line{{Function: function}}}
		p.Function, p.Location = append(p.Function, function), append(p.Location, location)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: []int64{1e9}})
	}
	var b strings.Builder
	if err := p.WriteUncompressed(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestEveryFormInEveryCommand(t *testing.T) {
	savedLoad := contentOf("testdata/load-v1.json")
	savedResult := besideInputs(t)
	samples, texts, binaries := [][]form{textForms, folderForms, jsonForms}, [][]form{textForms}, [][]form{anyForms, folderForms}
	for _, c := range []struct {
		args, name, content string
		forms               [][]form
		code                int
		want                string
	}{
		{"bench --types @", "a.ndjson", someJSON, samples, exitOK, `json:"tags,omitzero"`},
		{"bench --types --proto clean.proto @", "a.ndjson", someJSON, samples, exitOK, `json:"tags,omitzero"`},
		{"load @", "a.ndjson", someJSON, [][]form{anyForms, folderForms}, exitFailure, "needs the go command"},
		{"schema @", "a.ndjson", someJSON, samples, exitOK, "repeated string tags = 3"},
		{"convert --from json --to json @", "a.ndjson", someJSON, samples, exitOK, someJSON},

		{"bench --types --proto clean.proto @", "a.binpb", someWire, binaries, exitOK, `json:"name"`},
		{"convert --from proto --to json --proto clean.proto @", "a.binpb", someWire, binaries, exitOK, `"id":150`},
		{"convert --from msgpack --to json @", "a.msgpack", "\x81\xa1a\x01", binaries, exitOK, `{"a":1}`},
		{"inspect @", "a.binpb", someWire, binaries, exitOK, `"hello"`},
		{"inspect --hex @", "a.txt", "12 05 68 65\n6c 6c 6f\n", [][]form{textForms, folderForms}, exitOK, `"hello"`},

		{"bench --types --proto @ clean.json", "a.proto", someProto, texts, exitOK, `json:"tags,omitzero"`},
		{"schema --proto @", "a.proto", someProto, texts, exitOK, "type Order struct"},
		{"schema --previous @ clean.json", "a.proto", someProto, texts, exitOK, "id = 7"},
		{"convert --from json --to proto --proto @ clean.json", "a.proto", someProto, texts, exitOK, "\x38\x02"},
		{"inspect --proto @ clean.bin", "a.proto", someProto, texts, exitOK, "as shop.Order"},
		{"compat --format proto @ clean.proto", "a.proto", someProto, texts, exitOK, "0 changes"},

		{"report @", "a.json", savedResult, texts, exitOK, "Verdict"},
		{"report @", "a.json", savedLoad, texts, exitOK, "P99"},
		{"compare --codecs goccy @ saved.json", "a.json", savedResult, texts, exitOK, "goccy"},
		{"report --profile @ saved.json", "cpu.pprof", someProfile(t), [][]form{anyForms}, exitOK, "50%"},
	} {
		code, clean, stderr := tryForm(t, c.args, c.name, c.content, form{path: "%"})
		if code != c.code || !strings.Contains(clean+stderr, c.want) {
			t.Errorf("%s: exit %d, want %d and %q:\n%s%s", c.args, code, c.code, c.want, clean, stderr)
			continue
		}
		for _, forms := range c.forms {
			for _, f := range forms {
				code, stdout, stderr := tryForm(t, c.args, c.name, c.content, f)
				if code != c.code || withoutCompression(stdout) != clean {
					t.Errorf("%s, %s: exit %d:\n%s%s\nbut the clean file gives\n%s", c.args, f.name, code, stdout, stderr, clean)
				}
			}
		}
	}
}

var withoutCompression = strings.NewReplacer(
	"Compressed with gzip; offsets count the decompressed bytes.\n", "",
	"Compressed with zstd; offsets count the decompressed bytes.\n", "").Replace

func TestEveryInputErrorInEveryCommand(t *testing.T) {
	besideInputs(t)
	for _, args := range []string{"bench --types", "bench --types --proto clean.proto", "load", "schema", "convert --from json --to msgpack -o out"} {
		for _, flaw := range []struct{ text, place, cause string }{
			{"Orders of May\n" + someJSON, "@:1:1:", "title"},
			{someJSON + "// more\n", "@:3:1:", "comment"},
			{someJSON + "{\"id\":3,}\n", "@:3:", "comma"},
			{someJSON + "{\"id\":3,\"na", "@:3:", "cut off"},
			{someJSON + "{\"name\":\"Zo\xeb\"}\n", "@:3:12:", "not UTF-8"},
			{someJSON + "{\"name\":\"\xc3\xfb\xd7\xd6\"}\n", "@:3:10:", "save the file as UTF-8"},
			{someJSON + "{\"tags\":" + strings.Repeat("[", 1001) + strings.Repeat("]", 1001) + "}\n", "@:3:", "1,000"},
		} {
			code, stdout, stderr := tryForm(t, args+" @", "a.ndjson", flaw.text, form{path: "%"})
			if code != exitUsage || stdout != "" || !strings.Contains(stderr, flaw.place) || !strings.Contains(stderr, flaw.cause) {
				t.Errorf("%s, %s: exit %d: %s", args, flaw.cause, code, stderr)
			}
			code, _, stderr = tryForm(t, args+" --skip-bad @", "a.ndjson", flaw.text, form{path: "%"})
			counted := code == exitOK && strings.Contains(stderr, " 1 ")
			if !counted && (args != "load" || !strings.Contains(stderr, "needs the go command")) {
				t.Errorf("%s --skip-bad, %s: exit %d: %s", args, flaw.cause, code, stderr)
			}
		}
	}
}

func TestWrongPathsReadAlike(t *testing.T) {
	besideInputs(t)
	if err := os.Mkdir("dir", 0o700); err != nil {
		t.Fatal(err)
	}
	files := []string{"report @", "compare saved.json @", "report saved.json --profile @"}
	schemas := []string{
		"bench --proto @", "load --proto @", "schema --previous @ clean.json", "inspect --proto @ clean.bin",
		"convert --from json --to proto --proto @ clean.json",
	}
	others := []string{"bench @", "load @", "schema @", "convert --from json --to json @", "inspect @", "compat clean.proto @"}
	for _, c := range []struct {
		path, want string
		commands   []string
	}{
		{"absent", "cannot read absent: ", slices.Concat(files, schemas, others)},
		{"dir", "cannot read dir: it is a folder,", files},
		{"dir", "dir holds no .proto file", schemas},
	} {
		for _, args := range c.commands {
			args = strings.Replace(args, "@", c.path, 1)
			if code, _, stderr := run(t.Context(), nil, args); code != exitUsage || !strings.Contains(stderr, c.want) {
				t.Errorf("%s: exit %d: %s", args, code, stderr)
			}
		}
	}
	for _, args := range []string{
		"bench --proto - -", "bench --profile -", "load - -", "schema --previous -", "convert --from json --to proto --proto -",
		"inspect --proto -", "compat - -", "compare - -", "report - --profile -",
	} {
		if code, _, stderr := run(t.Context(), strings.NewReader(""), args); code != exitUsage || !strings.Contains(stderr, "only one input can be standard input") {
			t.Errorf("%s: exit %d: %s", args, code, stderr)
		}
	}
}

func TestOutputsAreCompressedByName(t *testing.T) {
	besideInputs(t)
	for args, magic := range map[string]string{
		"report saved.json --save out.gz": "\x1f\x8b", "report saved.json --csv out.zst": "\x28\xb5", "schema clean.json -o out.proto.gz": "\x1f\x8b",
	} {
		code, _, stderr := run(t.Context(), nil, args)
		if written := contentOf(args[strings.LastIndex(args, " ")+1:]); code != exitOK || !strings.HasPrefix(written, magic) {
			t.Errorf("%s: exit %d, wrote %.10q: %s", args, code, written, stderr)
		}
	}
	for _, args := range []string{"report out.gz", "schema out.proto.gz"} {
		if code, _, stderr := run(t.Context(), nil, args); code != exitOK {
			t.Errorf("%s: exit %d: %s", args, code, stderr)
		}
	}
}
