// Package scan finds the calls that serialize in the user's packages, and their types.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/calls"
)

// Options say what to scan.
type Options struct {
	Dir      string
	Patterns []string

	Profile     *cpuprofile.Profile // may be nil
	ProfileFile string
}

// A Report is the outcome of a scan.
type Report struct {
	Packages int    `json:"packages"`
	Calls    []Call `json:"calls"` // by CPU, and then in the order of the source
	// Types are those that bench can take, by CPU and then by their calls times their fields.
	Types   []Total  `json:"types"`
	Profile *Shares  `json:"profile,omitempty"`
	Errors  []string `json:"errors,omitempty"` // the first of each package that does not compile
	Next    []string `json:"next,omitempty"`   // the arguments of the bench to run, if there is a type
}

// A Call is a place where the module has something serialized: a call of a codec, or the outermost
// call of the wrappers around one.
type Call struct {
	File      string           `json:"file"`
	Line      int              `json:"line"`
	Codec     string           `json:"codec"`
	Operation result.Operation `json:"operation"`
	// Through lists the functions that lead from here to the codec, ending with its own.
	Through []string `json:"through"`
	// CodecCall is the file and the line of the last of them, if that is in a wrapper.
	CodecCall string `json:"codec_call,omitempty"`
	// ByContentType marks a framework's helper that also takes forms and other formats.
	ByContentType bool     `json:"by_content_type,omitempty"`
	Types         []string `json:"types"`
	Unknown       []string `json:"unknown,omitempty"` // why a type could not be followed
	CPU           float64  `json:"cpu,omitempty"`     // a fraction of the whole profile

	path     []*use // from the codec's call outwards
	messages []*types.Named
}

// Run scans the packages. It reads their source, and compiles nothing.
func Run(ctx context.Context, o Options) (*Report, error) {
	program, err := gotype.LoadPackages(ctx, o.Dir, o.Patterns, false)
	if err != nil {
		return nil, err
	}
	report := &Report{Calls: []Call{}}
	for _, p := range program.Packages {
		if p.Named {
			report.Packages++
		}
		if len(p.Errors) > 0 {
			report.Errors = append(report.Errors, p.Errors[0].Error())
		}
	}
	x := newIndex(program)
	for _, u := range x.all {
		report.Calls = append(report.Calls, x.describe(program, u)...)
	}
	if o.Profile != nil {
		report.Profile = charge(report.Calls, program.Positions, o.Profile)
	}
	slices.SortStableFunc(report.Calls, func(a, b Call) int {
		return cmp.Or(cmp.Compare(b.CPU, a.CPU), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	report.Types = totals(program, report.Calls)
	report.Next = next(report.Types, o.ProfileFile)
	return report, nil
}

// callee returns the function that a use runs or passes on. Where a variable holds only that, the
// calls of the variable count in its place, and where an interface holds only one type, its method.
func (x *index) callee(u *use) *types.Func {
	if u.call == nil && len(x.values[x.assigned[u.name]]) == 1 && len(x.uses[x.assigned[u.name]]) > 0 {
		return nil
	}
	object := u.object
	for range maxDepth {
		if len(x.values[object]) != 1 {
			break
		}
		source := x.values[object][0]
		_, object = calls.Referent(source.info, source.expr)
	}
	fn, _ := object.(*types.Func)
	if fn == nil || calls.Roles(fn) != nil || !slices.Contains([]string{"Encode", "Decode"}, fn.Name()) || !slices.Contains(x.abstract[fn.Name()], u) {
		return fn
	}
	if held := x.origins(u.argument(calls.Receiver)); len(held) == 1 && held[0].typ != nil {
		method, _, _ := types.LookupFieldOrMethod(held[0].typ, true, nil, fn.Name())
		fn, _ = method.(*types.Func)
	}
	return fn
}

// describe returns the places that serialize by way of one call, if that is a codec's.
func (x *index) describe(program *gotype.Program, u *use) (found []Call) {
	fn := x.callee(u)
	if fn == nil {
		return nil
	}
	for _, role := range calls.Roles(fn) {
		role, ok := role.In(u.pkg.Info, u.call)
		if !ok || role.Value == calls.Receiver && u.generated { // a message's method calls those of its parts
			continue
		}
		findings := []finding{{path: []*use{u}}}
		if u.call == nil {
			findings[0].unknown = fn.Name() + " is passed on as a value"
		} else if role.Value != calls.Untyped {
			findings = x.follow(u, u.argument(role.Value))
		}
		for _, group := range byPlace(findings) {
			path := group[0].path
			if !slices.ContainsFunc(path, func(u *use) bool { return u.pkg.Named }) {
				continue
			}
			at := program.Positions.PositionFor(path[len(path)-1].pos(), false)
			call := Call{
				File: program.Relative(at.Filename), Line: at.Line,
				Codec: role.Codec, Operation: role.Operation, ByContentType: role.ByContentType,
				Through: []string{qualified(fn)}, Types: []string{}, path: path,
			}
			if at := program.Positions.PositionFor(u.pos(), false); len(path) > 1 {
				call.CodecCall = fmt.Sprintf("%s:%d", program.Relative(at.Filename), at.Line)
			}
			for _, wrapper := range path[1:] {
				call.Through = slices.Insert(call.Through, 0, qualified(wrapper.object))
			}
			call.addTypes(group)
			found = append(found, call)
		}
	}
	return found
}

// byPlace groups findings by their outermost call. What is only in an envelope is left out unless
// it is a message, and the envelope's own place if its contents were followed further.
func byPlace(findings []finding) (groups [][]finding) {
	places := map[token.Pos]int{}
	for _, f := range findings {
		isPassed := func(other finding) bool {
			return other.envelope != nil && len(other.path) > len(f.path) && other.path[len(f.path)-1] == f.path[len(f.path)-1]
		}
		if f.typ != nil && f.envelope == nil && hasOpenPart(f.typ) && slices.ContainsFunc(findings, isPassed) {
			continue
		}
		if f.envelope != nil && messageOf(f.typ) == nil {
			f.origin = origin{typ: f.envelope}
		}
		place := f.path[len(f.path)-1].pos()
		if _, ok := places[place]; !ok {
			places[place] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[place]] = append(groups[places[place]], f)
	}
	return groups
}

func (c *Call) addTypes(findings []finding) {
	for _, f := range findings {
		isFilled := func(other finding) bool { return other.envelope != nil && types.Identical(other.envelope, f.typ) }
		switch {
		case f.unknown != "":
			c.Unknown = include(c.Unknown, f.unknown)
			continue
		case f.typ == nil:
			continue
		case f.envelope != nil:
			c.Types = include(c.Types, fmt.Sprintf("%s in %s", display(f.typ), display(f.envelope)))
		case slices.ContainsFunc(findings, isFilled):
			continue
		default:
			c.Types = include(c.Types, display(f.typ))
		}
		if message := messageOf(f.typ); message != nil {
			c.messages = append(c.messages, message)
		}
	}
}

func include[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// qualified names a function as in json.Marshal and json.Encoder.Encode.
func qualified(object types.Object) string {
	name := object.Name()
	if fn, ok := object.(*types.Func); ok && fn.Signature().Recv() != nil {
		if named, ok := pointee(fn.Signature().Recv().Type()).(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	} else if object.Pkg() == nil || object.Parent() != object.Pkg().Scope() && object.Parent() != nil {
		return name
	}
	return object.Pkg().Name() + "." + name
}
