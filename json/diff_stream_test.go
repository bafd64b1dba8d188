package json_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

var errIO = errors.New("the stream broke")

// A feed is a reader that behaves the same whatever the size of the buffer it is given.
type feed struct {
	data      []byte
	chunk     int   // the most that one Read returns
	end       int   // where err occurs
	err       error // nil for a reader that does not fail
	transient bool  // err occurs only once
	eager     bool  // the last bytes come together with their error
	read      int
}

func randomFeed(r enginetest.Rand, data []byte) feed {
	f := feed{data: data, chunk: enginetest.Pick(r, 1, 1, 2, 3, 7, 64, 1<<20), end: len(data), eager: r.Chance(30)}
	if r.Chance(20) {
		// A reader that recovers after io.EOF is a file that is still being written.
		f.end, f.err = r.IntN(len(data)+1), enginetest.Pick(r, errIO, errIO, io.ErrUnexpectedEOF, io.EOF)
		f.transient = !f.eager && r.Chance(50)
		// A documented difference: from Go 1.27 on, io.EOF ends a number that goes on.
		if referenceIsV2 && errors.Is(f.err, io.EOF) && f.end > 0 && data[f.end-1]-'0' <= 9 {
			f.transient = false
		}
	}
	return f
}

func (f *feed) Read(p []byte) (int, error) {
	n := copy(p, f.data[f.read:min(f.end, f.read+f.chunk)])
	f.read += n
	if f.read < f.end || n > 0 && !f.eager {
		return n, nil
	}
	err := f.err
	if err == nil {
		return n, io.EOF
	}
	if f.transient {
		f.end, f.err = len(f.data), nil
	}
	return n, err
}

// A step is one use of a Decoder.
type step struct {
	name string
	into any // like the argument of Decode, if that is the step
	run  func(decoder) (any, error)
}

var (
	tokenStep  = step{name: "Token", run: func(d decoder) (any, error) { return d.Token() }}
	moreStep   = step{name: "More", run: func(d decoder) (any, error) { return d.More(), nil }}
	numberStep = step{name: "UseNumber", run: func(d decoder) (any, error) { d.UseNumber(); return nil, nil }}
	strictStep = step{name: "DisallowUnknownFields", run: func(d decoder) (any, error) { d.DisallowUnknownFields(); return nil, nil }}
)

func decodeStep(newTarget target) step {
	v := newTarget()
	return step{fmt.Sprintf("Decode(%.200s)", fmt.Sprintf("%T", v)), v, func(d decoder) (any, error) {
		v := newTarget()
		return v, d.Decode(v)
	}}
}

// A reading is a Decoder at work on its own copy of a feed.
type reading struct {
	feed    *feed
	decoder decoder
	results []any
}

func (s side) read(f feed) *reading { return &reading{feed: &f, decoder: s.newDecoder(&f)} }

// take runs a step. The output is the Decoder's offset and all that it has yet
// to consume, buffered or not.
func (g *reading) take(s step) outcome {
	return observe(func() ([]byte, error) {
		result, err := s.run(g.decoder)
		g.results = append(g.results, result)
		left := bytes.NewBufferString(fmt.Sprintf("InputOffset %d, then ", g.decoder.InputOffset()))
		if _, err := left.ReadFrom(g.decoder.Buffered()); err != nil {
			return nil, err
		}
		return append(left.Bytes(), g.feed.data[g.feed.read:]...), err
	})
}

// compareDecoders compares two Decoders after each step.
func (m *comparison) compareDecoders(f feed, steps []step) error {
	ours, theirs := m.ours.read(f), m.reference.read(f)
	var history []string
	failed := false
	for i, s := range steps {
		got, want := ours.take(s), theirs.take(s)
		history = append(history, s.name)
		failed = failed || want.err != ""
		if s.name == moreStep.name && got.handoffs > 0 {
			failed = failed || m.referenceFailsAfter(f, steps[:i+1])
		}
		err := m.compare(got, want, failed || rareToDecode(s.into, f.data))
		if err == nil && want.panicked() {
			break // a panic leaves a Decoder in no defined state
		}
		if err == nil && f.chunk == 1 && ours.feed.read > theirs.feed.read {
			err = fmt.Errorf("read %d bytes where %d suffice, which would block on a connection", ours.feed.read, theirs.feed.read)
		}
		if err == nil {
			// The last round takes in all results, in case a later step overwrote one.
			from := i
			if i == len(steps)-1 {
				from = 0
			}
			err = enginetest.Diff(ours.results[from:], theirs.results[from:])
		}
		if err != nil {
			return fmt.Errorf("Decoder with %+v: %w\nsteps: %s\n feed: chunk=%d end=%d err=%s transient=%t eager=%t\ninput: %#.1500q",
				m.config, err, strings.Join(history, ", "), f.chunk, f.end, describe(f.err), f.transient, f.eager, f.data)
		}
	}
	return nil
}

// referenceFailsAfter reports whether the next token is an error. More can meet one, and
// so hand it to the reference, but has no way to return it.
func (m *comparison) referenceFailsAfter(f feed, steps []step) bool {
	g := m.reference.read(f)
	for _, s := range steps {
		g.take(s)
	}
	return g.take(tokenStep).err != ""
}

func TestDecoderRandomSteps(t *testing.T) {
	m := newComparison(t, json.Config{})
	decodes := []step{decodeStep(func() any { return nil })}
	for _, typ := range append(enginetest.TypesOf("", 0, Left{}, ValueJSON{}, json.RawMessage{}), anyType, anyType, anyType) {
		decodes = append(decodes, decodeStep(zero(typ)))
	}
	enginetest.Run(t, 5000, func(r enginetest.Rand) error {
		var data []byte
		for range 1 + r.IntN(4) {
			data = append(append(data, randomJSON(r)...), enginetest.Pick(r, "", " ", "\n", "\n", "\r\n")...)
		}
		steps := make([]step, 1+r.IntN(30))
		decodeShare := enginetest.Pick(r, 0, 15, 50)
		for i := range steps {
			steps[i] = enginetest.Pick(r, tokenStep, tokenStep, moreStep)
			if r.Chance(decodeShare) {
				steps[i] = enginetest.Pick(r, decodes...)
			} else if r.Chance(3) {
				steps[i] = enginetest.Pick(r, numberStep, strictStep)
			}
		}
		return m.compareDecoders(randomFeed(r, damaged(r, 25, data)), steps)
	})
}

// TestDecoderRandomTypes reads values that follow one another, and values that
// are the elements of an array.
func TestDecoderRandomTypes(t *testing.T) {
	usual, strict := newComparison(t, json.Config{}), newComparison(t, json.Config{UseNumber: true, DisallowUnknownFields: true})
	if enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		typ := randomType(r)
		var (
			inputs [][]byte
			steps  []step
		)
		for range 1 + r.IntN(4) {
			inputs = append(inputs, inputFor(r, typ))
			if r.Chance(50) {
				steps = append(steps, moreStep)
			}
			steps = append(steps, decodeStep(randomTarget(r, typ)))
		}
		data := bytes.Join(inputs, []byte("\n"))
		if r.Chance(40) {
			data = fmt.Appendf(nil, "[%s]", bytes.Join(inputs, []byte(", ")))
			steps = append(append([]step{tokenStep}, steps...), moreStep, tokenStep)
		}
		if r.Chance(30) {
			steps = append(steps, decodeStep(zero(typ)))
		}
		return enginetest.Pick(r, usual, usual, strict).compareDecoders(randomFeed(r, damaged(r, 5, data)), steps)
	}) {
		usual.requireFewHandoffs(t)
	}
}

func TestDecoderDepth(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	decode := decodeStep(zero(reflect.TypeFor[Nest]()))
	for _, depth := range []int{10_000, 10_001, 10_002} {
		f := feed{data: nested("[", "", "]", depth), chunk: 1000, end: 2 * depth}
		check(m.compareDecoders(f, []step{decode, decode}))
		check(m.compareDecoders(f, []step{tokenStep, decode, tokenStep}))
	}
}

// A sink keeps each write apart, and fails one of them.
type sink struct {
	log          []byte
	writes, fail int
}

func (s *sink) Write(p []byte) (int, error) {
	if s.writes++; s.writes == s.fail {
		return 0, errIO
	}
	s.log = fmt.Appendf(s.log, "Write(%s)", p)
	return len(p), nil
}

func TestEncoderRandomSteps(t *testing.T) {
	matches := []*comparison{newComparison(t, json.Config{}), newComparison(t, json.Config{DisableHTMLEscape: true})}
	enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		m, typ, fail := enginetest.Pick(r, matches...), randomType(r), r.IntN(12)
		ourSink, theirSink := &sink{fail: fail}, &sink{fail: fail}
		ours, theirs := m.ours.newEncoder(ourSink), m.reference.newEncoder(theirSink)
		oddIndent := false
		for i := range 4 {
			setIndent, indent := r.Chance(30), enginetest.Pick(r, indents...)
			setEscape, escape := r.Chance(30), r.Chance(50)
			v := values.New(typ, r.Uint64()).Interface()
			if setIndent {
				oddIndent = rareIndent(indent)
			}
			encode := func(e encoder, s *sink) outcome {
				if setIndent {
					e.SetIndent(indent[0], indent[1])
				}
				if setEscape {
					e.SetEscapeHTML(escape)
				}
				return observe(func() ([]byte, error) {
					err := e.Encode(v)
					return s.log, err
				})
			}
			if err := m.compare(encode(ours, ourSink), encode(theirs, theirSink), rareToEncode(v) || oddIndent); err != nil {
				return fmt.Errorf("Encode number %d with %+v: %w\n type: %T", i+1, m.config, err, v)
			}
		}
		return nil
	})
}
