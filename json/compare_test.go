package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

// An outcome is all that can be seen of one call, apart from its target.
type outcome struct {
	output   string
	err      string // empty on success
	calls    []string
	handoffs int64
}

// observe runs f. A panic counts as a kind of error, since encoding/json
// passes on those of user methods.
func observe(f func() ([]byte, error)) (o outcome) {
	calls = nil
	before := json.ReferenceCalls()
	defer func() {
		if p := recover(); p != nil {
			o.err = fmt.Sprint("panic: ", p)
		}
		o.calls, o.handoffs = sortKeyCalls(calls), json.ReferenceCalls()-before
	}()
	output, err := f()
	return outcome{output: string(output), err: describe(err)}
}

func (o outcome) panicked() bool { return strings.HasPrefix(o.err, "panic: ") }

func referenceEncoding(v any) outcome {
	return observe(func() ([]byte, error) { return std.Marshal(v) })
}

// sortKeyCalls orders each run of calls that encode the keys of a map.
func sortKeyCalls(log []string) []string {
	for start := 0; start < len(log); start++ {
		end := start
		for end < len(log) && strings.HasPrefix(log[end], encodedKey) {
			end++
		}
		slices.Sort(log[start:end])
		start = end
	}
	return log
}

// describe spells out the type, message and fields of err and all it wraps.
//
//nolint:errorlint // Each link of the chain is examined in turn.
func describe(err error) string {
	if err == nil {
		return ""
	}
	text := fmt.Sprintf("%T %q", err, err.Error())
	if slices.Contains([]error{io.EOF, io.ErrUnexpectedEOF, errUser, errIO}, err) {
		text += " (the sentinel)"
	}
	switch e := err.(type) {
	case *std.SyntaxError:
		text += fmt.Sprint(" Offset=", e.Offset)
	case *std.UnmarshalTypeError:
		text += fmt.Sprintf(" Offset=%d Struct=%q Field=%q Value=%q Type=%v", e.Offset, e.Struct, e.Field, e.Value, e.Type)
	case *std.UnsupportedValueError:
		if e.Value.IsValid() {
			text += fmt.Sprint(" Value of type ", e.Value.Type())
		}
	case *std.MarshalerError:
		text += fmt.Sprint(" Type=", e.Type)
	}
	if inner := errors.Unwrap(err); inner != nil {
		text += " wrapping " + describe(inner)
	}
	return text
}

// differs says how our outcome differs from the reference's, if it does.
func (o outcome) differs(want outcome) error {
	if o.err != want.err {
		return fmt.Errorf("errors differ\n  got: %.900s\n want: %.900s", o.err, want.err)
	}
	if err := textDiff("outputs", o.output, want.output); err != nil {
		return err
	}
	return textDiff("method calls", strings.Join(o.calls, "; "), strings.Join(want.calls, "; "))
}

func textDiff(what, got, want string) error {
	if got == want {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(at-80, 0)
	return fmt.Errorf("%s differ at byte %d\n  got: %#.240q\n want: %#.240q", what, at, got[from:], want[from:])
}

// counts holds the number of comparisons, and of those that the library did without a
// handoff. Without it the tests might be comparing encoding/json with itself.
type counts struct{ cases, withoutHandoff int }

// compare compares two outcomes. Unless the reference fails or the case is rare,
// the library must not have handed any of it over.
func (c *counts) compare(got, want outcome, rare bool) error {
	c.cases++
	if err := got.differs(want); err != nil || want.err != "" || rare {
		return err
	}
	c.withoutHandoff++
	if got.handoffs != 0 {
		return errors.New("handed to encoding/json, though valid and not a listed construct")
	}
	return nil
}

func (c *counts) requireFewHandoffs(t *testing.T) {
	t.Helper()
	t.Logf("%d of %d cases had to be done without encoding/json", c.withoutHandoff, c.cases)
	if c.withoutHandoff*2 <= c.cases {
		t.Error("that is too few")
	}
}

type encoder interface {
	Encode(any) error
	SetEscapeHTML(bool)
	SetIndent(prefix, indent string)
}

type decoder interface {
	Decode(any) error
	Token() (std.Token, error)
	More() bool
	InputOffset() int64
	Buffered() io.Reader
	UseNumber()
	DisallowUnknownFields()
}

// A side is one of the two implementations, in some configuration.
type side struct {
	marshal    func(any) ([]byte, error)
	append     func([]byte, any) ([]byte, error)
	unmarshal  func([]byte, any) error
	newEncoder func(io.Writer) encoder
	newDecoder func(io.Reader) decoder
}

// A comparison compares the library with encoding/json.
type comparison struct {
	counts
	config          json.Config
	ours, reference side
	unmarshalIn     func(*arena.Arena, []byte, any) error
}

// newComparison uses the package's functions for the zero Config, and otherwise a Codec.
func newComparison(tb testing.TB, config json.Config) *comparison {
	tb.Helper()
	m := &comparison{config: config, reference: referenceSide(config), unmarshalIn: json.UnmarshalIn, ours: side{
		json.Marshal, json.Append, json.Unmarshal,
		func(w io.Writer) encoder { return json.NewEncoder(w) },
		func(r io.Reader) decoder { return json.NewDecoder(r) },
	}}
	if !reflect.ValueOf(config).IsZero() {
		codec, err := json.New(config)
		if err != nil {
			tb.Fatal(err)
		}
		m.unmarshalIn = codec.UnmarshalIn
		m.ours = side{
			codec.Marshal, codec.Append, codec.Unmarshal,
			func(w io.Writer) encoder { return codec.NewEncoder(w) },
			func(r io.Reader) decoder { return codec.NewDecoder(r) },
		}
	}
	return m
}

// referenceSide gets the effect of a Config from encoding/json, which has those
// options only on its Encoder and Decoder.
func referenceSide(config json.Config) side {
	s := side{marshal: std.Marshal, unmarshal: std.Unmarshal}
	s.newEncoder = func(w io.Writer) encoder {
		e := std.NewEncoder(w)
		e.SetEscapeHTML(!config.DisableHTMLEscape)
		return e
	}
	s.newDecoder = func(r io.Reader) decoder {
		d := std.NewDecoder(r)
		if config.UseNumber {
			d.UseNumber()
		}
		if config.DisallowUnknownFields {
			d.DisallowUnknownFields()
		}
		return d
	}
	if config.DisableHTMLEscape {
		s.marshal = func(v any) ([]byte, error) {
			var out bytes.Buffer
			err := s.newEncoder(&out).Encode(v)
			return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
		}
	}
	if config.UseNumber || config.DisallowUnknownFields {
		s.unmarshal = func(data []byte, v any) error {
			if !std.Valid(data) {
				return std.Unmarshal(data, v)
			}
			return s.newDecoder(bytes.NewReader(data)).Decode(v)
		}
	}
	return s
}

// marshal compares Marshal and Append of v.
func (m *comparison) marshal(v any) error {
	want := observe(func() ([]byte, error) { return m.reference.marshal(v) })
	var kept []byte
	got := observe(func() (_ []byte, err error) {
		kept, err = m.ours.marshal(v)
		return kept, err
	})
	err := m.compare(got, want, rareToEncode(v))
	if err == nil {
		clear(kept) // the caller's to change
		err = m.append(v, want)
	}
	if err != nil {
		return fmt.Errorf("Marshal with %+v: %w\n type: %.1500s\n json: %#.600q", m.config, err, fmt.Sprintf("%T", v), want.output)
	}
	return nil
}

// append checks Append to a buffer with room for half of the output, for just all, or for much more.
func (m *comparison) append(v any, want outcome) error {
	const prefix = "prefix"
	room := len(prefix) + []int{len(want.output) / 2, len(want.output), len(want.output) + 3000}[m.cases%3]
	canary := bytes.Repeat([]byte{0xee}, 64)
	buffer := slices.Concat([]byte(prefix), make([]byte, room-len(prefix)), canary)
	got := observe(func() ([]byte, error) {
		out, err := m.ours.append(buffer[:len(prefix):room], v)
		if err != nil {
			return []byte(prefix), err
		}
		return out, nil
	})
	if !bytes.HasPrefix(buffer, []byte(prefix)) || !bytes.HasSuffix(buffer, canary) {
		return errors.New("Append wrote outside the spare capacity of its buffer")
	}
	if !want.panicked() {
		want.output = prefix + want.output
	}
	if err := got.differs(want); err != nil {
		return fmt.Errorf("Append: %w", err)
	}
	return nil
}

// A target makes equal arguments for Unmarshal, one for each side.
type target func() any

func zero(t reflect.Type) target { return func() any { return reflect.New(t).Interface() } }

func prefilled(t reflect.Type, seed uint64) target {
	return func() any { return values.New(t, seed).Interface() }
}

// unmarshal compares Unmarshal and UnmarshalIn of input, and what they leave in the target.
func (m *comparison) unmarshal(input []byte, newTarget target) error {
	ours, theirs := newTarget(), newTarget()
	rare := rareToDecode(ours, input)
	data := bytes.Clone(input)
	want := observe(func() ([]byte, error) { return nil, m.reference.unmarshal(input, theirs) })
	got := observe(func() ([]byte, error) { return nil, m.ours.unmarshal(data, ours) })

	err := m.compare(got, want, rare)
	if err == nil {
		err = textDiff("inputs after the call", string(data), string(input))
	}
	if err == nil {
		clear(data) // the result must not point into it
		err = enginetest.Diff(ours, theirs)
	}
	if err == nil {
		err = enginetest.WithArena(func(a *arena.Arena) error {
			target, data := newTarget(), bytes.Clone(input)
			got := observe(func() ([]byte, error) { return nil, m.unmarshalIn(a, data, target) })
			clear(data)
			if err := errors.Join(got.differs(want), enginetest.Diff(target, theirs)); err != nil {
				return fmt.Errorf("in an arena: %w", err)
			}
			return nil
		})
	}
	if err != nil {
		return fmt.Errorf("Unmarshal with %+v: %w\n type: %.1500s\n held: %.400s\ninput: %#.1500q\nerror: %.300s",
			m.config, err, fmt.Sprintf("%T", ours), referenceEncoding(newTarget()).output, input, want.err)
	}
	return nil
}

// reporter returns a function that fails the test with any error that it is
// given, and ends the test after a few.
func reporter(t *testing.T) func(error) {
	failures := 0
	return func(err error) {
		t.Helper()
		if err == nil {
			return
		}
		t.Error(err)
		if failures++; failures == 5 {
			t.FailNow()
		}
	}
}
