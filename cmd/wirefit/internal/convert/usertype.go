package convert

import (
	"context"
	"go/types"

	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// A userType converts records by the library, in a program that has the user's Go type.
type userType struct {
	*mapping.Program
	convert func(record []byte) ([]byte, []loss.Error, error)
}

var typeFormats = map[records.Format]typeserver.Format{
	records.JSON: typeserver.JSON, records.Msgpack: typeserver.Msgpack, records.Proto: typeserver.Proto,
}

// openType starts the program for the GoType, which the caller must close, and completes the
// options with what the type tells.
func (o *Options) openType(ctx context.Context) error {
	user, err := gotype.Load(ctx, ".", o.GoType)
	if err != nil {
		return err
	}
	c := mapping.Conversion{From: typeFormats[o.From], To: typeFormats[o.To]}
	if o.From == records.Proto || o.To == records.Proto {
		numbered, err := mapping.Number(ctx, user, numbering.Options{})
		if err != nil {
			return err
		}
		o.noteNumbers(user.Name, numbered.Numbers)
		if c.Program, c.Message = numbered.Program, numbered.Proto.Message; c.Message != nil {
			o.Schema = &protosource.Schema{Type: protocheck.Type{Message: c.Message, Types: dynamicpb.NewTypes(new(protoregistry.Files))}}
		}
	} else if c.Program, err = mapping.Build(ctx, user, nil); err != nil {
		return err
	}
	if _, isList := user.Type.Underlying().(*types.Slice); isList {
		o.Whole = true
	}
	o.user = &userType{c.Program, func(record []byte) ([]byte, []loss.Error, error) { return c.Convert(ctx, record) }}
	return nil
}

func (o *Options) noteNumbers(name string, numbers *numbering.Result) {
	if len(numbers.Edits) > 0 {
		o.Notice(name + " lacks protobuf tags, so it has the numbers that wirefit tag would add. Add them before you keep such data: a change to the type could move them.")
	}
	for _, problem := range numbers.Problems {
		if problem.Kind == numbering.Locked {
			o.Notice(problem.String() + ".")
		}
	}
}

func (u *userType) conversion(losses *loss.Counter) conversion {
	return func(dst, record []byte) ([]byte, error) {
		converted, lost, err := u.convert(record)
		for i := 0; i < len(lost) && err == nil; i++ {
			err = losses.AddAs(lost[i].Kind, lost[i].Path, lost[i].Reason)
		}
		return append(dst, converted...), err
	}
}

// hasEnded reports whether the program is gone, which is no fault of a record. It accepts nil.
func (u *userType) hasEnded() bool { return u != nil && u.Err() != nil }
