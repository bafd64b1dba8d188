package claims_test

import (
	"encoding/json"
	"testing"

	"github.com/bytedance/sonic"
)

// TestSonicOnInvalidText checks what docs/performance.md#common-claims-tested says about
// sonic and encoding/json.
func TestSonicOnInvalidText(t *testing.T) {
	if sonic.APIKind != sonic.UseSonicJSON {
		t.Skip("sonic falls back to encoding/json here")
	}
	for _, test := range []struct{ name, in, standard, strict, lax string }{
		{"invalid UTF-8", "\"a\xffb\"", "a\uFFFDb", "a\uFFFDb", "a\xffb"},
		{"a surrogate pair", `"\ud83d\ude00"`, "😀", "😀", "😀"},
		{"half a pair", `"a\ud83db"`, "a\uFFFDb", "a\uFFFDb", "a\uFFFDb"},
		{"a pair in reverse", `"\ude00\ud83d"`, "\uFFFD\uFFFD", "\uFFFD\uFFFD", "\uFFFD\uFFFD"},
	} {
		check := func(codec string, unmarshal func([]byte, any) error, want string) {
			var got string
			if err := unmarshal([]byte(test.in), &got); err != nil || got != want {
				t.Errorf("%s, %s: got %+q, %v; want %+q", test.name, codec, got, err, want)
			}
		}
		check("encoding/json", json.Unmarshal, test.standard)
		check("sonic.ConfigStd", sonic.ConfigStd.Unmarshal, test.strict)
		check("sonic.ConfigDefault", sonic.ConfigDefault.Unmarshal, test.lax)
	}
}
