package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

// No sample has a loss to announce, so each must come back whole.
func TestSamplesRoundTrip(t *testing.T) {
	data := os.Getenv("WIREFIT_TESTDATA")
	if data == "" {
		t.Skip("WIREFIT_TESTDATA is not set")
	}
	files, _ := filepath.Glob(filepath.Join(data, "samples", "*json"))
	if len(files) == 0 {
		t.Fatal("no samples in", data)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			pipe := func(in string, commands ...string) []string {
				for _, args := range commands {
					code, out, errs := run(t.Context(), strings.NewReader(in), args)
					if code != exitOK || strings.Contains(errs, "Lost at") {
						t.Fatalf("%s: exit %d: %s", args, code, errs)
					}
					in = out
				}
				return strings.Split(strings.TrimSpace(in), "\n")
			}
			want := pipe(string(text), "convert --from json --to json")
			pipe(string(text), "schema -o m.proto")
			for _, route := range [][]string{
				{"convert --from json --to msgpack", "convert --from msgpack --to json"},
				{"convert --from json --to proto --proto m.proto", "convert --from proto --to json --proto m.proto"},
				{
					"convert --from json --to msgpack", "convert --from msgpack --to proto --proto m.proto",
					"convert --from proto --to msgpack --proto m.proto", "convert --from msgpack --to json",
				},
			} {
				got := pipe(string(text), route...)
				if len(got) != len(want) {
					t.Fatalf("%q: %d records of %d", route, len(got), len(want))
				}
				for i := range want {
					if changes, err := jsondiff.Compare([]byte(want[i]), []byte(got[i])); err != nil || changes != nil {
						t.Fatalf("%q, record %d: %v %v", route, i+1, changes, err)
					}
				}
			}
		})
	}
}

func TestConvertSaysWhenKeysAreRespelled(t *testing.T) {
	for flags, want := range map[string]bool{"": true, "--protojson": false} {
		_, out, errs := run(t.Context(), strings.NewReader("\x10\x07"),
			"convert --from proto --to json --framing single --proto ../../../../examples/order.proto "+flags)
		if !strings.Contains(out, `"userId":`) || strings.Contains(errs, "productId for product_id") != want {
			t.Errorf("%q: output %q, errors %q", flags, out, errs)
		}
	}
}
