package scan

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

const service = "testdata/service"

func run(t *testing.T, o Options) *Report {
	t.Helper()
	t.Setenv("GOWORK", "off")
	o.Dir = service
	report, err := Run(t.Context(), o)
	if err != nil || len(report.Errors) > 0 {
		t.Fatal(err, report)
	}
	return report
}

// lines returns the lines of the service that match, by their places.
func lines(t *testing.T, pattern string) map[string][]string {
	t.Helper()
	found, re := map[string][]string{}, regexp.MustCompile(pattern)
	for _, name := range []string{"cmd/main.go", "model/model.go", "wire/wire.go"} {
		source, err := os.ReadFile(filepath.Join(service, name))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			if match := re.FindStringSubmatch(line); match != nil {
				found[fmt.Sprintf("%s:%d", name, i+1)] = match
			}
		}
	}
	return found
}

func TestEachCallIsAsItsCommentSays(t *testing.T) {
	report, want := run(t, Options{}), lines(t, `// (\S+ ..codes .*)`)
	for _, c := range report.Calls {
		place, what := fmt.Sprintf("%s:%d", c.File, c.Line), slices.Clone(c.Types)
		for _, why := range c.Unknown {
			what = append(what, "("+why+")")
		}
		if got := fmt.Sprintf("%s %ss %s", c.Codec, c.Operation, strings.Join(what, ", ")); want[place] == nil || got != want[place][1] {
			t.Errorf("%s: got %q, want %q", place, got, want[place])
		}
		delete(want, place)
	}
	if len(want) > 0 {
		t.Errorf("not found: %v", want)
	}
	if got := strings.Join(report.Next, " "); got != "bench --type ./model.Order" {
		t.Errorf("next is %q", got)
	}
	for _, total := range report.Types {
		if total.Calls == 1 && total.Codec == "encoding/json" { // the odd ones
			if _, err := gotype.Load(t.Context(), service, total.Type); err != nil {
				t.Errorf("--type %s: %v", total.Type, err)
			}
		}
	}
}

func TestProfileRanksCallers(t *testing.T) {
	// at is the frame of the line that has the text, as built in another folder.
	at := func(function, text string) cpuprofile.Frame {
		places := slices.Collect(maps.Keys(lines(t, regexp.QuoteMeta(text))))
		file, number, _ := strings.Cut(places[0], ":")
		frame := cpuprofile.Frame{Function: function, File: "/build/" + file}
		if _, err := fmt.Sscan(number, &frame.Line); err != nil || len(places) != 1 {
			t.Fatal(text, places, err)
		}
		return frame
	}
	in := func(function string) cpuprofile.Frame { return cpuprofile.Frame{Function: function, File: "other.go"} }
	write, encode := at("example.com/service/wire.Write", "func Write"), in("encoding/json.(*Encoder).Encode")
	write.Line += 3 // the file has been edited since
	stack := func(cpu float64, frames ...cpuprofile.Frame) cpuprofile.Stack {
		return cpuprofile.Stack{Frames: frames, CPU: cpu}
	}
	report := run(t, Options{ProfileFile: "cpu.pprof", Profile: &cpuprofile.Profile{Total: 100, Stacks: []cpuprofile.Stack{
		stack(30, at("main.main", "Stdout, user"), write, encode, in("reflect.Value.Field")),
		stack(20, at("main.main", "Stdout, &order"), write, encode),
		stack(15, at("main.main", "Stdout, &order"), write, encode, in("internal/poll.(*FD).Write")),
		stack(10, at("main.main", "wire.ReadAll"), at("example.com/service/wire.ReadAll[...]", "func ReadAll"),
			at("example.com/service/wire.Read[go.shape.[]example.com/service/model.User]", "Unmarshal(data, &v)"), in("encoding/json.Unmarshal"),
			at("example.com/service/model.(*User).UnmarshalJSON", "(*plain)(u)"), in("encoding/json.Unmarshal")),
		stack(5, at("main.main", "order.Unmarshal"), in("example.com/service/model.(*Order).Unmarshal")),
		stack(4, in("google.golang.org/grpc.encode"), in("google.golang.org/protobuf/proto.Marshal")),
		stack(16, in("runtime.gcBgMarkWorker")),
	}}})
	var got []string
	for _, c := range report.Calls[:5] {
		got = append(got, fmt.Sprintf("%.0f %s", 100*c.CPU, c.Types[0]))
	}
	if want := []string{"30 model.User", "20 model.Order", "10 []model.User", "5 model.Order", "0 model.User"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if p := report.Profile; math.Abs(p.Listed-0.65) > 1e-9 || p.Elsewhere != 0.04 {
		t.Errorf("got the shares %+v", p)
	}
	if got := strings.Join(report.Next, " "); got != "bench --type ./model.User --profile cpu.pprof" {
		t.Errorf("next is %q", got)
	}
}

func TestPatternsLeaveOutImportedPackages(t *testing.T) {
	for _, c := range run(t, Options{Patterns: []string{"./cmd"}}).Calls {
		if c.File != "cmd/main.go" {
			t.Errorf("got a call in %s", c.File)
		}
	}
}
