// Package convert converts streams of records among JSON, MessagePack and Protobuf.
//
// It holds one record at a time. JSON and MessagePack are rewritten token by token,
// so order, repeated keys and digits stay; Protobuf goes through package protomap. With a Go type,
// all goes through package mapping. What the target cannot hold is a [*loss.Error], unless it is counted.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// Options describes a conversion. Inputs, Output, From and To must be set, and for Protobuf
// Schema or GoType.
type Options struct {
	Inputs []string // files and folders; "-" is Stdin
	Output string   // the file to replace on success; "-" is Stdout

	From, To records.Format
	Schema   *protosource.Schema
	// SchemaPath is the file of the Schema, which the output must not replace.
	SchemaPath string
	// GoType names the user's type, as package gotype takes it. The library then converts each
	// record through a value of that type.
	GoType string
	user   *userType
	// Without a framing, that of each input is guessed. Protobuf output is then delimited,
	// and MessagePack output back to back.
	FromFraming, ToFraming records.Framing
	// SchemaID goes into Confluent's header. If it is zero, each record keeps its own header.
	SchemaID uint32

	ProtoJSON bool        // use Protobuf's canonical JSON
	Lossy     bool        // count what the target cannot hold, and go on
	Accept    []loss.Kind // the same for some kinds of loss
	Whole     bool        // keep a top-level array of JSON objects as one record
	SkipBad   bool        // count and leave out damaged records, where the next can be found
	Array     bool        // write JSON as one array, not as lines

	Stdin  io.Reader
	Stdout io.Writer
	// IsTerminal reports whether a stream is a terminal. It may be nil.
	IsTerminal func(io.Writer) bool
	// Notice gets sentences for the user: what was assumed, left out or lost.
	Notice func(string)
	// Progress gets the records and input bytes so far, a few times a second in a long run.
	// The total is negative if it is not known. It may be nil.
	Progress func(records int, read, total int64)
}

// Run converts the inputs in turn. On Stdout, the records before a failure are written
// whole. A failure of the output is a [*WriteError].
func Run(ctx context.Context, o Options) error {
	inputs, err := o.expand()
	if err != nil {
		return err
	}
	out, err := files.OpenOutput(ctx, o.Output, o.Stdout)
	if err != nil {
		return err
	}
	defer out.Discard()
	terminal := o.IsTerminal != nil && o.IsTerminal(out.Stream)
	if err := o.checkStream(out, inputs, terminal); err != nil {
		return err
	}
	if o.GoType != "" {
		if err := o.openType(ctx); err != nil {
			return err
		}
		defer o.user.Close()
	}
	j, err := newJob(o, out, terminal)
	if err != nil {
		return err
	}
	// The program at the other end of a pipe may be writing to the same terminal.
	if total := totalSize(inputs, o.Stdin); o.Progress != nil && !terminal && (total >= 0 || out.IsFile()) {
		j.progress = throttle(o.Progress, total)
	}
	if err := interrupt.Run(ctx, func() error { return j.run(ctx, inputs) }); err != nil {
		return err
	}
	if err := out.Commit(ctx); err != nil {
		return &WriteError{err}
	}
	return nil
}

// expand returns the files to read. The output may replace one only if the user named it.
func (o Options) expand() ([]string, error) {
	inputs, notes, err := o.FromFraming.Files(o.From).Expand(o.Inputs)
	for _, note := range notes {
		o.Notice(note)
	}
	if o.Output == files.StandardStream {
		return inputs, err
	}
	for _, file := range inputs {
		if !slices.Contains(o.Inputs, file) && files.Same(o.Output, file) {
			return nil, fmt.Errorf("-o %s would overwrite a file in a folder that is an input", o.Output)
		}
	}
	if o.SchemaPath != "" && files.Same(o.Output, o.SchemaPath) {
		return nil, fmt.Errorf("-o %s would overwrite the schema", o.Output)
	}
	return inputs, err
}

func (o Options) checkStream(out *files.Output, inputs []string, terminal bool) error {
	redirected := files.Regular(files.StandardStream, out.Stream)
	for _, file := range inputs {
		if os.SameFile(redirected, files.Regular(file, o.Stdin)) {
			return fmt.Errorf("standard output is the input %s; -o replaces a file safely", file)
		}
	}
	if terminal && o.To != records.JSON {
		return errors.New("binary output would garble the terminal; give -o FILE, or pipe it into wirefit inspect")
	}
	return nil
}

// target returns the format and the framing of binary output.
func (o Options) target() records.Reading {
	if o.To == records.Proto {
		return records.Reading{Format: o.To, Framing: cmp.Or(o.ToFraming, records.Delimited)}
	}
	return records.Reading{Format: o.To, Framing: cmp.Or(o.ToFraming, records.Single)}
}

// throttle reports progress a few times a second, and never for a short run.
func throttle(report func(records int, read, total int64), total int64) func(records int, read int64) {
	const interval = 200 * time.Millisecond
	last := time.Now()
	return func(records int, read int64) {
		if time.Since(last) >= interval {
			last = time.Now()
			report(records, read, total)
		}
	}
}

// totalSize is negative if one of the inputs is a pipe.
func totalSize(inputs []string, stdin io.Reader) (total int64) {
	for _, file := range inputs {
		info := files.Regular(file, stdin)
		if info == nil {
			return -1
		}
		total += info.Size()
	}
	return total
}
