package run

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// faultyTypes misbehaves as a message tells it to, but only inside goccy's
// program, so that a real peer really crashes, hangs and loses data.
const faultyTypes = `package model

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type Message struct {
	Mood Mood ` + "`json:\"mood\"`" + `
}

type Mood struct{ text string }

func (m Mood) MarshalText() ([]byte, error) { return []byte(m.text), nil }

func (m *Mood) UnmarshalText(text []byte) error {
	m.text = string(text)
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "goccy") {
		return nil
	}
	calls++
	switch {
	case m.text == "crash", m.text == "tire" && calls > 100:
		panic("out of sorts")
	case m.text == "hang":
		time.Sleep(time.Hour)
	case m.text == "refuse":
		return errors.New("not today")
	case m.text == "change":
		m.text = "other"
	}
	return nil
}

var calls int
`

// recorder is an Observer that keeps what it is told.
type recorder struct {
	sync.Mutex
	heard []string
}

func (r *recorder) Notice(text string) {
	r.Lock()
	defer r.Unlock()
	r.heard = append(r.heard, text)
}

func (r *recorder) Progress(stage string, _, _ int) { r.Notice(stage) }

func (r *recorder) count(prefix string) int {
	return len(slices.DeleteFunc(slices.Clone(r.heard), func(s string) bool { return !strings.HasPrefix(s, prefix) }))
}

func runPlan(t *testing.T, source string, names []string, workloads ...Workload) (*result.Run, *recorder) {
	t.Helper()
	types := build.Types{Files: map[string][]byte{"types.go": []byte(source)}, Roots: []string{"Message", "any"}}
	return runCodecs(t, Plan{Types: types, Workloads: workloads}, names...)
}

func runCodecs(t *testing.T, plan Plan, names ...string) (*result.Run, *recorder) {
	t.Helper()
	list, err := codecs.Select(codecs.All(), names...)
	if err != nil {
		t.Fatal(err)
	}
	observer := new(recorder)
	l, err := Open(t.Context(), observer)
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	plan.Codecs, plan.Rounds, plan.Window, plan.Timeout = list, 2, time.Millisecond, 5*time.Second
	res, err := l.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return res, observer
}

func row(name, typ, message string) Workload {
	return Workload{Name: name, Type: typ, Messages: [][]byte{[]byte(message)}}
}

func TestMisbehaviourIsAResult(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	want := []struct {
		mood   string
		status result.Status
		reason string
		kind   result.Kind
		after  string
	}{
		{"change", result.Changed, "", result.Value, `"other"`},
		{"refuse", result.Failed, "refused 1 of 1 messages in encode", result.Refusal, "not today"},
		{"crash", result.Failed, "crashed in encode", result.Crash, "panic: out of sorts"},
		{"hang", result.Failed, "hung: no result in 5s", result.Crash, "hung"},
		{"tire", result.Failed, "crashed in a timed round", result.Crash, "panic: out of sorts"},
		{"calm", result.OK, "", "", ""},
	}
	var workloads []Workload
	for _, w := range want {
		workloads = append(workloads, row(w.mood, "Message", `{"mood":"`+w.mood+`","extra":1}`))
	}
	res, _ := runPlan(t, faultyTypes, []string{"goccy", codecs.Baseline}, workloads...)
	for i, w := range want {
		got := res.Workloads[i]
		goccy, std := got.Codecs[0], got.Codecs[1]
		if goccy.Status != w.status || goccy.Reason != w.reason || (goccy.Decode != nil) != w.status.Timed() {
			t.Errorf("%s: goccy is %s (%s) with figures %v, want %s (%s)", w.mood, goccy.Status, goccy.Reason, goccy.Decode, w.status, w.reason)
		}
		if changes := goccy.Changes.Examples; w.kind != "" && (len(changes) != 1 || changes[0].Kind != w.kind || !strings.HasPrefix(changes[0].After, w.after)) {
			t.Errorf("%s: goccy's changes are %+v, want one %s: %s", w.mood, changes, w.kind, w.after)
		}
		if std.Status != result.OK || len(std.Decode.CPU.Rounds) != 2 {
			t.Errorf("%s: %s was affected: %+v", w.mood, codecs.Baseline, std)
		}
		if losses := got.TypeLosses.Examples; len(losses) != 1 || losses[0].Path != "$.extra" {
			t.Errorf("%s: the type loses %+v, want only $.extra", w.mood, losses)
		}
	}
}

func TestGeneratedCodeIsBuiltOnce(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("WIREFIT_CACHE", cache)
	for _, test := range []struct {
		field  string
		builds int
	}{{"A", 2}, {"A", 0}, {"B", 2}} {
		res, observer := runPlan(t, "package model\ntype Message struct{ "+test.field+" int }", []string{"easyjson"},
			row("typed", "Message", `{"`+test.field+`":1}`), row("open", "any", `[]`))
		if typed, open := res.Workloads[0].Codecs[0], res.Workloads[1].Codecs[0]; typed.Status != result.OK || open.Status != result.Skipped {
			t.Errorf("easyjson is %s (%s) on a struct and %s on any", typed.Status, typed.Reason, open.Status)
		}
		if res.Setting.Modules["github.com/mailru/easyjson"] == "" {
			t.Errorf("easyjson is not among the modules %v", res.Setting.Modules)
		}
		if builds := observer.count("building "); builds != test.builds {
			t.Errorf("field %s: %d builds, want %d", test.field, builds, test.builds)
		}
	}
	if left, err := fs.Glob(os.DirFS(cache), "wirefit/work/*"); err != nil || len(left) > 0 {
		t.Errorf("work folders left behind: %v, %v", left, err)
	}
}

func TestGeneratorRefusalIsAResult(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	res, _ := runPlan(t, "package model\ntype Message string", []string{"easyjson"}, row("scalar", "Message", `"a"`))
	if m := res.Workloads[0].Codecs[0]; m.Status != result.Skipped || !strings.HasPrefix(m.Reason, "could not generate code: ") {
		t.Errorf("easyjson is %s (%s)", m.Status, m.Reason)
	}
}

func TestProtoJSONReadsTheSamplesThatFitTheSchema(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	files, err := protofile.CompileText(map[string]string{"m.proto": `syntax = "proto3"; message M { int64 user_id = 1; bool ok = 2; }`})
	if err != nil {
		t.Fatal(err)
	}
	const own, canonical = `{"ok":true,"user_id":7}`, `{"userId":"7","ok":true}`
	plan := Plan{Current: codecs.ProtoJSON, Types: build.Types{
		Files: map[string][]byte{"types.go": []byte("package model\ntype Message struct{}")}, Roots: []string{"Message"},
		Protos: map[string]build.Proto{"Message": {Files: files, Message: "M"}},
	}}
	for _, sample := range []string{own, `{"ok":true,"user_id":7,"unknown":"a long value"}`} {
		w := row(sample, "Message", sample)
		w.Wire = [][]byte{{1 << 3, 7, 2 << 3, 1}}
		plan.Workloads = append(plan.Workloads, w)
	}
	res, _ := runCodecs(t, plan, codecs.ProtoJSON, "wirefit/protojson")
	for i, read := range []string{own, canonical} {
		w := res.Workloads[i]
		ours := w.Codecs[1]
		if w.Bytes != int64(len(read)) || ours.Status != result.OK || ours.EncodedBytes != float64(len(canonical)) ||
			*ours.Exchange != (result.Exchange{ReadsCurrent: true, CurrentReads: true, SameBytes: true}) {
			t.Errorf("%s: read %d bytes, want %s; %+v, %+v", w.Name, w.Bytes, read, ours, ours.Exchange)
		}
	}
}

func TestMinifiedKeepsStringsAndWhatIsNotJSON(t *testing.T) {
	got := minified([][]byte{[]byte(`{"a":"<, >", "b":1}`), []byte(`{"a": `)})
	if string(got[0]) != `{"a":"<, >","b":1}` || string(got[1]) != `{"a": ` {
		t.Errorf("%q", got)
	}
}

func TestDepartures(t *testing.T) {
	for _, test := range []struct{ name, original, reference, output, want string }{
		{"another spelling", `{"a":1,"b":2}`, `{"a":1,"b":2}`, `{"b":2.0,"a":1}`, ""},
		{"the type's loss", `{"a":1,"b":2}`, `{"a":1}`, `{ "a":1}`, ""},
		{"keeps more", `{"a":1,"b":2,"c":3}`, `{"a":1}`, `{"a":1,"b":2}`, ""},
		{"its own loss", `{"a":1,"b":2}`, `{"a":1}`, `{}`, "$.a"},
		{"behind the type's loss", `[1.5,2]`, `[1,2]`, `[1,3]`, "$[]"},
		{"inside what the type added", `{}`, `{"a":{"b":0}}`, `{"a":{"b":1}}`, "$.a.b"},
		{"not JSON", `{}`, `{}`, `{`, "$"},
	} {
		var paths []string
		for _, c := range departures([]byte(test.original), []byte(test.reference), []byte(test.output)) {
			paths = append(paths, c.Path)
		}
		if got := strings.Join(paths, " "); got != test.want {
			t.Errorf("%s: changes at %q, want %q", test.name, got, test.want)
		}
	}
}

func TestFindingsAreCountedByPath(t *testing.T) {
	var f findings
	for message, pair := range [][2]string{
		{`{"m":{"a":1,"b":1},"n":null}`, `{"m":{"a":2,"b":2}}`},
		{`{"m":{"c":1}}`, `{"m":{"c":3}}`},
		{`{"m":{"c":1}}`, `{"m":{"c":1.0}}`},
	} {
		f.add(Workload{}, message, "decode", (&session{Plan: Plan{Current: codecs.Baseline}}).compareText([]byte(pair[0]), []byte(pair[1])))
	}
	got := f.result(func(path string) string { return path[:3] })
	want := []result.Change{
		{Where: "message 1", Operation: "decode", Path: "$.m", Kind: result.Value, Count: 2, Before: "1", After: "2"},
		{Where: "message 1", Operation: "decode", Path: "$.n", Kind: result.Presence, Count: 1, Before: "null", After: ""},
		{Where: "message 3", Operation: "decode", Path: "$.m", Kind: result.Spelling, Count: 1, Before: "1", After: "1.0"},
	}
	if got.Messages != 2 || !slices.Equal(got.Examples, want) {
		t.Errorf("%+v", got)
	}
}
