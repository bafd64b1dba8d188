package report

import (
	"fmt"
	"io"
	"sync"
)

const progressColumns = 20

// Progress tells the user what the lab is doing. It is a [lab.Observer].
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
func (p *Progress) Notice(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	fmt.Fprintln(p.out, "wirefit:", Escape(text))
}

// Progress replaces the progress line.
func (p *Progress) Progress(stage string, done, total int) {
	if p.columns == 0 || total == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	line := fmt.Sprintf("[%-*s] %s", progressColumns, bar(float64(done)/float64(total), progressColumns), Escape(stage))
	fmt.Fprint(p.out, "\r", fit(line, p.columns-1), "\x1b[K")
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
