package run

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// shop is a workspace whose type is internal, has a field with methods of its own,
// needs a replaced module, and prints as it starts.
var shop = fstest.MapFS{
	"go.work":    {Data: []byte("go 1.26\nuse ./app\n")},
	"app/go.mod": {Data: []byte("module example.com/app\ngo 1.26\nrequire example.com/money v1.0.0\nreplace example.com/money => ../money\n")},
	"app/internal/shop/order.go": {Data: []byte(`package shop

import (
	"fmt"
	"time"

	"example.com/money"
)

func init() { fmt.Print("starting") }

type Order struct {
	ID     int64             ` + "`json:\"id\"`" + `
	Total  money.Cents       ` + "`json:\"total\"`" + `
	At     time.Time         ` + "`json:\"at\"`" + `
	Labels map[string]string ` + "`json:\"labels\"`" + `
}
`)},
	"money/go.mod": {Data: []byte("module example.com/money\ngo 1.26\n")},
	"money/money.go": {Data: []byte(`package money

import "fmt"

type Cents struct{ n int }

func (c Cents) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%dc", c.n), nil }

func (c *Cents) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%dc", &c.n)
	return err
}
`)},
}

func tree(t *testing.T, dir string) map[string]string {
	contents := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // a folder has none
		contents[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestAUsersType(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	dir, kept := filepath.Join(t.TempDir(), "my shop"), filepath.Join(t.TempDir(), "kept")
	if err := os.CopyFS(dir, shop); err != nil {
		t.Fatal(err)
	}
	before := tree(t, dir)
	user, err := gotype.Load(t.Context(), filepath.Join(dir, "app"), "./internal/shop.Order")
	if err != nil {
		t.Fatal(err)
	}
	types := build.UserType(user)
	if err := types.Number(); err != nil {
		t.Fatal(err)
	}
	res, _ := runCodecs(t, Plan{
		Types: types, Current: codecs.Baseline, Keep: kept, Modes: []result.Mode{result.Reuse, result.Stream},
		Workloads: []Workload{{Name: "orders", Type: "Order", Messages: [][]byte{
			[]byte(`{"id":1,"total":"250c","at":"2026-01-02T03:04:05+08:00","labels":{},"note":"x"}`),
			[]byte(`{"id":2,"total":"5c","at":"2026-01-02T03:04:05Z","labels":{"a":"1","b":"2","c":"3","d":"4","e":"5","f":"6","g":"7","h":"8","i":"9"}}`),
		}}},
	}, codecs.Baseline, "easyjson", codecs.ProtobufGo, "wirefit/msgpack", codecs.Gob, codecs.Avro)
	if !maps.Equal(before, tree(t, dir)) {
		t.Error("the user's tree was written to")
	}

	measured, losses := map[string]result.Measurement{}, map[string]string{"type": paths(res.Workloads[0].TypeLosses)}
	for _, w := range res.Workloads {
		losses[w.Format] = paths(w.FormatLosses)
		for _, m := range w.Codecs {
			measured[m.Name] = m
		}
	}
	if want := map[string]string{"type": "$.note", codecs.JSON: "", codecs.Protobuf: "$.at $.labels", codecs.MessagePack: "$.at", codecs.Gob: "", codecs.Avro: "$.at"}; !maps.Equal(losses, want) {
		t.Errorf("losses %v, want %v", losses, want)
	}
	for name, want := range map[string]string{
		codecs.Baseline: "reuse stream", "easyjson": "convert reuse", codecs.ProtobufGo: "convert reuse stream", "wirefit/msgpack": "reuse stream",
		codecs.Avro: "reuse",
	} {
		m := measured[name]
		var modes []string
		for _, mode := range m.Modes {
			if mode.Status == result.OK && (mode.Decode == nil) == (mode.Mode == result.Reuse) {
				modes = append(modes, string(mode.Mode))
			}
		}
		if m.Status != result.OK || strings.Join(modes, " ") != want || len(m.Compressed) != 2 || m.Retained == 0 || len(m.Edges) == 0 {
			t.Errorf("%s, with the modes %v: %+v", name, modes, m)
		}
	}
	if m := measured[codecs.Baseline]; m.Unstable || *m.Exchange != (result.Exchange{ReadsCurrent: true, CurrentReads: true, SameBytes: true}) {
		t.Errorf("%s does not get on with itself: %+v", codecs.Baseline, m.Behaviour)
	}
	if m := measured["easyjson"]; !m.Unstable || !m.NeedsConversion || m.StandIn == "" || *m.Exchange != (result.Exchange{ReadsCurrent: true, CurrentReads: true, SameBytes: false}) {
		t.Errorf("easyjson sorts no keys, and needs a copy of the type: %+v", m.Behaviour)
	}
	if m := measured[codecs.Gob]; m.Status != result.Skipped || !strings.Contains(m.Reason, "no exported fields") {
		t.Errorf("gob is %s (%s)", m.Status, m.Reason)
	}

	cmd := exec.CommandContext(t.Context(), "go", "test", "-trimpath", "-bench", ".", "-benchtime", "1x", "./"+build.CopiesDir+"/codecs/protobuf-go")
	cmd.Dir = kept
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "Benchmark/protobuf-go+convert/decode") {
		t.Errorf("the kept harness: %v\n%s", err, out)
	}
}

// paths lists those of the harmful changes.
func paths(f result.Findings) string {
	var paths []string
	for _, c := range f.Examples {
		if !c.Kind.Harmless() {
			paths = append(paths, c.Path)
		}
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}
