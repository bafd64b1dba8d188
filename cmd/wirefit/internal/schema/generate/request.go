package generate

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

// A Request says what to write, and from what.
type Request struct {
	// The type comes from GoType or Proto, and with neither is inferred from the samples.
	Samples   records.Stream
	Inference infer.Options
	GoType    string
	Proto     string

	Previous    string   // a .proto file; it does not go with Proto
	Message     string   // in Proto or Previous
	ImportPaths []string // likewise

	ToGo          bool
	Name, Package string

	Progress func(stage string, done, total int) // may be nil
}

// AddInputs sorts the user's paths into the .proto file and the samples.
func (r *Request) AddInputs(paths []string) error {
	for _, path := range paths {
		switch {
		case files.Extension(path) != ".proto":
			r.Samples.Paths = append(r.Samples.Paths, path)
		case r.Proto != "":
			return errors.New("give one .proto file; it may import others, and an earlier version goes after --previous")
		default:
			r.Proto = path
		}
	}
	return nil
}

// ChooseLanguage sets ToGo. If language is empty, it follows from the name of the output
// file, and otherwise is Go for a .proto file and Protobuf for any other source.
func (r *Request) ChooseLanguage(language, output string) error {
	byOutput := map[string]string{".go": "go", ".proto": "proto"}[files.Extension(output)]
	if language = cmp.Or(language, byOutput); byOutput != "" && byOutput != language {
		return fmt.Errorf("--to %s does not suit the ending of -o %s", language, output)
	}
	r.ToGo = language == "go" || language == "" && r.Proto != ""
	return nil
}

// Check returns an error for options that do not go together.
func (r *Request) Check() error {
	switch hasType, hasProto := r.GoType != "", r.Proto != ""; {
	case hasType && hasProto:
		return errors.New("give only one of --type and a .proto file")
	case !hasProto && r.Previous == "" && (r.Message != "" || r.ImportPaths != nil):
		return errors.New("--message and --proto-path need a .proto file or --previous")
	case (hasType || hasProto) && (r.Inference.MapPaths != nil || r.Inference.StructPaths != nil):
		return errors.New("--map and --struct apply to inferred types, and with --type or a .proto file none is inferred")
	case hasProto && r.Previous != "":
		return errors.New("a .proto file has its numbers already; compare it with an earlier one by wirefit compat")
	case hasProto && !r.ToGo && (r.Name != "" || r.Package != ""):
		return errors.New("from .proto to proto the file is only checked, so --name and --package do not apply")
	}
	return nil
}

// HasSource reports whether the request names anything to start from.
func (r *Request) HasSource() bool { return r.GoType != "" || r.Proto != "" || r.hasSamples() }

func (r *Request) hasSamples() bool { return len(r.Samples.Paths) > 0 }
