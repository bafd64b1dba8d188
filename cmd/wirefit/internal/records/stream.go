package records

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// A Stream is every JSON message of some inputs, and can be read more than once. It holds
// one message at a time. Input from a pipe is kept in a temporary file.
type Stream struct {
	Paths   []string
	Options Options

	// These are set by the first reading.
	Total int
	Notes []string

	spool *os.File
}

// Each calls visit with every message, which is valid until visit returns. Its errors are
// those of [Load] and of visit.
func (s *Stream) Each(ctx context.Context, visit func(message []byte) error) error {
	if s.spool != nil {
		return s.replay(ctx, visit)
	}
	if !slices.ContainsFunc(s.Paths, readsOnce) {
		return s.read(ctx, visit)
	}
	var err error
	if s.spool, err = os.CreateTemp("", "wirefit-*.ndjson"); err != nil {
		return spoolError(err)
	}
	_ = os.Remove(s.spool.Name()) // where the system allows it, not even a kill leaves the file behind
	out := bufio.NewWriter(s.spool)
	err = s.read(ctx, func(message []byte) error {
		_, _ = out.Write(message) // the next write reports it too
		return cmp.Or(spoolError(out.WriteByte('\n')), visit(message))
	})
	return cmp.Or(err, spoolError(out.Flush()))
}

// Close removes the temporary file, if there is one.
func (s *Stream) Close() {
	if s.spool != nil {
		s.spool.Close()
		_ = os.Remove(s.spool.Name()) // as a rule it is gone already
	}
}

func readsOnce(path string) bool {
	info, err := os.Stat(path)
	return path == files.StandardStream || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep the piped input for a second reading: %w; name a file, or set TMPDIR", err)
}

func (s *Stream) replay(ctx context.Context, visit func([]byte) error) error {
	if _, err := s.spool.Seek(0, io.SeekStart); err != nil {
		return spoolError(err)
	}
	lines := bufio.NewScanner(s.spool)
	for lines.Buffer(nil, 2*MaxMessageBytes); lines.Scan(); {
		if err := cmp.Or(ctx.Err(), visit(lines.Bytes())); err != nil {
			return err
		}
	}
	return spoolError(lines.Err())
}

func (s *Stream) read(ctx context.Context, visit func([]byte) error) error {
	// The notes need only the first object, and the first message that is not an object.
	firsts := new(Set)
	l := loader{filter: FilesOf(JSON), options: s.Options}
	l.visit = func(message []byte, origin Origin) error {
		if isEmptyArray(message) {
			return nil
		}
		if !slices.ContainsFunc(firsts.Messages, func(m []byte) bool { return isObject(m) == isObject(message) }) {
			firsts.Messages, firsts.Origins = append(firsts.Messages, bytes.Clone(message[:1])), append(firsts.Origins, origin)
		}
		return visit(message)
	}
	notes, err := l.readAll(ctx, s.Paths)
	if err != nil {
		return err
	}
	// Beside arrays that were split, an empty one is a batch of no messages.
	if l.stats.Elements > 0 && l.total > l.emptyArrays {
		l.total, l.emptyArrays = l.total-l.emptyArrays, 0
	}
	for range l.emptyArrays {
		if err := visit([]byte("[]")); err != nil {
			return err
		}
	}
	firsts.Skipped = l.stats.Skipped
	s.Total, s.Notes = l.total, slices.Concat(notes, l.notes(firsts))
	return nil
}
