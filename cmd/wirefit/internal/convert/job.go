package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// A job is one run of a conversion.
type job struct {
	options Options
	typedConversion
	registry
	losses   *loss.Counter
	spool    spool
	out      *writer
	progress func(records int, read int64) // may be nil
	stats
}

// newJob returns a job, or the error in the schema's marks.
func newJob(o Options, out io.Writer, terminal bool) (*job, error) {
	j := &job{options: o, out: newWriter(out, o, terminal)}
	if o.Lossy {
		j.losses = new(loss.Counter)
	} else if o.Accept != nil {
		j.losses = &loss.Counter{Only: o.Accept}
	}
	var err error
	j.schema = o.Schema
	j.announced, j.byType = map[announcement]bool{}, map[protoreflect.MessageDescriptor]typedConversion{}
	if o.Schema != nil && o.Schema.Undecided != nil { // the headers must choose
		if o.From != records.Proto {
			return nil, o.Schema.Undecided
		}
		return j, nil
	}
	if j.convert, err = newConversion(o, j.losses, j.spool.keep); o.Schema != nil {
		j.byType[o.Schema.Message] = j.typedConversion
	}
	j.unheaded = j.typedConversion
	return j, err
}

func (j *job) run(ctx context.Context, inputs []string) error {
	if j.options.To == records.Proto && j.options.ToFraming == "" {
		j.options.Notice("Writing each message after its length as a varint; --framing single writes one bare message.")
	}
	if to := j.options.ToFraming; j.options.To != records.JSON && to != "" && to.Separator() == records.Newline {
		j.options.Notice("A binary message may hold a newline itself, so a tool that splits this at each one, such as kcat -P, will break it.")
	}
	var err error
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = cmp.Or(j.convertFile(ctx, inputs[i]), j.out.flush())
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

func (j *job) convertFile(ctx context.Context, path string) error {
	in, err := files.Open(ctx, path, j.options.Stdin)
	if err != nil {
		return err
	}
	defer in.Close()
	before := j.bytes
	in.BeforeRead = func(read int64) error {
		if j.bytes = before + read; j.progress != nil {
			j.progress(j.out.records, j.bytes)
		}
		if in.IsPipe() { // a pipe may keep us waiting
			return j.out.flush()
		}
		return nil
	}
	if j.options.From == records.JSON {
		return j.readJSON(ctx, in)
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
func (j *job) put(record []byte, at place) error {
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
	} else if _, lost := errors.AsType[*loss.Error](err); !lost && j.options.SkipBad && !j.options.user.hasEnded() {
		j.skip(1, at.explain(err))
		return nil
	}
	return at.explain(err)
}

// write writes a record that has been converted: what the spool holds, and then the rest.
func (j *job) write(record, rest []byte) error {
	if err := j.writeHeader(); err != nil {
		return err
	}
	if err := j.out.Begin(j.spool.size + len(rest)); err != nil {
		return err
	}
	for _, piece := range j.spool.pieces {
		j.out.Write(piece)
	}
	if j.spool.overflowed() {
		quiet := j.options
		quiet.Schema, quiet.Notice = j.schema, func(string) {}
		again, err := newConversion(quiet, new(loss.Counter), j.out.Write) // the losses are counted already
		if err == nil {
			rest, err = again(rest[:0], record)
		}
		if err != nil {
			return err
		}
	}
	return j.out.end(rest)
}

func (j *job) finish() error {
	if err := j.endJSON(); err != nil {
		return err
	}
	if j.out.records == 0 && j.skipped > 0 {
		return fmt.Errorf("no record is left after skipping the bad ones; the first: %w", j.firstBad)
	}
	return j.out.Close()
}
