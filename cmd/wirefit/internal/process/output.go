package process

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// Lines returns a writer that calls f with each complete line, without its line break.
func Lines(f func(line string)) io.Writer { return &lineWriter{line: f} }

type lineWriter struct {
	line    func(string)
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	for {
		line, rest, ok := bytes.Cut(w.pending, []byte("\n"))
		if !ok {
			return len(p), nil
		}
		w.line(string(line))
		w.pending = rest
	}
}

// afterMarker reads what follows the first line that ends in the marker.
type afterMarker struct {
	lines  *bufio.Reader
	marker string // empty once it has been seen
}

func (r *afterMarker) Read(p []byte) (int, error) {
	for r.marker != "" {
		line, err := r.lines.ReadString('\n')
		if err != nil {
			return 0, err
		}
		if strings.HasSuffix(line, r.marker) {
			r.marker = ""
		}
	}
	return r.lines.Read(p)
}

// A crashLog keeps the line of standard error that best explains a crash: the Go runtime's
// panic or fatal error, or else the first line.
type crashLog struct {
	line        string
	fromRuntime bool
}

func (c *crashLog) add(line string) {
	fromRuntime := strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
	if !c.fromRuntime && (fromRuntime || c.line == "") {
		c.line, c.fromRuntime = line, fromRuntime
	}
}
