// Package convert converts streams of records among JSON, MessagePack and Protobuf.
//
// It holds one record at a time. JSON and MessagePack are rewritten token by token,
// so order, repeated keys and digits stay; Protobuf goes through package protomap. What the
// target cannot hold is a [*loss.Error], unless it is counted.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protoinput"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// A Format is named as on the command line.
type Format string

// The formats.
const (
	JSON    Format = "json"
	Msgpack Format = "msgpack"
	Proto   Format = "proto"
)

// MsgpackExtensions are those of the MessagePack files to take from a folder.
var MsgpackExtensions = []string{".msgpack", ".mpk", ".mp", ".bin"}

// Expand replaces each folder in paths with the files of the format under it.
func (f Format) Expand(paths []string) (files, notes []string, err error) {
	return map[Format]records.Format{
		JSON:    {Name: "JSON"},
		Msgpack: {Name: "MessagePack", NoJSON: true, Extensions: MsgpackExtensions},
		Proto:   {Name: "Protobuf", NoJSON: true, Extensions: protoinput.BinaryExtensions},
	}[f].Expand(paths)
}

// FormatOf returns the format that the names of all the files tell, or "".
func FormatOf(paths ...string) (all Format) {
	for _, path := range paths {
		var f Format
		switch ending := records.Extension(path); {
		case slices.Contains(records.JSONExtensions, ending):
			f = JSON
		case ending == ".bin": // is either binary format's
		case slices.Contains(MsgpackExtensions, ending):
			f = Msgpack
		case slices.Contains(protoinput.BinaryExtensions, ending):
			f = Proto
		}
		if f == "" || all != "" && f != all {
			return ""
		}
		all = f
	}
	return all
}

// A Framing is how bytes hold Protobuf messages, named as on the command line.
type Framing string

// The framings.
const (
	Single    Framing = "single"    // all the bytes are one message
	Delimited Framing = "delimited" // each message follows its length as a varint
)

// Options describes a conversion. Only From and To must be set, and Schema for Protobuf.
type Options struct {
	From, To Format
	Schema   *protoinput.Schema
	// Without a framing, that of each input is detected and the output is Delimited.
	FromFraming, ToFraming Framing

	ProtoJSON bool // use Protobuf's canonical JSON
	Lossy     bool // count what the target cannot hold, and go on
	Whole     bool // keep a top-level array of JSON objects as one record
	SkipBad   bool // count and leave out damaged records, where the next can be found
	Array     bool // write JSON as one array, not as lines
	Terminal  bool // escape in JSON whatever a terminal would obey or hide

	Stdin io.Reader // what the path "-" reads
	// Notice gets sentences for the user: what was assumed, left out or lost.
	Notice func(string)
	// Progress is called before each read, with the records so far and the bytes of the files.
	Progress func(records int, read int64)
}

// A Job is one conversion, to be run once.
type Job struct {
	options Options
	convert conversion
	losses  *loss.Ledger
	spool   spool
	out     *writer
	tally
}

// New returns a Job, or the error in the schema's marks.
func New(o Options) (*Job, error) {
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	j := &Job{options: o}
	if o.Lossy {
		j.losses = new(loss.Ledger)
	}
	var err error
	j.convert, err = newConversion(o, j.losses, j.spool.keep)
	return j, err
}

// Run converts the files in turn, where "-" is standard input. The records before a
// failure are written whole. An error of out is a [*WriteError].
func (j *Job) Run(ctx context.Context, files []string, out io.Writer) error {
	j.out = newWriter(out, j.options)
	if j.options.To == Proto && j.options.ToFraming == "" {
		j.options.Notice("Writing each message after its length as a varint; --framing single writes one bare message.")
	}
	var err error
	for i := 0; i < len(files) && err == nil; i++ {
		err = cmp.Or(j.convertFile(ctx, files[i]), j.out.flush())
	}
	if err == nil {
		err = j.finish()
	}
	if err := j.out.flush(); err != nil { // it is the cause of any other
		return err
	}
	j.report(err == nil)
	return err
}

func (j *Job) convertFile(ctx context.Context, path string) error {
	in, err := records.Open(ctx, path, j.options.Stdin)
	if err != nil {
		return err
	}
	defer in.Close()
	before := j.bytes
	in.BeforeRead = func(taken int64) error {
		if j.bytes = before + taken; j.options.Progress != nil {
			j.options.Progress(j.out.records, j.bytes)
		}
		if in.Size < 0 { // a pipe may keep us waiting
			return j.out.flush()
		}
		return nil
	}
	if j.options.From == JSON {
		return j.readJSON(in)
	}
	return j.readBinary(in)
}

// A place is where a record starts.
type place struct {
	file   string
	number int   // of the record in its file, from 1
	line   int   // in JSON
	offset int64 // in the others, once decompressed
}

func (p place) explain(err error) error {
	if p.line > 0 {
		return fmt.Errorf("%v: record %d: %w", records.Origin{File: p.file, Line: p.line}, p.number, err)
	}
	return fmt.Errorf("%s: record %d at offset %d: %w", p.file, p.number, p.offset, err)
}

// largeRecord is the size from which garbage is collected early. By default the heap grows
// to twice what is in use, and buffers without pointers cost a collection nothing.
const largeRecord = 1 << 20

// put converts and writes one record.
func (j *Job) put(record []byte, at place) error {
	if len(record) >= largeRecord {
		defer debug.SetGCPercent(debug.SetGCPercent(20))
	}
	j.spool.reset(len(record))
	converted, err := j.convert(j.out.scratch[:0], record)
	j.out.scratch = converted
	if err == nil {
		if err = j.write(record, converted); err == nil {
			return nil
		}
	} else if _, lost := errors.AsType[*loss.Error](err); !lost && j.options.SkipBad {
		j.skip(1, at.explain(err))
		return nil
	}
	return at.explain(err)
}

// write writes a record that has been converted: what the spool took, and then the rest.
func (j *Job) write(record, rest []byte) error {
	if err := j.out.begin(len(rest)); err != nil {
		return err
	}
	for _, piece := range j.spool.pieces {
		j.out.write(piece)
	}
	if j.spool.overflowed() {
		quiet := j.options
		quiet.Notice = func(string) {}
		again, err := newConversion(quiet, new(loss.Ledger), j.out.write) // the losses are counted already
		if err == nil {
			rest, err = again(rest[:0], record)
		}
		if err != nil {
			return err
		}
	}
	return j.out.end(rest)
}

func (j *Job) finish() error {
	if err := j.endJSON(); err != nil {
		return err
	}
	if j.out.records == 0 && j.skipped > 0 {
		return fmt.Errorf("no record is left after skipping the bad ones; the first: %w", j.firstBad)
	}
	return j.out.finish()
}
