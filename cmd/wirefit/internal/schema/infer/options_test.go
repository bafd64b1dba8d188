package infer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
)

func lines(text string) [][]byte { return bytes.Split([]byte(text), []byte("\n")) }

func infer(t *testing.T, text string, o Options) *Schema {
	t.Helper()
	s, err := Infer(lines(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// wantGo looks for each part in the generated file, ignoring alignment.
func wantGo(t *testing.T, s *Schema, parts ...string) {
	t.Helper()
	src, err := s.GoForHarness("p")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(string(src)), " "), part) {
			t.Errorf("want %s in:\n%s", part, src)
		}
	}
}

const hosts = `{"n":1,"hosts":{"a.com":{"up":true,"peers":[{"load":{"x":1,"y":2}}]}},"a.b":{"k":"v"}}`

func TestPathsOverrideTheGuess(t *testing.T) {
	wantGo(t, infer(t, hosts, Options{}), "Hosts map[string]Host", "Load Load", "AB AB")
	for path, want := range map[string]string{
		"$":                           "type Message map[string]any",
		"$.hosts.*.peers[].load":      "Load map[string]int64",
		`hosts["a.com"].peers[].load`: "Load map[string]int64",
		`$["a.b"]`:                    "AB map[string]string",
	} {
		wantGo(t, infer(t, hosts, Options{MapPaths: []string{path}}), want)
	}
	wantGo(t, infer(t, hosts, Options{StructPaths: []string{"hosts"}}), "Hosts Hosts", `json:"a.com"`)
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]Options{
		`--map "$.n" matches no object`:       {MapPaths: []string{"$.n"}},
		`--struct "absent" matches no object`: {StructPaths: []string{"absent"}},
		`"$..x" is not a path`:                {MapPaths: []string{"$..x"}},
		"both --map and --struct":             {MapPaths: []string{"hosts"}, StructPaths: []string{"$.hosts"}},
		"not an exported Go name":             {Name: "order"},
	} {
		if _, err := Infer(lines(hosts), o); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLossesAreListedByPath(t *testing.T) {
	for _, c := range []struct {
		text, path, reason string
		options            Options
	}{
		{text: `{"n":1,"o":{"a":1,"\u0061":2}}`, path: "$.o", reason: "repeated"},
		{text: `{"n":1,"m":{"1":1,"1":2}}`, path: "$.m", reason: "repeated"},
		{text: `{"l":[{"a":null},{},{"a":0}]}`, path: "$.l[].a", reason: "null comes back as missing"},
		{text: `{"l":["\ud800"]}`, path: "$.l[]", reason: "surrogate"},
		{`{"a":1,"\u001b":2}`, `$["\x1b"]`, "spell", Options{StructPaths: []string{"$"}}},
	} {
		got := infer(t, c.text, c.options).Losses
		if len(got) != 1 || got[0].Path != c.path || !strings.Contains(got[0].Reason, c.reason) {
			t.Errorf("%s: got %v, want one loss at %s", c.text, got, c.path)
		}
	}
	if got := infer(t, `{"a":null,"b":1e400}`+"\n{}\n"+`{"b":null}`, Options{}).Losses; got != nil {
		t.Errorf("raw JSON tells null from missing, but got %v", got)
	}
}

func TestLossesOfProtobufAreNotThoseOfTheType(t *testing.T) {
	if s := infer(t, `{"a":[],"b":[]}`+"\n"+`{"a":[1],"b":null}`, Options{}); s.Losses != nil || len(s.UserLosses) != 1 {
		t.Errorf("the measured type loses %v, and the printed one %v", s.Losses, s.UserLosses)
	}
}

func TestHints(t *testing.T) {
	s := infer(t, strings.Repeat(`{"s":"on","x":null}`+"\n"+`{"s":"\u001b","x":null}`+"\n", 10)+`{"s":"on","x":null}`, Options{})
	want := []schema.Note{{Path: "$.s", Text: `could be an enum of ["\x1b" "on"]`}}
	if !slices.Equal(s.Hints, want) {
		t.Errorf("got %q, want %q", s.Hints, want)
	}
	wantGo(t, s, "S string", "// "+schema.NeverSeen)
}

func TestManyTypesSuggestAMap(t *testing.T) {
	text := `{"n":1`
	for i := range manyRecords {
		name := string([]byte{'a' + byte(i/26), 'a' + byte(i%26)})
		text += `,"` + name + `":{"of_` + name + `":1}`
	}
	if s := infer(t, text+"}", Options{StructPaths: []string{"$"}}); len(s.Hints) == 0 || !strings.Contains(s.Hints[0].Text, "--map PATH") {
		t.Errorf("the hints are %v", s.Hints)
	}
}

func TestTypeNames(t *testing.T) {
	for text, want := range map[string][]string{
		`{"n":1,"owner":{"id":1},"assignee":{"id":2},"user":{"id":3}}`:      {"Owner User", "Assignee User"},
		`{"n":1,"_links":{"self":{"href":""},"html":{"href":""}}}`:          {"Self Link", "HTML Link"},
		`{"n":1,"livenessProbe":{"port":1},"readinessProbe":{"port":2}}`:    {"LivenessProbe Probe"},
		`{"n":1,"from":{"lat":1,"lng":2},"to":{"lat":3,"lng":4}}`:           {"From LatLng"},
		`{"run":{"n":1,"issue":{"id":1}},"issue":{"title":""},"ipv4":true}`: {"Issue RunIssue", "type Issue struct { Title", "IPv4 bool"},
		`{"commit":{"sha":"","n":1,"b":true,"commit":{"text":""}}}`:         {"Commit CommitDetail"},
		`{"n":1,"message":{"text":""}}`:                                     {"Message MessageDetail"},
	} {
		wantGo(t, infer(t, text, Options{}), want...)
	}
}
