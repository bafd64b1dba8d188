package cli

import (
	"os"
	"strings"
	"testing"
)

func TestSchemaEvolves(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "") // neither go nor protoc
	for _, step := range []struct{ args, stdin, out, errs string }{
		{"schema --name Order --package shop.v1 -o order.proto", `[{"id":1,"note":"x"}]`, "", "counts as 1 message"},
		{"schema --previous order.proto -o order.proto --skip-bad", "oops\n" + `{"total":1.5,"id":1}`, "", "Changed at $.note: gone"},
		{"schema order.proto --to proto", "", "package shop.v1;\n\n// Order is one message.\nmessage Order {\n  int64 id = 1;\n  double total = 3;\n", ""},
		{"schema order.proto", "", "package shop\n", ""},
		{"schema order.proto - -o order.go", `{"id":1,"total":1,"\u001b":1}`, "", `Lost at $["\x1b"]`},
		{"schema --to go --map $.a --struct $.labels", `{"a":{"x":1},"labels":{"y":""}}`, "map[string]int64", "Checked against 1 message: nothing is lost."},
	} {
		code, out, errs := run(t.Context(), strings.NewReader(step.stdin), step.args)
		if code != exitOK || !strings.Contains(out, step.out) || !strings.Contains(errs, step.errs) || (out == "") != (step.out == "") {
			t.Fatalf("%s: exit %d\n%s\n%s", step.args, code, out, errs)
		}
	}
	if text, _ := os.ReadFile("order.go"); !strings.Contains(string(text), "type Order struct") {
		t.Errorf("order.go holds %q", text)
	}
	before, _ := os.ReadFile("order.proto")
	code, _, errs := run(t.Context(), strings.NewReader("1"), "schema --previous order.proto -o order.proto")
	if after, _ := os.ReadFile("order.proto"); code != exitFailure || !strings.Contains(errs, "no number can be kept") || string(after) != string(before) {
		t.Errorf("exit %d: %s\n%s", code, errs, after)
	}
}

func TestSchemaKeepsManualEdits(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = `syntax = "proto3"; message M { int64 a = 7 [deprecated = true]; }`
	if err := os.WriteFile("a=b.proto", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	code, _, errs := run(t.Context(), strings.NewReader(`{"a":1}`), "schema --previous a=b.proto -o a=b.proto")
	if after, _ := os.ReadFile("a=b.proto"); code != exitFailure || !strings.Contains(errs, "would lose the option at line 1") || string(after) != text {
		t.Errorf("exit %d: %s\n%s", code, errs, after)
	}
}

func TestSchemaReplacesNoFileWithOtherNumbers(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{"order.proto", "order.proto.gz", "order.go"} {
		for _, step := range []struct {
			samples string
			code    int
		}{
			{`{"id":1,"cents":2}`, exitOK},
			{`{"id":3,"cents":4,"note":""}`, exitOK},
			{`{"cents":4,"id":3,"note":""}`, exitFailure},
			{`{"id":3,"cents":4}`, exitFailure},
			{`{"id":3,"cents":4.5,"note":""}`, exitFailure},
		} {
			before := contentOf(file)
			code, _, errs := run(t.Context(), strings.NewReader(step.samples), "schema -o "+file)
			if refused := code == exitFailure; code != step.code || refused != (contentOf(file) == before) || refused != strings.Contains(errs, "--previous") {
				t.Errorf("%s from %s: exit %d: %s", file, step.samples, code, errs)
			}
		}
	}
}

func TestSchemaMistakes(t *testing.T) {
	for _, test := range []struct{ args, stdin, want string }{
		{"schema", "", "standard input is empty"},
		{"schema", "{}\n{\"a\":1,}", ":2:"},
		{"schema --to rust", "{}", "the languages are go, proto"},
		{"schema --name order", "{}", "not an exported Go name"},
		{"schema --to go --package shop.v1", "{}", "not a Go package name"},
		{"schema --package shop-v1", "{}", "not a Protobuf package name"},
		{"schema --map $.absent", "{}", "matches no object"},
		{"schema --message A", "{}", "need a .proto file"},
		{"schema --previous absent.proto", "{}", "--previous: cannot read"},
		{"schema a.proto b.proto", "", "give one .proto file"},
		{"schema a.proto --type .A", "", "only one of"},
		{"schema a.proto --map $.a", "", "none is inferred"},
		{"schema a.proto --previous b.proto", "", "wirefit compat"},
		{"schema a.proto --to proto --name A", "", "do not apply"},
		{"schema a.json -o a.json", "", "would overwrite an input"},
		{"schema --to go --previous a.txt -o a.txt", "{}", "would overwrite an input"},
		{"schema --to go -o a.proto", "{}", "does not suit the ending"},
		{"schema -o absent/a.proto", "{}", "absent"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(test.stdin), test.args)
		if code != exitUsage || stdout != "" || !strings.Contains(stderr, test.want) {
			t.Errorf("%q: exit %d, output %q, errors %q; want exit 2 and %q", test.args, code, stdout, stderr, test.want)
		}
	}
}
