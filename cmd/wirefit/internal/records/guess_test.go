package records_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func typeNamed(name string) *protocheck.Type {
	return &must(protosource.Open("testdata/events.proto", name, nil)).Type
}

// everyFraming has each name by itself, and the layers in their usual places.
var everyFraming = append(records.Framings(),
	"delimited+confluent", "be32+confluent", "newline+confluent", "hex+confluent", "base64+confluent", "snappy+delimited")

// read does what convert does. The type is nil for MessagePack, and the framing empty to guess it.
func read(in io.Reader, typ *protocheck.Type, framing records.Framing, eager bool) (messages [][]byte, err error) {
	reading := records.Reading{Format: records.Proto, Framing: framing}
	if typ == nil {
		reading.Format = records.Msgpack
	}
	r := records.NewFrameReader(in, reading)
	if r.Type = typ; framing == "" {
		if _, err := r.CheckedGuess(tree.Scorers(typ), eager, "the type", "--framing"); err != nil {
			return nil, err
		}
	}
	for {
		f, err := r.Next()
		if err == nil && typ != nil {
			err = typ.Check(f.Message)
		}
		if errors.Is(err, io.EOF) {
			return messages, nil
		} else if err != nil {
			return messages, err
		}
		messages = append(messages, bytes.Clone(f.Message))
	}
}

func equal(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }

// A sample is random messages in a framing.
type sample struct {
	typ      *protocheck.Type
	framing  records.Framing
	messages [][]byte
	data     []byte
}

func (s sample) String() string {
	name := "MessagePack"
	if s.typ != nil {
		name = string(s.typ.Message.FullName())
	}
	return fmt.Sprintf("%d of %s as %s, %.400q", len(s.messages), name, s.framing, s.data)
}

// forEachSample calls visit with rounds samples in each format and framing, of each of which it
// returns the share that visit accepts. WIREFIT_ROUNDS multiplies the rounds.
func forEachSample(rounds int, visit func(generator, sample) bool) map[records.Reading]float64 {
	factor, _ := strconv.Atoi(os.Getenv("WIREFIT_ROUNDS"))
	rounds *= max(factor, 1)
	types := []*protocheck.Type{typeNamed("Event"), typeNamed("Batch"), typeNamed("Names"), typeNamed("Key"), typeNamed("Event.Point")}
	g, shares := generator{rand.New(rand.NewPCG(1, 2))}, map[records.Reading]float64{}
	for _, framing := range everyFraming {
		for _, format := range []records.Format{records.Proto, records.Msgpack} {
			reading := records.Reading{Format: format, Framing: framing}
			for range rounds {
				s, n := sample{framing: framing}, []int{1, 2, 3, 12}[g.IntN(4)]
				header := binary.BigEndian.AppendUint32([]byte{0}, []uint32{1, 10, 100_042, 1 + g.Uint32N(3000)}[g.IntN(4)])
				if reading.OneMessage() {
					n = 1
				}
				if format == records.Proto {
					i := g.IntN(len(types))
					s.typ, header = types[i], append(header, []string{"\x00", "\x02\x02", "\x02\x04", "\x02\x06", "\x04\x00\x00"}[i]...)
					s.messages = g.messages(s.typ.Message, n)
				} else {
					s.messages = g.messages(nil, n)
				}
				if s.data = frame(framing, header, s.messages); visit(g, s) {
					shares[reading] += 1 / float64(rounds)
				}
			}
		}
	}
	return shares
}

func TestGuessIsRightOrRefused(t *testing.T) {
	shares := forEachSample(60, func(_ generator, s sample) bool {
		got, err := read(bytes.NewReader(s.data), s.typ, "", false)
		if err == nil && !equal(got, s.messages) {
			t.Errorf("%v: read as %d others", s, len(got))
		}
		return err == nil
	})
	for reading, share := range shares {
		floor := 0.85
		if reading.Format == records.Proto && reading.Framing.IsText() && !reading.Framing.HasConfluent() {
			floor = 0.6 // an empty message is a blank line, which is refused
		}
		if t.Logf("%5.1f%% right: %v", 100*share, reading); share < floor {
			t.Errorf("%v: only %.0f%% are right, and the rest refused", reading, 100*share)
		}
	}
	if len(shares) != 2*len(everyFraming) {
		t.Errorf("only %d readings were ever right", len(shares))
	}
}

// A pipe is guessed as it arrives, from less of it.
func TestEagerGuessIsRightOrRefused(t *testing.T) {
	shares := forEachSample(25, func(g generator, s sample) bool {
		split := g.IntN(len(s.data) + 1)
		got, err := read(io.MultiReader(bytes.NewReader(s.data[:split]), bytes.NewReader(s.data[split:])), s.typ, "", true)
		if err == nil && !equal(got, s.messages) {
			t.Errorf("%v: split at %d, read as %d others", s, split, len(got))
		}
		return err == nil
	})
	for _, framing := range everyFraming {
		if share := shares[records.Reading{Format: records.Msgpack, Framing: framing}]; share < 0.7 {
			t.Errorf("%s: only %.0f%% are right, and the rest refused", framing, 100*share)
		}
	}
}

func TestNewlineAfterANumberIsNoRecordOnASlowPipe(t *testing.T) {
	for _, value := range []string{"\xcd\x01\x01", "\xcb\x40\x01\x00\x00\x00\x00\x00\x00", "\xc3"} {
		data := strings.Repeat(value+"\n", 3)
		for split := range len(data) {
			got, err := read(io.MultiReader(strings.NewReader(data[:split]), strings.NewReader(data[split:])), nil, "", true)
			if err == nil && !equal(got, slices.Repeat([][]byte{[]byte(value)}, 3)) {
				t.Errorf("%q, split at %d, is read as %q", data, split, got)
			}
		}
	}
}

// Where a length or a value says that more must come, the records before the cut are all that is read.
func TestCutOffInputIsNotReadAsOtherRecords(t *testing.T) {
	forEachSample(40, func(g generator, s sample) bool {
		separator := s.framing.Separator()
		hasLength := separator != records.Single && separator != records.Newline && !s.framing.IsText()
		if len(s.data) < 16 || s.typ != nil && !hasLength {
			return true
		}
		s.data = s.data[:8+g.IntN(len(s.data)-8)]
		if got, err := read(bytes.NewReader(s.data), s.typ, "", false); err == nil && !equal(got, s.messages[:min(len(got), len(s.messages))]) {
			t.Errorf("%v: read as %d others", s, len(got))
		}
		return true
	})
}

func TestCutOffLengthIsNoConfluentHeader(t *testing.T) {
	for _, cut := range []string{
		"\x00\x00\x00\x14\x94\x81\xa1n\xcep?\xb5\xcb\n", // also a schema id, a map and a newline
		"\x00\x00\x00\x06\x91\xce\x13o\x19s\x00\x00\x00\x19\x82\xa4city",
	} {
		if got, err := read(strings.NewReader(cut), nil, "", false); err == nil {
			t.Errorf("%q is read as %q", cut, got)
		}
	}
}

// The first 32 bytes are also one delimited message, with a field that the type lacks.
func TestSnappyBlockOnASlowPipeIsNotItsFirstBytes(t *testing.T) {
	const message = "\n\n.q 3BDwqkj\n\x03v-x\n\ns_Cbv:e-ul"
	const block = "\x1fx\x1d" + message + "\x00"
	got, err := read(io.MultiReader(strings.NewReader(block[:32]), strings.NewReader(block[32:])), typeNamed("Names"), "", true)
	if err == nil && !equal(got, [][]byte{[]byte(message), {}}) {
		t.Errorf("read as %q", got)
	}
}

// Where field 1 may hold anything, both meanings of 0x0a often fit, and the reader must stop.
func TestNewlinesAmongManyMessagesAreRightOrRefused(t *testing.T) {
	const files = 20
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for _, c := range []struct {
		name  string
		floor int // of the files that are read to the end
	}{{"Event", files - 2}, {"Batch", files - 2}, {"Names", 0}, {"Key", 0}} {
		typ, whole := typeNamed(c.name), 0
		for range files {
			want := g.messages(typ.Message, 200)
			got, err := read(bytes.NewReader(frame(records.Newline, nil, want)), typ, records.Newline, false)
			if err == nil {
				whole++
			}
			if !equal(got, want[:min(len(got), len(want))]) || err == nil && len(got) != len(want) {
				t.Errorf("%s: %d messages are read, and not all are right: %v", c.name, len(got), err)
			}
		}
		if whole < c.floor {
			t.Errorf("%s: only %d of %d files are read to the end", c.name, whole, files)
		}
	}
}
