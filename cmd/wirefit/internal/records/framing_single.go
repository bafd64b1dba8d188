package convert

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// msgpackSplitter first looks for another format, since every ASCII byte is a valid value.
func (j *Job) msgpackSplitter(w *window, in *records.Input) (splitter, error) {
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
	k := simd.Skipper{MaxDepth: records.MaxDepth}
	return strings.IndexAny(text, "{[") == 0 && k.Run(text, false) != simd.Malformed && strings.Count(text[:k.Pos], `"`) >= 2
}

// A valueReader finds where each MessagePack value ends, and holds it to the limits.
type valueReader struct {
	*window
	due  uint64   // values that must still come
	open []uint64 // for each open container, how many values are due after it
}

// wholeSizes has the size of each value that holds no other and whose first byte tells it.
var wholeSizes = func() (sizes [256]uint8) {
	for code := range sizes {
		h, err := msgwalk.ReadHead([]byte{byte(code), 0, 0, 0, 0, 0, 0, 0, 0})
		if err == nil && (h.Kind < msgwalk.Str || h.Kind < msgwalk.Array && h.N > 0) {
			sizes[code] = h.Size + uint8(h.PayloadSize())
		}
	}
	return sizes
}()

func (r *valueReader) next() (value []byte, err error) {
	if !r.need(1) {
		return nil, io.EOF
	}
	r.open, r.due = r.open[:0], 1
	at := 0
	for r.due > 0 && err == nil {
		if at = r.passScalars(at); r.due > 0 {
			at, err = r.pass(at)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case at > records.MaxMessageBytes:
		return nil, fmt.Errorf("this value goes %w", errTooLarge)
	}
	return r.consume(at), nil
}

// passScalars is a shortcut past short values that are in the window. They are most.
func (r *valueReader) passScalars(at int) int {
	b, due := r.bytes(), r.due
	for ; due > 0 && at < len(b); due-- {
		end := at + int(wholeSizes[b[at]])
		if end == at || end > len(b) {
			break
		}
		at = end
	}
	r.due = due
	return at
}

// pass returns the index after any head and its payload, and reads on as needed.
func (r *valueReader) pass(at int) (int, error) {
	h, err := msgwalk.ReadHead(r.bytes()[at:])
	for err != nil {
		if !errors.Is(err, io.ErrUnexpectedEOF) || !r.fill() {
			return 0, r.damage(at)
		}
		h, err = msgwalk.ReadHead(r.bytes()[at:])
	}
	for len(r.open) > 0 && r.open[len(r.open)-1] >= r.due { // those that have ended
		r.open = r.open[:len(r.open)-1]
	}
	if r.due--; h.Kind >= msgwalk.Array {
		r.open, r.due = append(r.open, r.due), r.due+h.Values()
	}
	end := uint64(at) + uint64(h.Size) + h.PayloadSize()
	switch {
	case end+r.due > records.MaxMessageBytes: // each value takes a byte
		return 0, fmt.Errorf("the %s at offset %d has a false length, or goes %w", h.Format(), r.offset+int64(at), errTooLarge)
	case len(r.open) > records.MaxDepth:
		return 0, fmt.Errorf("the %s at offset %d nests deeper than the limit of %s", h.Format(), r.offset+int64(at), records.Count(records.MaxDepth, "level"))
	case !r.need(int(end)):
		return 0, r.damage(at)
	}
	return int(end), nil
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
