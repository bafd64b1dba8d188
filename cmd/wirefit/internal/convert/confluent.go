package convert

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// maxAnnounced bounds the notices of schema ids.
const maxAnnounced = 20

// A registry is what a job knows of the headers of Confluent's schema registry.
type registry struct {
	latest    *records.ConfluentHeader // of the record in hand; nil if it has none
	first     []int                    // the indexes of the first record
	announced map[announcement]bool
	unheaded  typedConversion // for records without a header
	byType    map[protoreflect.MessageDescriptor]typedConversion
}

type announcement struct {
	id  uint32
	typ protoreflect.MessageDescriptor
}

// A typedConversion is a conversion with the schema that it was made for.
type typedConversion struct {
	schema  *protosource.Schema // nil if neither side is Protobuf
	convert conversion
}

// readHeader makes the job convert the type that a record's header names. The header may be nil.
func (j *job) readHeader(h *records.ConfluentHeader) error {
	if j.latest = h; h == nil {
		j.typedConversion = j.unheaded
		return nil
	}
	a, about := announcement{id: h.SchemaID}, ""
	if j.options.From == records.Proto {
		if err := j.chooseType(h.Indexes); err != nil {
			return err
		}
		if j.schema != nil {
			a.typ = j.schema.Message
		}
	}
	if j.announced[a] || len(j.announced) == maxAnnounced {
		return nil
	}
	if j.announced[a] = true; a.typ != nil {
		about = fmt.Sprintf(" and the message indexes %v: %s", h.Indexes, a.typ.FullName())
	}
	j.options.Notice(fmt.Sprintf("Confluent's header has the schema id %d%s.", h.SchemaID, about))
	return nil
}

func (j *job) chooseType(indexes []int) error {
	o := j.options
	if o.user != nil { // a Go type need not have the registry's file, so only a change can be noticed
		if j.first == nil {
			j.first = slices.Clone(indexes)
		}
		if !slices.Equal(indexes, j.first) {
			return fmt.Errorf("by Confluent's header this has another type than the first record: its indexes are %v, not %v", indexes, j.first)
		}
		return nil
	}
	if o.Schema.Named {
		return o.Schema.CheckIndexes(indexes)
	}
	message, err := o.Schema.At(indexes)
	if err != nil {
		return err
	}
	typed, ok := j.byType[message]
	if !ok {
		schema := *o.Schema
		schema.Message, o.Schema, typed.schema = message, &schema, &schema
		if typed.convert, err = newConversion(o, j.losses, j.spool.keep); err != nil {
			return err
		}
		j.byType[message] = typed
	}
	j.typedConversion = typed
	return nil
}

// writeHeader sets the header of the next record, if the output has such.
func (j *job) writeHeader() error {
	h, o := j.out.confluent, &j.options
	switch {
	case h == nil:
	case o.SchemaID == 0 && j.latest != nil && o.From == o.To:
		*h = *j.latest
	case o.SchemaID == 0:
		return errors.New("there is no schema id to write in Confluent's header; give --schema-id")
	case o.To != records.Proto:
		h.SchemaID = o.SchemaID
	case j.schema == nil:
		return errors.New("the type has no descriptor from which to take Confluent's message indexes; give --proto in place of --type")
	default:
		h.SchemaID, h.Indexes = o.SchemaID, protocheck.Indexes(j.schema.Message)
	}
	return nil
}
