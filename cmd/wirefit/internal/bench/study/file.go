package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// Write writes the saved form of a study.
func Write(out io.Writer, s *Study) error {
	data, err := marshal(s)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

// Save replaces the file at path with a study, whole or not at all. A study quotes
// samples, so only its owner may read a new file.
func Save(path string, s *Study) error {
	data, err := marshal(s)
	if err != nil {
		return err
	}
	return files.Write(path, data, 0o600)
}

func marshal(s *Study) ([]byte, error) {
	stamped := *s
	stamped.Version = Version
	data, err := json.MarshalIndent(stamped, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("cannot save the study: %w", err)
	}
	return append(data, '\n'), nil
}

// Load reads a saved result, or the JSON report of one, in any encoding and compression
// that samples may have. The path "-" reads stdin. For a study, parse is [Parse].
func Load[T any](ctx context.Context, path string, stdin io.Reader, parse func([]byte) (*T, error)) (*T, error) {
	in, err := records.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	name, documents := in.Name, in.JSON(records.Options{Whole: true})
	defer documents.Close()
	data, _, err := documents.Next()
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty", name)
	} else if err != nil {
		return nil, withoutFlags(err)
	}
	s, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	if _, next, err := documents.Next(); err == nil {
		return nil, fmt.Errorf("%v: more follows the study; a file holds one", next)
	} else if !errors.Is(err, io.EOF) {
		return nil, withoutFlags(err)
	}
	return s, nil
}

// withoutFlags drops advice that names a flag of the commands that read samples.
func withoutFlags(err error) error {
	if syntax, ok := errors.AsType[*records.Error](err); ok && strings.Contains(syntax.Cause, " --") {
		syntax.Cause = ""
	}
	return err
}

// LoadKind is the "kind" of a saved result of wirefit load, which holds a study.
const LoadKind = "load"

// SweepKind is that of a saved result of wirefit sweep.
const SweepKind = "sweep"

// Parse decodes and checks a study, which is then sound enough to be advised on and
// rendered. Its errors follow the name of the file.
func Parse(data []byte) (*Study, error) {
	// A later version may have changed the type of any other field.
	var head struct {
		Version                        int
		Setting, Current, Scores, Kind json.RawMessage
	}
	switch err := json.Unmarshal(data, &head); {
	case err == nil && head.Scores != nil:
		return nil, errors.New("is a report of wirefit suite, not a study; make one with wirefit bench --save FILE")
	case err == nil && string(head.Kind) == strconv.Quote(LoadKind):
		return nil, errors.New("is a result of wirefit load, not a study; wirefit report shows it")
	case err == nil && string(head.Kind) == strconv.Quote(SweepKind):
		return nil, errors.New("is a result of wirefit sweep, not a study; wirefit report shows it")
	case err == nil && head.Version > Version && head.Setting != nil:
		return nil, fmt.Errorf("is a study of version %d, and this wirefit reads up to %d; install a newer one", head.Version, Version)
	case head.Setting == nil, head.Current == nil:
		return nil, errors.New("is not a study; make one with wirefit bench --save FILE")
	}
	if head.Version < 1 {
		return nil, errors.New("is damaged: its version is missing, or not a whole number")
	}
	s := new(Study)
	err := Unmarshal(data, s)
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	return s, nil
}

// Unmarshal is [json.Unmarshal] with errors that name no Go type.
func Unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot hold this %s", misfit.Field, misfit.Value)
	}
	return err
}
