package scan

import (
	"go/token"
	"go/types"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/calls"
)

// Shares are fractions of a profile's CPU.
type Shares struct {
	Listed float64 `json:"listed"`
	// Elsewhere is spent in codecs that other code called, such as gRPC or a client library.
	Elsewhere float64 `json:"elsewhere"`
}

// A site is a use, as a profile shows it.
type site struct {
	use       *use
	file      string // a slash, and the path within the module
	line      int
	callee    string // the bare name; empty for a variable
	generated bool   // the callee is a generated method
}

// sites are those of one scan, by the last element of their file's path.
type sites map[string][]site

// charge adds the CPU of each sample in a codec to the call that it ran for.
func charge(list []Call, positions *token.FileSet, profile *cpuprofile.Profile) *Shares {
	known, byCodecCall := sites{}, map[*use][]*Call{}
	for i := range list {
		call := &list[i]
		byCodecCall[call.path[0]] = append(byCodecCall[call.path[0]], call)
		for _, u := range call.path {
			known.add(positions, u)
		}
	}
	shares := new(Shares)
	for _, stack := range profile.Stacks {
		// A marshaling method may call a codec again, and a codec that writes also waits.
		first := slices.IndexFunc(stack.Frames, func(f cpuprofile.Frame) bool { return calls.InCodec(f.Function) })
		if first >= 0 && stack.InTransport(first) {
			continue
		}
		share := stack.CPU / profile.Total
		if call := choose(known.along(stack.Frames, first), byCodecCall); call != nil {
			call.CPU += share
			shares.Listed += share
		} else if first >= 0 {
			shares.Elsewhere += share
		}
	}
	return shares
}

func (s sites) add(positions *token.FileSet, u *use) {
	at := positions.PositionFor(u.pos(), false)
	base := filepath.Base(at.Filename)
	if u.call == nil || slices.ContainsFunc(s[base], func(other site) bool { return other.use == u }) {
		return
	}
	added := site{use: u, file: filepath.ToSlash(strings.TrimPrefix(at.Filename, u.pkg.ModuleDir)), line: at.Line}
	if fn, ok := u.object.(*types.Func); ok {
		added.callee = fn.Name()
		added.generated = slices.ContainsFunc(calls.Roles(fn), func(r calls.Role) bool { return r.Value == calls.Receiver })
	}
	s[base] = append(s[base], added)
}

// along returns the sites on a stack above the frame of a codec, innermost first. Without such a
// frame they start at the call of a generated method, which may have as common a name as Unmarshal.
func (s sites) along(frames []cpuprofile.Frame, codec int) (uses []*use) {
	last := codec
	if codec < 0 {
		last = len(frames) - 1
	}
	for i := last - 1; i >= 0; i-- {
		if at := s.match(frames[i], frames[i+1]); at.use != nil && (codec >= 0 || len(uses) > 0 || at.generated) {
			uses = append(uses, at.use)
		}
	}
	return uses
}

// match returns the site by which one frame called the next. The source may have changed since the
// profile was taken, so that is the nearest call of the same name in the same function.
func (s sites) match(caller, callee cpuprofile.Frame) (best site) {
	nearest, called := math.MaxInt, callee.Function
	if strings.HasSuffix(called, "]") {
		called, _, _ = strings.Cut(called, "[")
	}
	for _, candidate := range s[path.Base(caller.File)] {
		distance := max(candidate.line-caller.Line, caller.Line-candidate.line)
		isSame := strings.HasSuffix(called, "."+candidate.callee) || candidate.callee == "" && distance == 0
		if isSame && distance < nearest && strings.HasSuffix("/"+caller.File, candidate.file) && strings.Contains(caller.Function, "."+candidate.use.within) {
			best, nearest = candidate, distance
		}
	}
	return best
}

// choose returns the call that a stack is about: of those of its innermost codec's call, the one whose
// place is the farthest out on it.
func choose(stack []*use, byCodecCall map[*use][]*Call) (best *Call) {
	if len(stack) == 0 {
		return nil
	}
	candidates, farthest := byCodecCall[stack[0]], -1
	for _, call := range candidates {
		if i := slices.Index(stack, call.path[len(call.path)-1]); i > farthest {
			best, farthest = call, i
		}
	}
	if best == nil && len(candidates) == 1 && candidates[0].path[len(candidates[0].path)-1].call == nil {
		return candidates[0] // an instance is not on the stack
	}
	return best
}
