// Package suite turns the standard workloads into the types and messages that are measured,
// for each format.
package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/harness"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/corpus"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// DataVariable is the environment variable that names the folder of test data.
const DataVariable = "WIREFIT_TESTDATA"

// A Suite is the standard workloads, and where their parts come from.
type Suite struct {
	Data string // the folder with Protobuf's payloads; without it they are left out
}

func workloads(format string) []workload.Workload {
	if codecs.IsPlainJSON(format) {
		return workload.All()
	}
	return workload.Binary()
}

// Names lists the rows of some formats, each once, whether or not their data is available.
func Names(formats ...string) []string {
	var names []string
	for _, w := range workload.All() {
		if !w.JSONOnly || slices.ContainsFunc(formats, codecs.IsPlainJSON) {
			names = append(names, w.Name)
		}
	}
	for _, format := range formats {
		for _, name := range payloadNames(format) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Extras lists the rows of some formats that enter no score.
func Extras(formats ...string) []workload.Extra {
	return slices.DeleteFunc(workload.Extras(), func(x workload.Extra) bool {
		return !slices.ContainsFunc(x.Formats, func(f string) bool { return slices.Contains(formats, f) })
	})
}

func payloads(format string) []workload.Payload {
	switch format {
	case codecs.Protobuf:
		return workload.Payloads()
	case codecs.ProtoJSON, codecs.Opaque:
		return workload.AllPayloads()
	}
	return nil
}

func payloadNames(format string) []string {
	var names []string
	for _, p := range payloads(format) {
		names = append(names, p.Name)
	}
	return names
}

// Missing lists the rows of a format that cannot run because test data is missing.
func (s Suite) Missing(format string) []string {
	if s.Data != "" {
		return nil
	}
	return payloadNames(format)
}

func (s Suite) payloads(format string) []workload.Payload {
	if s.Data == "" {
		return nil
	}
	return payloads(format)
}

// Types returns the types of all of a format's rows, whichever are to run, so
// that every selection finds the same programs in the cache.
func (s Suite) Types(format string) (build.Types, error) {
	types := build.Types{Files: map[string][]byte{}, Protos: map[string]build.Proto{}}
	pattern := "records.go"
	if codecs.IsPlainJSON(format) {
		pattern = "*.go"
	}
	files, err := fs.Glob(harness.Sources, "workload/model/"+pattern)
	if err != nil {
		return types, err
	}
	for _, file := range files {
		if types.Files[path.Base(file)], err = fs.ReadFile(harness.Sources, file); err != nil {
			return types, err
		}
	}
	rows := workloads(format)
	for _, x := range Extras(format) {
		rows = append(rows, x.Workload)
	}
	for _, w := range rows {
		if !slices.Contains(types.Roots, w.Type()) {
			types.Roots = append(types.Roots, w.Type())
		}
	}
	for _, p := range s.payloads(format) {
		if err := s.addPayloadType(&types, p); err != nil {
			return types, fmt.Errorf("workload %s: %w", p.Name, err)
		}
	}
	return types, nil
}

func (s Suite) addPayloadType(types *build.Types, p workload.Payload) error {
	if _, err := p.Messages(s.Data); err != nil {
		return err
	}
	folder := filepath.Join(s.Data, p.Schema.Folder)
	files, err := protofile.Compile(os.DirFS(folder), p.Schema.Files...)
	if err != nil {
		return err
	}
	name := protoreflect.FullName(p.Message)
	i := slices.IndexFunc(files, func(f protoreflect.FileDescriptor) bool {
		return f.Package() == name.Parent() && f.Messages().ByName(name.Name()) != nil
	})
	if i < 0 {
		return fmt.Errorf("its .proto file has no message %s", p.Message)
	}
	message := files[i].Messages().ByName(name.Name())
	plain := plainModel(p.Type, message)
	if plain != nil {
		source, err := plain.Go(schema.GoOptions{Package: build.TypesPackage, ForHarness: true})
		if err != nil {
			return err
		}
		types.Files[p.Type+".go"], types.Roots = source, append(types.Roots, p.Type)
	}
	types.Protos[p.Type] = build.Proto{Files: files.WithImports(), Message: message.FullName(), Plain: plain != nil, Code: p.Schema.Name}
	return nil
}

// Workload returns the row of a format with that name. Goroot is that of the
// toolchain whose documents JSON reads.
func (s Suite) Workload(format, name, goroot string, seed uint64) (run.Workload, error) {
	for _, w := range workloads(format) {
		if w.Name == name {
			messages, err := corpus.Messages(w, goroot, seed)
			row := run.Workload{Name: name, Type: w.Type(), Messages: messages, Mode: w.Mode, Modes: []result.Mode{result.Recycle}, Limits: true}
			if w.Appended {
				row.Modes = append(row.Modes, result.Reuse)
			}
			return row, err
		}
	}
	for _, p := range s.payloads(format) {
		if p.Name == name {
			messages, err := p.Messages(s.Data)
			return run.Workload{Name: name, Type: p.Type, Wire: messages, Modes: []result.Mode{result.Recycle}, Limits: true}, err
		}
	}
	for _, x := range Extras(format) {
		if x.Name == name {
			w := run.Workload{Name: name, Type: x.Type(), Messages: x.Messages(seed), Mode: x.Mode, DecodeOnly: x.DecodeOnly, Extra: x.About}
			if x.Packed != nil && format == codecs.MessagePack {
				w.Packed = x.Packed(seed)
			}
			return w, nil
		}
	}
	return run.Workload{}, fmt.Errorf("%s has no workload %s", format, name)
}

// AllNames lists the scored rows of some formats, and then the others.
func AllNames(formats ...string) []string {
	names := Names(formats...)
	for _, x := range Extras(formats...) {
		if !slices.Contains(names, x.Name) {
			names = append(names, x.Name)
		}
	}
	return names
}
