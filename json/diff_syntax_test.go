package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

// indents are prefixes and indents. Neither has to be white space.
var indents = [][2]string{{"", ""}, {"", "  "}, {"", "\t"}, {" ", ""}, {">", "--"}}

// compareWrites compares what two functions add to a buffer that is in use.
func compareWrites(name string, data []byte, rare bool, ours, reference func(*bytes.Buffer) error) error {
	run := func(write func(*bytes.Buffer) error) outcome {
		return observe(func() ([]byte, error) {
			out := bytes.NewBufferString("kept")
			err := write(out)
			return out.Bytes(), err
		})
	}
	if err := new(counts).compare(run(ours), run(reference), rare); err != nil {
		return fmt.Errorf("%s: %w\ninput: %#.1500q", name, err, data)
	}
	return nil
}

// compareSyntax compares Valid, Compact and HTMLEscape.
func compareSyntax(data []byte) error {
	want, before := std.Valid(data), json.ReferenceCalls()
	if got := json.Valid(data); got != want {
		return fmt.Errorf("Valid = %t, want %t\ninput: %#.1500q", got, want, data)
	}
	if want && json.ReferenceCalls() != before {
		return fmt.Errorf("Valid handed valid input to encoding/json\ninput: %#.1500q", data)
	}
	return errors.Join(
		compareWrites("Compact", data, false,
			func(out *bytes.Buffer) error { return json.Compact(out, data) },
			func(out *bytes.Buffer) error { return std.Compact(out, data) }),
		compareWrites("HTMLEscape", data, false,
			func(out *bytes.Buffer) error { json.HTMLEscape(out, data); return nil },
			func(out *bytes.Buffer) error { std.HTMLEscape(out, data); return nil }),
	)
}

func compareIndent(data []byte, indent [2]string) error {
	return compareWrites(fmt.Sprintf("Indent with %q", indent), data, rareIndent(indent),
		func(out *bytes.Buffer) error { return json.Indent(out, data, indent[0], indent[1]) },
		func(out *bytes.Buffer) error { return std.Indent(out, data, indent[0], indent[1]) })
}

func TestSyntaxFunctions(t *testing.T) {
	enginetest.Run(t, 10_000, func(r enginetest.Rand) error {
		data := damaged(r, 50, randomJSON(r))
		return errors.Join(compareSyntax(data), compareIndent(data, enginetest.Pick(r, indents...)))
	})
}

func TestMarshalIndentRandomTypes(t *testing.T) {
	var c counts
	enginetest.Run(t, 500, func(r enginetest.Rand) error {
		v, indent := values.New(randomType(r), r.Uint64()).Interface(), enginetest.Pick(r, indents...)
		got := observe(func() ([]byte, error) { return json.MarshalIndent(v, indent[0], indent[1]) })
		want := observe(func() ([]byte, error) { return std.MarshalIndent(v, indent[0], indent[1]) })
		if err := c.compare(got, want, rareToEncode(v) || rareIndent(indent)); err != nil {
			return fmt.Errorf("with %q: %w\n type: %T", indent, err, v)
		}
		return nil
	})
}

// documentTypes take, keep or skip a document of any shape.
var documentTypes = append(enginetest.TypesOf(
	Record{}, struct{}{}, std.RawMessage{}, []string{}, []float64{}, []int64{}, [0]int{}, map[string]string{}, []ValueJSON{},
), anyType)

// compareDocument passes data through every function that reads JSON.
func (m *comparison) compareDocument(data []byte) error {
	errs := []error{compareSyntax(data), m.marshal(std.RawMessage(data))}
	if len(data) < 2000 { // indentation grows with the square of the depth
		errs = append(errs, compareIndent(data, indents[1]))
	}
	for _, typ := range documentTypes {
		errs = append(errs, m.unmarshal(data, zero(typ)))
	}
	var decoded any
	if std.Unmarshal(data, &decoded) == nil {
		errs = append(errs, m.marshal(decoded))
	}
	errs = append(errs, m.compareDecoders(feed{data: data, chunk: 7, end: len(data)}, []step{decodeStep(zero(anyType)), tokenStep}))
	return errors.Join(errs...)
}

func jsonTestSuite(t *testing.T) []string {
	t.Helper()
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Skip("WIREFIT_TESTDATA does not name a folder that holds jsontestsuite")
	}
	paths, err := filepath.Glob(filepath.Join(root, "jsontestsuite", "test_*", "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no JSONTestSuite in %s (error: %v)", root, err)
	}
	return paths
}

func TestJSONTestSuite(t *testing.T) {
	paths := jsonTestSuite(t)
	m := newComparison(t, json.Config{})
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			valid, err := json.Valid(data), json.Unmarshal(data, new(any))
			if strings.HasPrefix(name, "y_") && (!valid || err != nil) || strings.HasPrefix(name, "n_") && (valid || err == nil) {
				t.Errorf("Valid = %t, Unmarshal = %v", valid, err)
			}
			if err := m.compareDocument(data); err != nil {
				t.Error(err)
			}
		})
	}
}
