package msgpack_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"
	"testing/iotest"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

func TestStreamsOfRandomValues(t *testing.T) {
	enginetest.Run(t, 200, func(r enginetest.Rand) error {
		c := codecOf(t, msgpack.Config{Ownership: enginetest.Pick(r, msgpack.Shared, msgpack.Separate, msgpack.Aliased)})
		var stream bytes.Buffer
		enc, sent := c.NewEncoder(&stream), make([]reflect.Value, r.IntN(6))
		for i := range sent {
			sent[i] = randomValue(r)
			if err := enc.Encode(sent[i].Interface()); err != nil {
				return err
			}
		}
		reader := enginetest.Pick(r, iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader)
		dec, received := c.NewDecoder(reader(&stream)), make([]reflect.Value, len(sent))
		for i := range sent {
			received[i] = reflect.New(sent[i].Type().Elem())
			if err := dec.Decode(received[i].Interface()); err != nil {
				return err
			}
		}
		if err := dec.Decode(new(any)); err != io.EOF { //nolint:errorlint // it must not be wrapped
			return errors.Join(errors.New("want io.EOF"), err)
		}
		for i := range sent {
			if err := cameBack(received[i], sent[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// On a connection, a read past the end of a value would block.
func TestDecoderReadsNoMoreThanItNeeds(t *testing.T) {
	for _, text := range []string{"01", "a0", "'abc", "dc0000", "92 01 90", "d401 00", basketText} {
		in := bytes.NewReader(wire(text + " c0"))
		if err := msgpack.NewDecoder(iotest.OneByteReader(in)).Decode(new(any)); err != nil || in.Len() != 1 {
			t.Errorf("%s: %d bytes are left, want 1; error %v", text, in.Len(), err)
		}
	}
}

// A decoder that started over after each read would take hours.
func TestLongValueInTinyReads(t *testing.T) {
	const n = 1 << 19
	data := append(wire("dd 00080000"), make([]byte, n)...)
	var got []int8
	if err := msgpack.NewDecoder(iotest.OneByteReader(bytes.NewReader(data))).Decode(&got); err != nil || len(got) != n {
		t.Errorf("got %d elements, %v", len(got), err)
	}
}

func TestBuffered(t *testing.T) {
	in := bytes.NewReader(append(wire("'abc"), "and the rest"...))
	dec := msgpack.NewDecoder(in)
	err := dec.Decode(new(string))
	if rest, _ := io.ReadAll(io.MultiReader(dec.Buffered(), in)); err != nil || string(rest) != "and the rest" {
		t.Errorf("the rest is %q; error %v", rest, err)
	}
}

func TestDecoderGoesOnAfterATypeError(t *testing.T) {
	dec := msgpack.NewDecoder(bytes.NewReader(wire("9101 92 'a 02 9103 91c1")))
	var got []int
	errs := []error{dec.Decode(&got), dec.Decode(&got), dec.Decode(&got), dec.Decode(new(any))}
	if e, ok := errors.AsType[*msgpack.UnmarshalTypeError](errs[1]); !ok || e.Offset != 3 {
		t.Errorf("second value: %v; want offset 3 of the stream", errs[1])
	}
	if err := errors.Join(errs[0], errs[2], enginetest.Diff(got, []int{3})); err != nil {
		t.Error(err)
	}
	if e, ok := errors.AsType[*msgpack.SyntaxError](errs[3]); !ok || e.Offset != 9 {
		t.Errorf("fourth value: %v; want offset 9 of the stream", errs[3])
	}
}

// An endless reader repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestStreamLimits(t *testing.T) {
	for header, limit := range map[string]string{
		"c6 003ffffb": "", "c6 003ffffc": "MaxSize", "db ffffffff": "MaxSize", "dd ffffffff": "MaxSize", "df 7fffffff": "MaxSize",
	} {
		err := msgpack.NewDecoder(io.MultiReader(bytes.NewReader(wire(header)), endless(0))).Decode(new(any))
		e, ok := errors.AsType[*msgpack.LimitError](err)
		if limit == "" && err != nil || limit != "" && (!ok || e.Limit != limit || e.Max != 4<<20) {
			t.Errorf("%s: %v", header, err)
		}
	}
	if err := msgpack.NewDecoder(endless(0x91)).Decode(new(any)); !is[*msgpack.LimitError](err) {
		t.Errorf("endless nesting: %.200v", err)
	}

	// The limit is on each value, however the reads fall.
	for _, reader := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
		dec := codecOf(t, msgpack.Config{MaxSize: 4}).NewDecoder(reader(bytes.NewReader(wire("'abc 'def 'ghij"))))
		var s string
		if err := errors.Join(dec.Decode(&s), dec.Decode(&s)); err != nil {
			t.Error(err)
		}
		if err := dec.Decode(&s); !is[*msgpack.LimitError](err) || s != "def" {
			t.Errorf("got %q, %v", s, err)
		}
	}
}

func TestDecoderAllocatesNothingForADeclaredLength(t *testing.T) {
	data := wire("c6 003f0000 00")
	var err error
	used := allocated(func() { err = msgpack.NewDecoder(bytes.NewReader(data)).Decode(new(any)) })
	if err := truncated(err, data); err != nil || used > 256<<10 {
		t.Errorf("allocated %d bytes; %v", used, err)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, errBroken }

func TestDecoderStopsAtMalformedInput(t *testing.T) {
	dec := msgpack.NewDecoder(bytes.NewReader(wire("c1 01")))
	for range 2 {
		if err := dec.Decode(new(any)); !is[*msgpack.SyntaxError](err) {
			t.Error(err)
		}
	}
}

func TestStreamFailures(t *testing.T) {
	in := io.MultiReader(bytes.NewReader(wire("92 01")), iotest.ErrReader(errBroken))
	if err := msgpack.NewDecoder(in).Decode(new(any)); !errors.Is(err, errBroken) {
		t.Errorf("Decode: %v", err)
	}
	if err := msgpack.NewEncoder(brokenWriter{}).Encode(1); !errors.Is(err, errBroken) {
		t.Errorf("Encode: %v", err)
	}
	var out bytes.Buffer
	enc := msgpack.NewEncoder(&out)
	if bad, good := enc.Encode([]any{1, brokenPacker{}}), enc.Encode(2); bad == nil || good != nil || out.String() != "\x02" {
		t.Errorf("wrote %x, with errors %v and %v", &out, bad, good)
	}
}
