// Package numbering gives Protobuf field numbers to a Go type and to all that it reaches, as
// edits to the source. "wirefit tag" writes them, and other commands build with them as an
// overlay, so all have the same numbers.
//
// A field keeps the number of its tag, or else takes the one that a previous schema has for
// it. In a struct without numbers, the others count from 1 in the order of their JSON. In
// one that has some, they start above the highest, since a gap may be a deleted field.
//
// The package decides only the numbers. Whether the result has a mapping is for the
// library to say.
package numbering

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// Options are what decides the tags besides the source.
type Options struct {
	// Previous, if set, is the message that the type was written as until now.
	Previous protoreflect.MessageDescriptor
	// Nullable, if set, reports whether a slice or map of pointers to messages may hold nil.
	// It is asked about each such field that gets a number, unless Previous has the field.
	Nullable func(field *types.Var) bool
}

// A Result is the numbers of one type.
type Result struct {
	Edits    []files.Edit // to the user's own files
	Locked   []files.Edit // to generated files and those of other modules
	Numbered int          // how many fields get a number in Edits
	Problems []Problem
	Notes    []string

	// Tags has the whole tag of each field that Edits or Locked change, by the field's Origin.
	Tags map[*types.Var]reflect.StructTag
}

// A Problem is a field or a struct that takes more than a number.
type Problem struct {
	Kind               Kind
	Position           token.Position
	Field, Reason, Fix string
}

func (p Problem) String() string { return fmt.Sprintf("%s %s; %s", p.Field, p.Reason, p.Fix) }

// A Kind is a class of problems.
type Kind uint8

// The kinds of problem.
const (
	Locked     Kind = iota // the numbers are in Result.Locked
	Unmapped               // Protobuf has nothing for the field's type
	Conflict               // a tag is invalid, or disagrees with another or with the previous schema
	OtherBuild             // a declaration under other build constraints still lacks numbers
)

// Assign numbers the user's type. It reads the source of their module, and changes nothing.
func Assign(user *gotype.Loaded, o Options) (*Result, error) {
	p := newPlan(user, o)
	p.walkRoot()
	if o.Previous != nil {
		p.followRoot()
	}
	if len(p.added) > 0 {
		source, err := readModules(user, p.added)
		if err != nil {
			return nil, err
		}
		p.addUnreached(source)
		p.number()
		if err := p.rewrite(source); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(p.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return &p.Result, nil
}

// A plan is the state of one call of [Assign].
type plan struct {
	Result
	Options
	user *gotype.Loaded

	fields   map[place]*field // declarations that must have the same tag share a field
	added    []*field         // those that get a tag, in the order in which they were found
	messages []*message

	reached  map[string]*message      // by type; nil for a type that is not a plain struct
	unnamed  map[string]*types.Struct // the first of each set of identical struct types
	followed map[version]bool
}

func newPlan(user *gotype.Loaded, o Options) *plan {
	return &plan{
		Options: o, user: user,
		fields: map[place]*field{}, unnamed: map[string]*types.Struct{}, followed: map[version]bool{},
	}
}

// A place is where the name of a field stands in the source. It identifies the field in
// every instance of a generic type, and in every parse of the file.
type place struct {
	path         string
	line, column int
}

func placeOf(positions *token.FileSet, pos token.Pos) place {
	at := positions.PositionFor(pos, false)
	return place{at.Filename, at.Line, at.Column}
}

// report adds a problem, once for each place and kind.
func (p *plan) report(kind Kind, at place, label, reason, fix string) {
	position := token.Position{Filename: at.path, Line: at.line, Column: at.column}
	if !slices.ContainsFunc(p.Problems, func(old Problem) bool { return old.Kind == kind && old.Position == position }) {
		p.Problems = append(p.Problems, Problem{kind, position, label, reason, fix})
	}
}

func (p *plan) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}
