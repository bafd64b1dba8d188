package records

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// forEachReading runs a test on each format in each framing of the table, with messages
// that the reading can hold and their framed bytes.
func forEachReading(t *testing.T, test func(t *testing.T, r Reading, messages []string, framed string)) {
	samples := map[Format][]string{
		Proto:   {"\x0a\xc8\x01" + strings.Repeat("x", 200), "", "\x08\x01"},
		Msgpack: {"\xd9\xc8" + strings.Repeat("x", 200), "\x80", "\x92\x01\x81\xa1a\xc0"},
	}
	for _, framing := range append(Framings(), "newline+confluent", "base64+confluent", "be32+confluent", "snappy+grpc") {
		for format, messages := range samples {
			t.Run(string(format)+" "+string(framing), func(t *testing.T) {
				r := Reading{format, framing}
				if r.OneMessage() {
					messages = messages[:1]
				}
				var framed strings.Builder
				out := bufio.NewWriter(&framed)
				w := NewFrameWriter(out, r)
				w.Confluent = ConfluentHeader{SchemaID: 10, Indexes: []int{5, 0}}
				var err error
				for _, m := range messages {
					err = errors.Join(err, w.Begin(len(m)))
					w.Write([]byte(m[:len(m)/2]))
					w.Write([]byte(m[len(m)/2:]))
					err = errors.Join(err, w.End())
				}
				if err := errors.Join(err, w.Close(), out.Flush()); err != nil {
					t.Fatal(err)
				}
				test(t, r, messages, framed.String())
			})
		}
	}
}

// marksEnd reports whether a message cannot seem whole without its last byte.
func marksEnd(r Reading) bool {
	l := r.Framing.layers()
	return !l.snappy && l.footer == "" && (l.appendHeader != nil || r.Format == Msgpack)
}

func readAll(in io.Reader, r Reading) (messages []string, err error) {
	for frames := NewFrameReader(in, r); ; {
		f, err := frames.Next()
		if err != nil {
			return messages, err
		}
		messages = append(messages, string(f.Message))
	}
}

func TestFramingsRoundTrip(t *testing.T) {
	forEachReading(t, func(t *testing.T, r Reading, messages []string, framed string) {
		got, err := readAll(iotest.OneByteReader(strings.NewReader(framed)), r)
		if !errors.Is(err, io.EOF) || !slices.Equal(got, messages) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestCutOffInputGivesOnlyWholeMessages(t *testing.T) {
	forEachReading(t, func(t *testing.T, r Reading, messages []string, framed string) {
		if !marksEnd(r) { // only parsing it can tell
			return
		}
		cleanEnds := 0
		for size := range len(framed) {
			got, err := readAll(strings.NewReader(framed[:size]), r)
			damage, _ := errors.AsType[*FrameError](err)
			if errors.Is(err, io.EOF) {
				cleanEnds++
			} else if damage == nil || !damage.Cut {
				t.Errorf("%d bytes: %v", size, err)
			}
			if !slices.Equal(got, messages[:len(got)]) {
				t.Errorf("%d bytes: got %q", size, got)
			}
		}
		if cleanEnds != len(messages) {
			t.Errorf("%d prefixes end cleanly, want %d", cleanEnds, len(messages))
		}
	})
}

func TestReadErrorIsNotTakenForTheEnd(t *testing.T) {
	broken := errors.New("broken")
	forEachReading(t, func(t *testing.T, r Reading, messages []string, framed string) {
		for size := range len(framed) + 1 {
			if size > 20 && size < len(framed)-80 { // within the long string
				continue
			}
			got, err := readAll(io.MultiReader(strings.NewReader(framed[:size]), iotest.ErrReader(broken)), r)
			if !errors.Is(err, broken) || !slices.Equal(got, messages[:len(got)]) {
				t.Errorf("%d bytes: got %q, %v", size, got, err)
			}
		}
	})
}

// Reading past a message would stall on a slow pipe.
func TestReaderWaitsForNoLaterByte(t *testing.T) {
	forEachReading(t, func(t *testing.T, r Reading, messages []string, framed string) {
		if l := r.Framing.layers(); l.snappy || !marksEnd(r) && r.Format == Proto && l.encoder == nil { // what follows shows the end
			return
		}
		in := strings.NewReader(framed)
		frames := NewFrameReader(iotest.OneByteReader(in), r)
		for range messages {
			if _, err := frames.Next(); err != nil || int(frames.Offset()) != len(framed)-in.Len() {
				t.Errorf("%d bytes read for %d consumed: %v", len(framed)-in.Len(), frames.Offset(), err)
			}
		}
	})
}
