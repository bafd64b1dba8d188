package records

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// A Format is input that has a schema, and may be binary. One load holds either
// JSON or binary messages, never both. The text of an error from one of its
// functions is shown as the problem of an [Error].
type Format struct {
	Name       string   // for errors and notes
	Extensions []string // of the files to take from a folder, beside those of JSON
	NoJSON     bool     // take none of JSON's

	// Detect tells how a file holds its messages; if nil, all files are JSON. head is
	// the decompressed file, or, if it is longer than MaxMessageBytes, the file's start.
	// It is never empty.
	Detect func(name string, head []byte) (Framing, error)
	// CheckJSON and CheckBinary see every message. The first may be nil.
	CheckJSON, CheckBinary func(message []byte) error
}

// A Framing is the way in which a file holds messages.
type Framing int

// The framings.
const (
	JSON      Framing = iota // in any form that a Reader takes
	Single                   // the file is one binary message
	Delimited                // each binary message follows its length as a varint
)

func (l *loader) readDetected(ctx context.Context, compressed io.Reader, name string) error {
	in := &decoder{raw: compressed, binary: true}
	defer in.close()
	head, err := io.ReadAll(io.LimitReader(in, MaxMessageBytes+1))
	if err != nil {
		return cmp.Or(ctx.Err(), fileError(name, err))
	}
	if err := ctx.Err(); err != nil || len(head) == 0 {
		return err
	}
	framing, err := l.format.Detect(name, head)
	switch {
	case err != nil:
		return l.reject(Origin{name, 1}, err.Error())
	case framing == JSON:
		l.firstJSON = cmp.Or(l.firstJSON, name)
	default:
		l.firstBinary = cmp.Or(l.firstBinary, name)
	}
	if l.firstJSON != "" && l.firstBinary != "" {
		return fmt.Errorf("%s is JSON and %s is binary; give samples of one kind", printable(l.firstJSON), printable(l.firstBinary))
	}
	all := io.MultiReader(bytes.NewReader(head), in)
	switch framing {
	case JSON:
		return l.readJSON(ctx, all, name)
	case Single:
		return l.offerBinary(head, Origin{name, 1})
	}
	return l.readDelimited(ctx, all, name)
}

func (l *loader) offerBinary(message []byte, origin Origin) error {
	if err := l.format.CheckBinary(message); err != nil {
		return l.reject(origin, err.Error())
	}
	l.offer(message, origin)
	return nil
}

// readDelimited gives up the rest of a file at a bad length, since nothing marks
// where the next message starts.
func (l *loader) readDelimited(ctx context.Context, stream io.Reader, name string) error {
	in := bufio.NewReader(stream)
	var message bytes.Buffer
	for at := (Origin{name, 1}); ctx.Err() == nil; at.Line++ {
		prefix, err := in.Peek(binary.MaxVarintLen64)
		if err != nil && !errors.Is(err, io.EOF) {
			return cmp.Or(ctx.Err(), fileError(name, err))
		}
		size, n := binary.Uvarint(prefix)
		switch {
		case len(prefix) == 0:
			return nil
		case n <= 0:
			return l.reject(at, "the length of this message is damaged or cut off")
		case size > MaxMessageBytes:
			return l.reject(at, fmt.Sprintf("the length of this message is damaged, or past the limit of %d MiB", MaxMessageBytes>>20))
		}
		_, _ = in.Discard(n) // peeked above
		message.Reset()
		switch got, err := io.CopyN(&message, in, int64(size)); {
		case errors.Is(err, io.EOF):
			return l.reject(at, fmt.Sprintf("this message ends after %s of %s; the file looks cut off", thousands(int(got)), Count(int(size), "byte")))
		case err != nil:
			return cmp.Or(ctx.Err(), fileError(name, err))
		}
		if err := l.offerBinary(message.Bytes(), at); err != nil {
			return err
		}
	}
	return ctx.Err()
}
