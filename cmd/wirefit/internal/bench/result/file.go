package result

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// Version is that of the saved form. It rises when a field changes its meaning or goes away.
const Version = 1

// The kinds of result, by the command that makes each. A file's "kind" key has one of the
// last two, or is absent for bench.
const (
	BenchKind = "bench"
	LoadKind  = "load"
	SweepKind = "sweep"
)

// A File is a saved result. Exactly one field is set.
type File struct {
	Bench *Bench
	Load  *Load
	Sweep *Sweep
}

// Kind names the command that made the result.
func (f File) Kind() string {
	switch {
	case f.Load != nil:
		return LoadKind
	case f.Sweep != nil:
		return SweepKind
	}
	return BenchKind
}

// Write writes the saved form. For other programs to read, that of load also has its gains
// and that of sweep its trends; [Parse] ignores both.
func (f File) Write(out io.Writer) error {
	var document any = f.Bench
	switch {
	case f.Load != nil:
		document = struct {
			*Load
			Gains []Gain `json:"gains,omitempty"`
		}{f.Load, f.Load.Gains()}
	case f.Sweep != nil:
		document = struct {
			*Sweep
			Trends []Trend `json:"findings"`
		}{f.Sweep, f.Sweep.Trends()}
	}
	return render.WriteJSON(out, document)
}

// Save replaces the file at path, whole or not at all. A result quotes samples, so only
// its owner may read a new file.
func (f File) Save(path string) error {
	var data bytes.Buffer
	if err := f.Write(&data); err != nil {
		return fmt.Errorf("cannot save the result: %w", err)
	}
	return files.Write(path, data.Bytes(), 0o600)
}

// Open reads a saved result, or the JSON report of one, in any encoding and compression
// that samples may have. The path "-" reads stdin. Kinds are as for [Parse].
func Open(ctx context.Context, path string, stdin io.Reader, kinds ...string) (File, error) {
	in, err := files.Open(ctx, path, stdin)
	if err != nil {
		return File{}, err
	}
	defer in.Close()
	name, documents := in.Name, records.NewJSONReader(ctx, in, records.Options{Whole: true})
	data, _, err := documents.Next()
	if errors.Is(err, io.EOF) {
		return File{}, fmt.Errorf("%s is empty", name)
	} else if err != nil {
		return File{}, withoutFlags(err)
	}
	f, err := Parse(data, kinds...)
	if err != nil {
		return File{}, fmt.Errorf("%s %w", name, err)
	}
	if _, next, err := documents.Next(); err == nil {
		return File{}, fmt.Errorf("%v: more follows the result; a file holds only one", next)
	} else if !errors.Is(err, io.EOF) {
		return File{}, withoutFlags(err)
	}
	return f, nil
}

// withoutFlags drops advice that names a flag of the commands that read samples.
func withoutFlags(err error) error {
	if syntax, ok := errors.AsType[*records.Error](err); ok && strings.Contains(syntax.Cause, " --") {
		syntax.Cause = ""
	}
	return err
}

// An envelope is what identifies a saved result of any kind and version. A later version may
// change the type of every other field, so these are read first.
type envelope struct {
	Kind    any
	Version any
	// A result of bench has no kind, and is known by the first two. A report of suite has the third.
	Setting, Current, Scores json.RawMessage
}

// kind checks the envelope, and says which command made the result.
func (e envelope) kind() (string, error) {
	version, _ := e.Version.(float64)
	kind, _ := e.Kind.(string)
	switch {
	case kind == LoadKind, kind == SweepKind:
	case e.Scores != nil:
		return "", errors.New("is a report of wirefit suite, not a saved result; make one with wirefit bench --save FILE")
	case e.Setting != nil && (e.Current != nil || version > Version):
		kind = BenchKind
	default:
		return "", errors.New("is not a saved result; make one with wirefit bench --save FILE")
	}
	switch {
	case version < 1 || version != math.Trunc(version):
		return "", errors.New("is damaged: its version is missing, or not a whole number")
	case version > Version:
		return "", fmt.Errorf("is a result of %s in version %.0f, and this wirefit reads up to %d; install a newer one", kind, version, Version)
	}
	return kind, nil
}

// Parse decodes a saved result and validates it, so that advice and reports can rely on it.
// If kinds are given, any other is refused. An error's text is to follow the file's name.
func Parse(data []byte, kinds ...string) (f File, err error) {
	var e envelope
	_ = json.Unmarshal(data, &e) // what is no object has no envelope
	kind, err := e.kind()
	if err != nil {
		return File{}, err
	}
	if len(kinds) > 0 && !slices.Contains(kinds, kind) {
		return File{}, fmt.Errorf("is a result of wirefit %s, not of %s; wirefit report shows it", kind, strings.Join(kinds, " or "))
	}
	var content interface{ validate() error }
	switch kind {
	case LoadKind:
		f.Load = new(Load)
		content = f.Load
	case SweepKind:
		f.Sweep = new(Sweep)
		content = f.Sweep
	default:
		f.Bench = new(Bench)
		content = f.Bench
	}
	err = json.Unmarshal(data, content)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // whose own text names Go types
		err = fmt.Errorf("%s cannot hold this %s", mismatch.Field, mismatch.Value)
	} else if err == nil {
		err = cmp.Or(content.validate(), validateNumbers(reflect.ValueOf(content), ""))
	}
	if err != nil {
		return File{}, fmt.Errorf("is damaged: %w", err)
	}
	return f, nil
}
