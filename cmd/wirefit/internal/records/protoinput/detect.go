package protoinput

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// A detector tells how files hold their messages. First bytes prove nothing: 0x0a is
// a newline, the tag of field 1 and a length, and 0x7b is a brace and a length. So it
// tries each reading against the schema.
type detector struct {
	*Schema
	ctx   context.Context
	last  records.Framing // of the latest binary file, which settles a tie
	files map[records.Framing]int
	ties  int
}

// judged is how many messages at the start of a file decide its framing.
const judged = 100

// A reading is how well the bytes fit one binary framing.
type reading struct {
	share float64 // of the bytes that known fields account for
	flaw  error
}

func (d *detector) detect(name string, head []byte) (records.Framing, error) {
	framing, err := d.choose(name, head)
	if err == nil {
		d.files[framing]++
	}
	return framing, err
}

func (d *detector) choose(name string, head []byte) (records.Framing, error) {
	first, wellFormed := d.asJSON(head)
	text := looksLikeText(head)
	if wellFormed && text {
		if _, _, err := d.fromJSON(first); err == nil {
			return records.JSON, nil
		}
	}
	single, stream := d.asSingle(head), d.asStream(head)
	if single.flaw != nil && stream.flaw != nil {
		// The reader of JSON knows best what is wrong with a text.
		if bytes.HasPrefix(first, []byte(`{"`)) || text && !slices.Contains(BinaryExtensions, records.Extension(name)) {
			return records.JSON, nil
		}
		// A stream that fits for the most part is damaged, and its reader says where.
		if stream.share < 0.5 {
			return 0, fmt.Errorf("this is not JSON, and does not fit %s as one binary message (%w) or as a stream with a varint length before each (%w)",
				d.Message.FullName(), single.flaw, stream.flaw)
		}
	}
	switch {
	case stream.share > single.share && (stream.flaw == nil || stream.share >= 0.5):
		d.last = records.Delimited
	case stream.share == single.share && stream.flaw == nil:
		d.ties++
	case single.flaw == nil:
		d.last = records.Single
	}
	return d.last, nil
}

// asJSON returns the first message if head starts as JSON, in any encoding, and
// reports whether it goes on so.
func (d *detector) asJSON(head []byte) (first []byte, wellFormed bool) {
	r := records.NewReader(d.ctx, bytes.NewReader(head), "", records.Options{})
	defer r.Close()
	for range judged {
		message, _, err := r.Next()
		if err != nil {
			return first, first != nil && errors.Is(err, io.EOF)
		}
		if first == nil {
			first = bytes.Clone(message)
		}
	}
	return first, true
}

// looksLikeText reports whether head has a byte-order mark of UTF-16, or starts
// without the small numbers that most tags and lengths are.
func looksLikeText(head []byte) bool {
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return true
	}
	return !slices.ContainsFunc(head[:min(len(head), 4096)], func(b byte) bool {
		return b < 0x1a && b != '\t' && b != '\n' && b != '\r'
	})
}

func (d *detector) asSingle(head []byte) reading {
	if len(head) > records.MaxMessageBytes {
		return reading{flaw: fmt.Errorf("it is larger than the limit of %d MiB", records.MaxMessageBytes>>20)}
	}
	if err := d.judge(head); err != nil {
		return reading{flaw: err}
	}
	return reading{share: d.explained(head) / float64(len(head))}
}

// explained returns how many bytes of a message its known fields account for.
func (d *detector) explained(wire []byte) float64 { return float64(min(d.knownBytes(wire), len(wire))) }

func (d *detector) asStream(head []byte) (r reading) {
	var explained float64
	rest, filled := head, 0
	for n := 1; len(rest) > 0 && filled < judged; n++ {
		wire, size := protowire.ConsumeBytes(rest)
		if size < 0 {
			if len(head) <= records.MaxMessageBytes || filled == 0 { // else it is head that is cut
				r.flaw, rest = cmp.Or(r.flaw, fmt.Errorf("message %d runs past the end", n)), nil
			}
			break
		}
		if rest = rest[size:]; len(wire) == 0 { // any zero byte reads so
			continue
		}
		filled++
		if err := d.judge(wire); err != nil {
			r.flaw = cmp.Or(r.flaw, fmt.Errorf("message %d: %w", n, err))
		} else {
			explained += d.explained(wire) + float64(size-len(wire))
		}
	}
	if filled == 0 {
		r.flaw = cmp.Or(r.flaw, errors.New("all messages are empty"))
	}
	r.share = explained / float64(len(head)-len(rest))
	return r
}

// notes says what was assumed.
func (d *detector) notes() (notes []string) {
	for framing, as := range []string{
		records.JSON:      "Read %s as the JSON form of %s.",
		records.Single:    "Read %s as binary %s, one message to a file.",
		records.Delimited: "Read %s as binary %s, with a varint length before each message.",
	} {
		if n := d.files[records.Framing(framing)]; n > 0 {
			notes = append(notes, fmt.Sprintf(as, records.Count(n, "file"), d.Message.FullName()))
		}
	}
	if d.ties > 0 {
		notes = append(notes, fmt.Sprintf("%s could be read either as one message or as a stream; check the number of messages.", records.Count(d.ties, "file")))
	}
	return notes
}
