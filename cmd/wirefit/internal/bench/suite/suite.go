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
	if format == codecs.JSON {
		return workload.All()
	}
	return workload.Binary()
}

// Names lists the rows of some formats, each once, whether or not their data is available.
func Names(formats ...string) []string {
	var names []string
	for _, w := range workload.All() {
		if !w.JSONOnly || slices.Contains(formats, codecs.JSON) {
			names = append(names, w.Name)
		}
	}
	if slices.Contains(formats, codecs.Protobuf) {
		names = append(names, payloadNames()...)
	}
	return names
}

// Extras lists the rows of some formats that enter no score.
func Extras(formats ...string) []workload.Extra {
	return slices.DeleteFunc(workload.Extras(), func(x workload.Extra) bool {
		return !slices.ContainsFunc(x.Formats, func(f string) bool { return slices.Contains(formats, f) })
	})
}

func payloadNames() []string {
	var names []string
	for _, p := range workload.Payloads() {
		names = append(names, p.Name)
	}
	return names
}

// Missing lists the rows of a format that cannot run because test data is missing.
func (s Suite) Missing(format string) []string {
	if format != codecs.Protobuf || s.Data != "" {
		return nil
	}
	return payloadNames()
}

func (s Suite) payloads(format string) []workload.Payload {
	if format != codecs.Protobuf || s.Data == "" {
		return nil
	}
	return workload.Payloads()
}

// Types returns the types of all of a format's rows, whichever are to run, so
// that every selection finds the same programs in the cache.
func (s Suite) Types(format string) (build.Types, error) {
	types := build.Types{Files: map[string][]byte{}, Protos: map[string]build.Proto{}}
	pattern := "records.go"
	if format == codecs.JSON {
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
	text, err := s.read(p.Schema)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(s.Data, p.Data)); err != nil {
		return err
	}
	files, err := protofile.CompileText(map[string]string{p.Type + ".proto": string(text)})
	if err != nil {
		return err
	}
	message := files[0].Messages().ByName(protoreflect.Name(p.Message))
	if message == nil {
		return fmt.Errorf("its .proto file has no message %s", p.Message)
	}
	plain := plainModel(p.Type, message)
	if plain != nil {
		source, err := plain.Go(schema.GoOptions{Package: build.TypesPackage, ForHarness: true})
		if err != nil {
			return err
		}
		types.Files[p.Type+".go"], types.Roots = source, append(types.Roots, p.Type)
	}
	types.Protos[p.Type] = build.Proto{Files: files, Message: message.FullName(), Plain: plain != nil}
	return nil
}

func (s Suite) read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(s.Data, name)) }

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
			message, err := s.read(p.Data)
			return run.Workload{Name: name, Type: p.Type, Wire: [][]byte{message}, Modes: []result.Mode{result.Recycle}, Limits: true}, err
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
