package render

import (
	"fmt"
	"io"
	"sync"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

const progressColumns = 20

// Progress tells the user what a command is doing. It is safe for concurrent use.
type Progress struct {
	out     io.Writer
	columns int

	mu    sync.Mutex
	shown bool
}

// NewProgress returns a Progress that redraws one line of a terminal with the
// given number of columns. With none, as for a pipe, it prints only notices.
func NewProgress(out io.Writer, columns int) *Progress {
	return &Progress{out: out, columns: columns}
}

// Notice prints a line that stays.
func (p *Progress) Notice(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	fmt.Fprintln(p.out, "wirefit:", text.Escape(line))
}

// Progress replaces the progress line.
func (p *Progress) Progress(stage string, done, total int) {
	if total > 0 {
		p.draw(progressBar(float64(done)/float64(total)) + text.Escape(stage))
	}
}

// Bytes replaces the progress line with how much of a stream has been read. The total
// is negative where it is not known.
func (p *Progress) Bytes(stage string, done, total int64) {
	line := text.Size(float64(done))
	if total > 0 {
		line = progressBar(min(float64(done)/float64(total), 1)) + line + " of " + text.Size(float64(total))
	}
	p.draw(line + ", " + text.Escape(stage))
}

func progressBar(fraction float64) string {
	return fmt.Sprintf("[%-*s] ", progressColumns, bar(fraction, progressColumns))
}

func (p *Progress) draw(line string) {
	if p.columns == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprint(p.out, "\r", text.Fit(line, p.columns-1), "\x1b[K")
	p.shown = true
}

// Clear removes the progress line.
func (p *Progress) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *Progress) erase() {
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.shown = false
	}
}
