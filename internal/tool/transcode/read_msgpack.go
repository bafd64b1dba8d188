package transcode

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/tool/msgwalk"
	"github.com/wirefit/wirefit/internal/tool/sample"
)

// msgpackSplitter first looks for another format, since every ASCII byte is a valid value.
func (j *Job) msgpackSplitter(w *window, in *sample.Input) (splitter, error) {
	switch head := w.bytes(); {
	case startsAsJSON(head):
		return nil, errors.New("this is JSON text, not MessagePack; give --from json")
	case len(head) > 1 && head[0] < fixMap:
		j.options.Notice(in.Name + " starts with a bare small integer, as most text and Protobuf do when read as MessagePack; check --from.")
	}
	return (&valueReader{window: w}).next, nil
}

// startsAsJSON reports whether head starts as an object or an array with a string in it.
func startsAsJSON(head []byte) bool {
	text := strings.TrimLeft(string(head[:min(len(head), 512)]), "\uFEFF \t\r\n")
	k := simd.Skipper{MaxDepth: sample.MaxDepth}
	return strings.IndexAny(text, "{[") == 0 && k.Run(text, false) != simd.Malformed && strings.Count(text[:k.Pos], `"`) >= 2
}

// A valueReader finds where each MessagePack value ends, and holds it to the limits.
type valueReader struct {
	*window
	open []uint64 // for each open container, how many values are due after it
}

func (r *valueReader) next() ([]byte, error) {
	if !r.need(1) {
		return nil, io.EOF
	}
	r.open = r.open[:0]
	at := 0
	for due := uint64(1); due > 0; {
		h, err := msgwalk.ReadHead(r.bytes()[at:])
		if errors.Is(err, io.ErrUnexpectedEOF) && r.fill() {
			continue
		} else if err != nil {
			return nil, r.damage(at)
		}
		after := due - 1
		due = after + h.Values()
		end := uint64(at) + uint64(h.Size) + h.PayloadSize()
		switch {
		case end+due > sample.MaxMessageBytes: // each value takes a byte
			return nil, fmt.Errorf("the %s at offset %d has a false length, or goes %w", h.Format(), r.offset+int64(at), errTooLarge)
		case h.Kind >= msgwalk.Array && len(r.open) == sample.MaxDepth:
			return nil, fmt.Errorf("the %s at offset %d nests deeper than the limit of %s", h.Format(), r.offset+int64(at), sample.Count(sample.MaxDepth, "level"))
		case !r.need(int(end)):
			return nil, r.damage(at)
		case h.Kind >= msgwalk.Array:
			r.open = append(r.open, after)
		}
		for len(r.open) > 0 && r.open[len(r.open)-1] == due {
			r.open = r.open[:len(r.open)-1]
		}
		at = int(end)
	}
	return r.consume(at), nil
}

// damage explains why there is no value at the given index.
func (r *valueReader) damage(at int) error {
	_, _, err := msgwalk.Read(r.bytes()[at:])
	problem := fmt.Sprintf("at offset %d, %v", r.offset+int64(at), err)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return cutOff(problem)
	}
	return errors.New(problem)
}
