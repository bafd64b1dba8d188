// Package inspect splits an input into Protobuf or MessagePack messages, having guessed
// which they are and how they are framed. Package tree reads each of them, package view
// shows the result, and package bytetext reads bytes that are written as text.
package inspect

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
)

// A Format is that of the messages.
type Format string

// The formats.
const (
	Proto       Format = "proto"
	MessagePack Format = "msgpack"
)

// A Framing is the way in which an input holds messages.
type Framing string

// The framings.
const (
	Single    Framing = "single"    // none: one Protobuf message, or MessagePack values back to back
	Delimited Framing = "delimited" // each message follows its length as a varint
	GRPC      Framing = "grpc"      // each follows a byte of flags and a length of four
)

// A Reading is one way to take an input.
type Reading struct {
	Format  Format
	Framing Framing
}

func (r Reading) String() string {
	format := "Protobuf"
	if r.Format == MessagePack {
		format = "MessagePack"
	}
	switch r.Framing {
	case Delimited:
		return format + " with a varint length before each message"
	case GRPC:
		return format + " in gRPC frames"
	}
	if r.Format == MessagePack {
		return format
	}
	return "one Protobuf message"
}

// A Source is an input whose reading is settled.
type Source struct {
	Guess
	in     *window
	parser *tree.Parser
}

// Open reads the start of in, and guesses whatever given leaves empty. The schema may be nil.
func Open(in io.Reader, given Reading, schema *tree.Schema) *Source {
	s := &Source{in: &window{in: in}}
	if given.Format == "" || given.Framing == "" {
		s.in.need(headSize + 1)
	} else {
		s.in.need(1) // so that a slow pipe is shown as it comes
	}
	s.Guess, s.parser = guess(s.Head(), s.Complete(), given, schema)
	return s
}

// Head returns the bytes that the guess rests on. It is for use before Walk.
func (s *Source) Head() []byte { return s.in.rest()[:min(len(s.in.rest()), headSize)] }

// Complete reports whether Head is all that can be read.
func (s *Source) Complete() bool { return s.in.err != nil && len(s.in.rest()) <= headSize }

// Err returns the error that ended the reading of the input, if any has.
func (s *Source) Err() error { return s.in.failure() }

// A Summary is what a walk met.
type Summary struct {
	Records int
	Size    int64    // of all that was read
	Damage  []Damage // the first few
	Damaged int      // how many there were
}

// maxDamage is how many places a Summary holds.
const maxDamage = 10

// Damage is a place in the input, and what is wrong there.
type Damage struct {
	tree.Damage
	Record       int  // from 1
	Decompressed bool // offsets count within the record's decompressed message
	Around       []byte
	AroundOffset int64
}

// Walk shows v a [tree.Record] for each message. Where damage hides the start of the next one,
// it ends with a [tree.Unread] for the bytes that are at hand, or, with drain, with as many as
// the rest of the input takes. It stops early only if ctx ends.
func (s *Source) Walk(ctx context.Context, v tree.Visitor, drain bool) Summary {
	w := &walk{Reading: s.Reading, in: s.in, parser: s.parser, visitor: v}
	w.run(func() bool { return ctx.Err() == nil })
	for more := !w.refused; more && ctx.Err() == nil; more = drain && s.in.need(1) {
		w.unread()
	}
	if err := s.Err(); err != nil {
		w.report(tree.Damage{Offset: s.in.offset() + int64(len(s.in.rest())), Cause: "no more can be read: " + err.Error()})
	}
	w.Size = s.in.offset()
	return w.Summary
}
