package records

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Schema describes a Protobuf message type to [LoadSchema]. The text of an error from one
// of its checks becomes the problem of an [Error].
type Schema struct {
	Name      string
	Type      *protocheck.Type // may be nil
	NewScorer func(Reading) Scorer
	// CheckJSON and CheckBinary see every message.
	CheckJSON, CheckBinary func(message []byte) error
}

// LoadSchema is [Load] for the messages of a schema, which may be JSON or Protobuf but not
// both. Unless o gives a framing, the content of each file decides how it is read.
func LoadSchema(ctx context.Context, paths []string, o Options, s Schema) (*Set, error) {
	l := loader{filter: o.Framing.Files(JSON, Proto), options: o, schema: &s, readAs: map[Framing]int{}}
	return l.load(ctx, paths)
}

// readWithSchema reads a file that may be JSON or binary.
func (l *loader) readWithSchema(ctx context.Context, in *files.Input) error {
	framing := l.options.Framing
	r := NewFrameReader(in, Reading{Proto, framing})
	r.Type = l.schema.Type
	if !r.window.need(1) && framing != Single {
		return r.Err()
	}
	isJSON := false
	var refusal error
	if framing == "" {
		framing, isJSON, refusal = l.detect(ctx, r, in.Name)
	}
	if warning := in.CompressionWarning(); warning != "" {
		l.warnings = append(l.warnings, warning)
		if refusal != nil {
			refusal = fmt.Errorf("%w. %s", refusal, warning)
		}
	}
	switch {
	case refusal != nil && r.Err() != nil:
		return r.Err()
	case refusal != nil:
		return l.reject(Origin{in.Name, 1}, refusal.Error())
	case isJSON:
		l.jsonFiles, l.firstJSON = l.jsonFiles+1, cmp.Or(l.firstJSON, in.Name)
	default:
		l.readAs[framing]++
		l.firstBinary = cmp.Or(l.firstBinary, in.Name)
	}
	if l.firstJSON != "" && l.firstBinary != "" {
		return fmt.Errorf("%s is JSON and %s is binary; give samples of one kind", text.FileName(l.firstJSON), text.FileName(l.firstBinary))
	}
	if isJSON {
		return l.readJSON(newJSONReader(ctx, files.UTF8(&r.window), in.Name, l.options))
	}
	return l.readFrames(r, in.Name)
}

// detect tells JSON from Protobuf, and guesses the framing. The first bytes prove nothing:
// 0x0a is a newline, the tag of field 1 and a length, and 0x7b is a brace and a length. So
// it tries each against the schema.
func (l *loader) detect(ctx context.Context, r *FrameReader, name string) (framing Framing, isJSON bool, err error) {
	first, wellFormed := peekJSON(ctx, &r.window)
	isText := looksLikeText(&r.window)
	if wellFormed && isText && l.schema.CheckJSON(first) == nil {
		return "", true, nil
	}
	g, err := r.CheckedGuess(l.schema.NewScorer, false, l.schema.Name, "--framing")
	isText = isText && (g.Reencoded == "" || JSON.hasExtensionOf(name)) && !g.Framing.IsText()
	// The JSON reader gives the best account of what is wrong with a text.
	if errors.Is(err, ErrJSON) || !g.Intact && (bytes.HasPrefix(first, []byte(`{"`)) || isText && !g.Fits() && !Proto.hasExtensionOf(name)) {
		return "", true, nil
	}
	return g.Framing, false, err
}

// peekJSON returns the first message if the input starts as JSON, in any encoding, and
// reports whether the next ones are JSON too.
func peekJSON(ctx context.Context, w *window) (first []byte, wellFormed bool) {
	const enough = 100 // messages
	r := newJSONReader(ctx, files.UTF8(io.LimitReader(&peeker{window: w}, MaxMessageBytes+1)), "", Options{})
	for range enough {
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

// looksLikeText reports whether the input has a UTF-16 byte-order mark, or starts without
// the small numbers that most tags and lengths are.
func looksLikeText(w *window) bool {
	const enough = 4096 // bytes
	w.need(enough)
	head := w.bytes()[:min(len(w.bytes()), enough)]
	if hasUTF16Mark(head) {
		return true
	}
	return !slices.ContainsFunc(head, func(b byte) bool { return b < 0x1a && b != '\t' && b != '\n' && b != '\r' })
}

// readFrames gives up the rest of a file at a damaged header, since nothing marks where the
// next message starts.
func (l *loader) readFrames(r *FrameReader, name string) error {
	for {
		f, err := r.Next()
		switch {
		case f == nil && r.Err() == nil:
			if note := r.BlankLinesNote(name); note != "" {
				l.warnings = append(l.warnings, note)
			}
			return nil
		case f == nil:
			return err
		case err == nil && f.Confluent != nil && l.schema.Type != nil:
			err = l.schema.Type.CheckIndexes(f.Confluent.Indexes)
		}
		if err == nil {
			err = l.schema.CheckBinary(f.Message)
		}
		if err != nil && l.stats.FirstBad == nil {
			err = r.Explain(err, l.schema.NewScorer)
		}
		if at := (Origin{name, f.Number}); err == nil {
			l.offer(f.Message, at)
		} else if err := l.reject(at, err.Error()); err != nil {
			return err
		}
	}
}

// readingNotes says how the files were read.
func (l *loader) readingNotes() (notes []string) {
	if l.jsonFiles > 0 {
		notes = append(notes, fmt.Sprintf("Read %s as the JSON form of %s.", text.Count(l.jsonFiles, "file"), l.schema.Name))
	}
	for _, framing := range slices.Sorted(maps.Keys(l.readAs)) {
		how := framing.Phrase()
		if framing == Single {
			how = "one message to a file"
		}
		notes = append(notes, fmt.Sprintf("Read %s as binary %s, %s.", text.Count(l.readAs[framing], "file"), l.schema.Name, how))
	}
	return append(notes, l.warnings...)
}
