package records

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// The default size of a sample.
const (
	DefaultMaxMessages = 2000
	DefaultMaxBytes    = 64 << 20
)

// Options says how to read. The zero value is ready to use.
type Options struct {
	Whole   bool // keep a top-level array of objects as one message
	SkipBad bool // count and leave out what is not JSON, and go on

	// The rest is for sampling.
	Framing     Framing // of binary input; guessed if empty
	Seed        uint64
	MaxMessages int       // DefaultMaxMessages if zero
	MaxBytes    int64     // DefaultMaxBytes if zero; one message is always kept
	Stdin       io.Reader // what the path "-" reads; os.Stdin if nil
}

// An Origin is the place where a message starts.
type Origin struct {
	File string
	Line int // in binary input, the number of the message
}

// String returns file:line, safe to print whatever the file is called.
func (o Origin) String() string { return text.FileName(o.File) + ":" + strconv.Itoa(o.Line) }

// A Set is a sample of messages, in the order of the input.
type Set struct {
	Messages [][]byte
	Origins  []Origin // one for each message
	Total    int      // good messages in the input, sampled or not
	Skipped  int      // bad lines or messages left out by SkipBad
	Notes    []string // sentences to show the user
	Binary   bool     // the messages are Protobuf, not JSON
}

// Load reads every message in the given files and folders, where "-" is
// standard input, and returns a uniform sample within the limits of o. It holds
// only the sample and one more message in memory. Input that is not JSON gives
// an [*Error], and input without any message is an error too.
func Load(ctx context.Context, paths []string, o Options) (*Set, error) {
	l := loader{filter: FilesOf(JSON), options: o}
	return l.load(ctx, paths)
}

func (l *loader) load(ctx context.Context, paths []string) (*Set, error) {
	o := l.options
	l.kept = newReservoir(o.Seed, cmp.Or(o.MaxMessages, DefaultMaxMessages), cmp.Or(o.MaxBytes, DefaultMaxBytes))
	notes, err := l.readAll(ctx, paths)
	if err != nil {
		return nil, err
	}
	set := l.finish()
	set.Notes = slices.Concat(l.readingNotes(), notes, l.notes(set))
	return set, nil
}

// readAll returns the notes on folders. Input without a message is an error.
func (l *loader) readAll(ctx context.Context, paths []string) ([]string, error) {
	inputs, notes, err := l.filter.Expand(paths)
	if err != nil {
		return nil, err
	}
	for _, file := range inputs {
		if err := l.read(ctx, file); err != nil {
			return nil, err
		}
	}
	switch {
	case l.total > 0:
		return notes, nil
	case l.stats.FirstBad != nil:
		return nil, fmt.Errorf("no message is left after skipping the bad ones; the first: %w", l.stats.FirstBad)
	case len(inputs) == 1:
		return nil, fmt.Errorf("%s is empty: it holds no %s message", text.FileName(files.DisplayName(inputs[0])), l.filter.Name)
	}
	return nil, fmt.Errorf("the input is empty: it holds no %s message", l.filter.Name)
}

type loader struct {
	filter      files.Filter
	schema      *Schema // nil if all input is JSON
	options     Options
	kept        *reservoir
	visit       func([]byte, Origin) error // if set, gets the JSON messages instead of kept
	stats       Stats
	firstSplit  string // the first file in which an array was split
	total       int
	emptyArrays int

	// These are used with a schema.
	firstJSON, firstBinary string // the first file of each kind
	jsonFiles              int
	readAs                 map[Framing]int // counts the binary files
	warnings               []string
}

func (l *loader) read(ctx context.Context, file string) error {
	in, err := files.Open(ctx, file, l.options.Stdin)
	if err != nil {
		return err
	}
	defer in.Close()
	if l.schema != nil {
		return l.readWithSchema(ctx, in)
	}
	return nameBinary(l.readJSON(NewJSONReader(ctx, in, l.options)))
}

// nameBinary gives the remedy for a file that is no JSON and whose ending says what it is.
func nameBinary(err error) error {
	bad, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
	case Proto.hasExtensionOf(bad.File):
		bad.Cause = "samples must be JSON, or Protobuf with its schema; wirefit convert makes JSON of Protobuf and MessagePack"
	case Msgpack.hasExtensionOf(bad.File):
		bad.Cause = "samples must be JSON, which wirefit convert makes of MessagePack"
	}
	return err
}

func (l *loader) readJSON(r *JSONReader) error {
	for {
		message, origin, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		l.stats.FirstBad = cmp.Or(l.stats.FirstBad, r.Stats().FirstBad)
		if err := l.offerJSON(message, origin); err != nil {
			return err
		}
	}
	stats := r.Stats()
	if l.stats.Arrays == 0 {
		l.firstSplit = r.name
	}
	l.stats.Arrays += stats.Arrays
	l.stats.Elements += stats.Elements
	l.stats.Skipped += stats.Skipped
	l.stats.FirstBad = cmp.Or(l.stats.FirstBad, stats.FirstBad)
	return nil
}

func (l *loader) offerJSON(message []byte, origin Origin) error {
	if l.schema != nil {
		if err := l.schema.CheckJSON(message); err != nil {
			if isEmptyArray(message) && !l.options.Whole { // a batch of no messages
				return nil
			}
			return l.reject(origin, err.Error())
		}
	}
	if isEmptyArray(message) {
		l.emptyArrays++
	}
	if l.visit != nil {
		l.total++
		return l.visit(message, origin)
	}
	l.offer(message, origin)
	return nil
}

func (l *loader) offer(message []byte, origin Origin) {
	l.total++
	l.kept.offer(message, origin)
}

// reject returns the error for a bad message, or counts it under SkipBad.
func (l *loader) reject(at Origin, problem string) error {
	bad := &Error{File: at.File, Line: at.Line, Problem: problem}
	if !l.options.SkipBad {
		return bad
	}
	l.stats.Skipped++
	l.stats.FirstBad = cmp.Or(l.stats.FirstBad, bad)
	return nil
}

func isObject(message []byte) bool     { return message[0] == '{' }
func isEmptyArray(message []byte) bool { return string(message) == "[]" }

func (l *loader) finish() *Set {
	set := &Set{Total: l.total, Skipped: l.stats.Skipped, Binary: l.firstBinary != ""}
	entries := l.kept.inOrder()
	// Beside arrays that were split, an empty one is a batch of no messages.
	if l.stats.Elements > 0 && slices.ContainsFunc(entries, func(e entry) bool { return !isEmptyArray(e.message) }) {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return isEmptyArray(e.message) })
		set.Total -= l.emptyArrays
	}
	for _, e := range entries {
		set.Messages = append(set.Messages, e.message)
		set.Origins = append(set.Origins, e.origin)
	}
	return set
}

func (l *loader) notes(set *Set) []string {
	var notes []string
	switch split := text.Count(l.stats.Elements, "message"); {
	case l.stats.Arrays == 1:
		notes = append(notes, fmt.Sprintf("The top-level array in %s counts as %s; --whole keeps it as one.", text.FileName(l.firstSplit), split))
	case l.stats.Arrays > 1:
		notes = append(notes, fmt.Sprintf("%s count as %s; --whole keeps each as one.", text.Count(l.stats.Arrays, "top-level array"), split))
	}
	if set.Skipped > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s, starting with %v.", text.Count(set.Skipped, "bad record"), l.stats.FirstBad))
	}
	if len(set.Messages) < set.Total {
		notes = append(notes, fmt.Sprintf("Sampled %s of %s (seed %d).", text.Thousands(len(set.Messages)), text.Count(set.Total, "message"), l.options.Seed))
	}
	if l.firstBinary != "" {
		return notes
	}
	// A quoted title or a row count is valid JSON, and would widen the root type unnoticed.
	odd := slices.IndexFunc(set.Messages, func(m []byte) bool { return !isObject(m) })
	if odd >= 0 && slices.ContainsFunc(set.Messages, isObject) {
		notes = append(notes, fmt.Sprintf("The message at %v is not an object, though others are; remove it if it is a title or a total.", set.Origins[odd]))
	}
	return notes
}
