package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// inCompatFolder makes a folder of the files the current one.
func inCompatFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCompat(t *testing.T) {
	const (
		head  = "syntax = \"proto3\";\npackage shop;\n"
		order = head + "import \"shop/item.proto\";\nmessage Order { Item item = 1; }\n"
		plain = head + "message Order { string id = 1; }\n"
	)
	goType := func(fields string) string { return "package shop\n\ntype Order struct {\n" + fields + "\n}\n" }
	inCompatFolder(t, map[string]string{
		"old/shop/order.proto": order, "old/shop/item.proto": head + "message Item { int32 n = 1; }\nmessage Other { bool b = 1; }",
		"new/shop/order.proto": order, "new/shop/item.proto": head + "message Item { int64 n = 1; }\nmessage Other { bool b = 1; }",
		"new/.hidden/bad.proto": "nonsense", "empty/readme": "", "apart/order.proto": order,

		"a.proto":       plain,
		"renamed.proto": head + "message Order { string key = 1; }",
		"escape.proto":  head + `message Order { string id = 1 [json_name = "\x1b[2J\n"]; }`,
		"utf16.proto":   "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"marked.proto":  head + "message Order { string id = 1; // wirefit:quoted\n}",
		"mark.proto":    head + "message Order { string id = 1; // wirefit:bold\n}",
		"bad.proto":     head + "message Order { string id = ; }",
		"service.proto": plain + "service Shop { rpc Get(Order) returns (Order); }",
		"any.proto":     head + `import "google/protobuf/any.proto"; message Order { google.protobuf.Any a = 1; }`,
		"x1/a.proto":    `import "base.proto"; extend Base { optional int32 x = 9; }`, "x2/a.proto": `import "base.proto"; extend Base { optional string x = 9; }`,
		"lib/base.proto": "message Base { extensions 9; }",
		"others.proto":   head + "message A { bool a = 1; } message B { bool b = 1; }",

		"v1/go.mod": "module example.com/m\n\ngo 1.26\n", "v1/shop/shop.go": goType("ID int32 `json:\"id\" protobuf:\"1\"`") + "type Plain struct{ ID int }",
		"v2/go.mod": "module example.com/m\n\ngo 1.26\n", "v2/shop/shop.go": goType("ID int32 `json:\"id\" protobuf:\"2\"`"),
	})
	for _, test := range []struct {
		args, stdin string
		code        int
		want        string
	}{
		{"a.proto a.proto", "", exitOK, "Safe in both directions, in proto, json, msgpack."},
		{"- a.proto", plain, exitOK, "standard input → a.proto: 0 changes in 1 message"},
		{"utf16.proto a.proto", "", exitOK, "0 changes"},
		{"a.proto renamed.proto", "", exitFailure, "Nothing breaks with --format proto."},
		{"a.proto renamed.proto --format proto", "", exitOK, "safe: shop.Order.key: renamed from id"},
		{"a.proto escape.proto", "", exitFailure, `"id" → "\x1b[2J\n"`},
		{"a.proto marked.proto", "", exitFailure, "marks none → wirefit:quoted"},
		{"a.proto marked.proto --protojson", "", exitOK, "0 changes"},
		{"service.proto service.proto", "", exitOK, "0 changes in 1 message and 1 RPC"},
		{"service.proto a.proto", "", exitFailure, "all      the server answers a call of /shop.Shop/Get with Unimplemented"},
		{"service.proto a.proto --message Order", "", exitOK, "Services are not compared"},
		{"any.proto any.proto --message Order", "", exitOK, "Nothing breaks in what was compared"},
		{"x1 x2 -I lib", "", exitFailure, "Base.[x]: type int32 → string"},

		{"old new", "", exitFailure, "at new/shop/item.proto:3"},
		{"old/shop new/shop", "", exitFailure, "shop.Item.n: type int32 → int64"},
		{"old/shop/order.proto new/shop/order.proto", "", exitFailure, "shop.Item.n"},
		{"old/shop/order.proto new/shop/order.proto -I new -I old", "", exitFailure, "shop.Item.n"},
		{"apart/order.proto new/shop/order.proto -I old", "", exitFailure, "shop.Item.n"},
		{"- new/shop/order.proto", order, exitOK, "0 changes in 2 messages"},
		{"- new/shop/order.proto", order, exitOK, "Not compared, since standard input has no copy of its own"},
		{"old new --message Other", "", exitOK, "0 changes in 1 message"},
		{"old new --message Other --message shop.Order", "", exitFailure, "1 change in 3 messages"},
		{"a.proto others.proto --message Order=B", "", exitFailure, "its number 1 is now that of bool b"},

		{"v1/shop.Order v2/shop.Order", "", exitFailure, "at v2/shop/shop.go:4"},
		{"v1/shop.Plain v1/shop.Plain", "", exitOK, "shop.Plain.ID of type int: no field"},

		{"a.proto", "", exitUsage, "name the old schema and the new"},
		{"- -", "", exitUsage, "only one input"},
		{"- a.proto", "", exitUsage, "standard input is empty"},
		{"- a.proto", head, exitUsage, "standard input declares no message"},
		{"absent.proto a.proto", "", exitUsage, `cannot read absent.proto`},
		{"a.proto bad.proto", "", exitUsage, "bad.proto:3:17: missing message field tag"},
		{"a.proto mark.proto", "", exitUsage, `unknown mark "bold"`},
		{"apart/order.proto a.proto", "", exitUsage, "add its root with -I"},
		{"a.proto a.proto -I absent", "", exitUsage, "not a folder"},
		{"empty new", "", exitUsage, "holds no .proto file"},
		{"a.proto others.proto", "", exitUsage, "no message in common"},
		{"a.proto others.proto --message Order", "", exitUsage, "--message Order=NEW"},
		{"a.proto a.proto --format xml", "", exitUsage, `unknown format "xml"`},
		{"a.proto v1/shop.Order", "", exitUsage, "only be compared with another"},
		{"v1/shop.Order v2/shop.Odrer", "", exitUsage, "did you mean Order"},
		{"v1/shop.Order v2/shop.Order --message X", "", exitUsage, "are for .proto files"},
		{"v1/shop.Plain v1/shop.Plain --format proto", "", exitUsage, "shop.Plain.ID of type int: no field"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(test.stdin), "compat "+test.args)
		if text := stdout + stderr; code != test.code || !strings.Contains(text, test.want) || strings.Contains(text, "\x1b") || code == exitUsage && stdout != "" {
			t.Errorf("%s: exit %d, want %d and %q:\n%s", test.args, code, test.code, test.want, text)
		}
	}

	t.Run("process substitution", func(t *testing.T) {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		fmt.Fprint(w, plain)
		w.Close()
		if code, stdout, stderr := run(t.Context(), nil, fmt.Sprintf("compat /dev/fd/%d renamed.proto", r.Fd())); code != exitFailure {
			t.Errorf("exit %d: %s%s", code, stdout, stderr)
		}
	})

	t.Run("json", func(t *testing.T) {
		code, stdout, _ := run(t.Context(), nil, "compat --json --format json a.proto renamed.proto")
		var doc struct {
			Version, Breaks int
			Formats         []string
			Changes         []struct {
				Name, Source, Verdict string
				Kinds                 []string
				Results               []struct {
					Format, Direction, Verdict string
					Evidence                   []struct{ Writes, Data, Reads string }
				}
			}
		}
		const want = `{1 1 [json] [{shop.Order.key renamed.proto:3 break [name key] [` +
			`{json old-to-new break [{{id: "text"} {"id":"text"} {key: ""}}]} {json new-to-old break [{{key: "text"} {"key":"text"} {id: ""}}]}]}]}`
		if err := json.Unmarshal([]byte(stdout), &doc); err != nil || code != exitFailure || fmt.Sprint(doc) != want {
			t.Errorf("exit %d, %v: %v", code, err, doc)
		}
	})
}

// The manual opens with two files, and what the command prints for them.
func TestCompatManual(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/schemas.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```(?:proto|text)\n(.*?)```").FindAllStringSubmatch(string(manual), 3)
	inCompatFolder(t, map[string]string{"old.proto": blocks[0][1], "new.proto": blocks[1][1]})
	if _, stdout, stderr := run(t.Context(), nil, "compat old.proto new.proto"); stdout != blocks[2][1] {
		t.Errorf("the manual has other output than this:\n%s%s", stdout, stderr)
	}
}
