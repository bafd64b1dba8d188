// Package cpuprofile reads the CPU profiles that runtime/pprof writes.
package cpuprofile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// A Profile is where a program spent its CPU.
type Profile struct {
	Stacks []Stack
	Total  float64 // of their CPU
}

// A Stack is one sample.
type Stack struct {
	Frames []Frame // the outermost first, inlined calls included
	CPU    float64 // in nanoseconds
}

// A Frame is a place in a function.
type Frame struct {
	Function, File string
	Line           int
}

// Read returns a profile that has samples and function names.
func Read(in io.Reader) (*Profile, error) {
	parsed, err := profile.Parse(in)
	if err != nil {
		return nil, fmt.Errorf("it is not a pprof profile, or is cut off (%w)", err)
	}
	column := slices.IndexFunc(parsed.SampleType, func(t *profile.ValueType) bool { return t.Type == "cpu" })
	if column < 0 {
		return nil, errors.New("it is not a CPU profile; take one from /debug/pprof/profile")
	}
	p := new(Profile)
	for _, sample := range parsed.Sample {
		s := Stack{CPU: float64(sample.Value[column])}
		if s.CPU < 0 {
			return nil, errors.New("it is the difference of two profiles; give one of them")
		}
		for _, location := range sample.Location {
			for _, line := range location.Line {
				s.Frames = append(s.Frames, Frame{line.Function.Name, line.Function.Filename, int(line.Line)})
			}
		}
		slices.Reverse(s.Frames)
		p.Stacks, p.Total = append(p.Stacks, s), p.Total+s.CPU
	}
	switch {
	case p.Total == 0:
		return nil, errors.New("it has no samples; record it while the service is busy")
	case len(parsed.Function) == 0:
		return nil, errors.New("it has no function names; add them with go tool pprof -proto BINARY PROFILE")
	}
	return p, nil
}

var transports = []string{"net/http.", "internal/poll.", "crypto/tls.", "compress/", "github.com/klauspost/compress/"}

// InTransport reports whether the call at a frame was only waiting on its reader or writer,
// which a faster codec would do just the same.
func (s Stack) InTransport(frame int) bool {
	return slices.ContainsFunc(s.Frames[frame:], func(f Frame) bool {
		return slices.ContainsFunc(transports, func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) })
	})
}
