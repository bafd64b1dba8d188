package scan

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// A Total is the calls of one codec with one type.
type Total struct {
	Type  string  `json:"type"` // as --type takes it
	Codec string  `json:"codec"`
	Calls int     `json:"calls"`
	CPU   float64 `json:"cpu,omitempty"` // a call with several types counts for each

	fields int
}

func totals(program *gotype.Program, calls []Call) []Total {
	byKey := map[[2]string]Total{}
	for _, call := range calls {
		var counted []string
		for _, message := range call.messages {
			argument := typeArgument(program, message)
			if argument == "" || slices.Contains(counted, argument) {
				continue
			}
			counted = append(counted, argument)
			key := [2]string{argument, call.Codec}
			sum := byKey[key]
			byKey[key] = Total{argument, call.Codec, sum.Calls + 1, sum.CPU + call.CPU, message.Underlying().(*types.Struct).NumFields()}
		}
	}
	list := slices.AppendSeq([]Total{}, maps.Values(byKey))
	slices.SortFunc(list, func(a, b Total) int {
		// Without a profile, the type of error replies has the most calls, but few fields.
		return cmp.Or(cmp.Compare(b.CPU, a.CPU), cmp.Compare(b.Calls*b.fields, a.Calls*a.fields), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Codec, b.Codec))
	})
	return list
}

// typeArgument returns how --type names a message, or "" if it cannot or there is nothing to measure.
func typeArgument(program *gotype.Program, message *types.Named) string {
	fields := slices.Collect(message.Underlying().(*types.Struct).Fields())
	if !slices.ContainsFunc(fields, func(f *types.Var) bool {
		return f.Exported() || f.Embedded() || strings.HasPrefix(f.Name(), "xxx_hidden_")
	}) {
		return ""
	}
	if !isNameable(message) {
		return ""
	}
	name := types.TypeString(message, nil)
	if i := slices.IndexFunc(program.Packages, func(p *gotype.Package) bool { return p.Types == message.Obj().Pkg() }); i >= 0 {
		folder := program.Relative(program.Packages[i].Dir)
		switch {
		case folder == ".":
			folder = ""
		case !strings.HasPrefix(folder, "../"):
			folder = "./" + folder
		}
		return folder + strings.TrimPrefix(name, message.Obj().Pkg().Path())
	}
	return name
}

// isNameable reports whether a type can be written outside a function.
func isNameable(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return true
	case *types.Pointer:
		return isNameable(t.Elem())
	case *types.Slice:
		return isNameable(t.Elem())
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			if !isNameable(argument) {
				return false
			}
		}
		return t.Obj().Pkg() != nil && t.Obj().Parent() == t.Obj().Pkg().Scope()
	}
	return false
}

// next returns the arguments with which wirefit measures the first type.
func next(totals []Total, profile string) []string {
	if len(totals) == 0 {
		return nil
	}
	args := []string{"bench", "--type", totals[0].Type}
	known := slices.Contains(codecs.Names(codecs.All()), totals[0].Codec)
	if known && totals[0].Codec != codecs.Baseline {
		args = append(args, "--current", totals[0].Codec)
	}
	if known && totals[0].CPU > 0 { // bench refuses a profile without the current codec
		args = append(args, "--profile", profile)
	}
	return args
}
