package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// standardStream is the path of standard input or standard output.
const standardStream = "-"

// expandPatterns does with *.json what the shells of Windows leave to the command.
func expandPatterns(args []string) (paths []string) {
	hidden := func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
	for _, arg := range args {
		var matches []string
		if _, err := os.Lstat(arg); err != nil && strings.ContainsAny(arg, "*?") {
			matches, _ = filepath.Glob(arg) // a bad pattern is then a missing file
			matches = slices.DeleteFunc(matches, func(path string) bool { return hidden(path) && !hidden(arg) })
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// orStdin returns the paths, or for none that of standard input, unless it is a terminal.
func orStdin(paths []string, stdin any) ([]string, error) {
	if len(paths) > 0 {
		return paths, nil
	}
	if _, typed := terminal(stdin); typed {
		return nil, errors.New("name a file or a folder, or pipe the input in")
	}
	return []string{standardStream}, nil
}

// checkStdin refuses to read standard input twice.
func checkStdin(paths ...string) error {
	if first := slices.Index(paths, standardStream); first >= 0 && slices.Contains(paths[first+1:], standardStream) {
		return errors.New("only one input can be standard input; name a file for the other")
	}
	return nil
}

// An outputPath is a flag that names a file to write, or standard output.
type outputPath string

func (p *outputPath) Set(path string) error {
	switch {
	case path == "" || path != standardStream && strings.HasPrefix(path, "-"): // the next flag, as a rule
		return errors.New("want the name of a file, or - for standard output")
	case path == "/dev/stdout": // replacing the file behind it would undo a shell's >>
		path = standardStream
	}
	*p = outputPath(path)
	return nil
}

func (p *outputPath) String() string { return string(*p) }

func (*outputPath) Type() string { return "file" }
