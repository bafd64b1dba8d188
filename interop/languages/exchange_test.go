//go:build interop

package languages

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

// out is where interop/Makefile installs and builds the peers.
const out = "../../.build/interop"

// A peer is a command that takes a format and two folders. The first has a file
// from us for each case, and one named "stream" with all of them in the order of
// their names. The peer checks these against values of its own, and writes
// those values to the second folder in the same way.
var peers = map[string][]string{
	"python": {"env", "PYTHONPATH=" + out + "/generated/python", out + "/venv/bin/python", "-B", "python/peer.py"},
	"java":   {"java", "-cp", out + "/classes:" + out + "/maven/*", "Peer"},
}

const streamFile = "stream"

// A format is a codec, and the values that it exchanges, by name.
type format struct {
	name      string
	cases     map[string]any
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
	encoder   func(io.Writer) func(any) error
	decoder   func(io.Reader) func(any) error
	sameBytes bool // every library must write exactly the bytes that we do
}

func (f format) exchange(t *testing.T) {
	ours := f.write(t)
	for name, peer := range peers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			theirs := t.TempDir()
			command := exec.CommandContext(t.Context(), peer[0], slices.Concat(peer[1:], []string{f.name, ours, theirs})...)
			if log, err := command.CombinedOutput(); err != nil {
				t.Errorf("the peer failed: %v\n%s", err, log)
			}
			f.checkFiles(t, ours, theirs)
			f.checkStream(t, readFile(t, theirs, streamFile))
		})
	}
}

func (f format) names() []string { return slices.Sorted(maps.Keys(f.cases)) }

// write returns a new folder that holds the cases.
func (f format) write(t *testing.T) string {
	t.Helper()
	dir, stream := t.TempDir(), new(bytes.Buffer)
	encode := f.encoder(stream)
	for _, name := range f.names() {
		data, err := f.marshal(f.cases[name])
		if err = errors.Join(err, encode(f.cases[name])); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		writeFile(t, dir, name, data)
	}
	writeFile(t, dir, streamFile, stream.Bytes())
	return dir
}

func (f format) checkFiles(t *testing.T, ours, theirs string) {
	t.Helper()
	for _, name := range f.names() {
		data := readFile(t, theirs, name)
		checkDecoding(t, name, f.cases[name], func(v any) error { return f.unmarshal(data, v) })
		if own := readFile(t, ours, name); f.sameBytes && !bytes.Equal(own, data) {
			t.Errorf("%s: we wrote %.100x, and the peer %.100x", name, own, data)
		}
	}
}

func (f format) checkStream(t *testing.T, stream []byte) {
	t.Helper()
	decode := f.decoder(bytes.NewReader(stream))
	for _, name := range f.names() {
		checkDecoding(t, name+" in the stream", f.cases[name], decode)
	}
	if err := decode(new(Sample)); !errors.Is(err, io.EOF) {
		t.Errorf("after the last value of the stream: %v, want EOF", err)
	}
}

func checkDecoding(t *testing.T, name string, want any, decode func(any) error) {
	t.Helper()
	target := reflect.New(reflect.TypeOf(want))
	if err := decode(target.Interface()); err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	got, wanted := describe(target.Elem()), describe(reflect.ValueOf(want))
	if got != wanted {
		t.Errorf("%s:\n got %.2000s\nwant %.2000s", name, got, wanted)
	}
}

func readFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
		t.Fatal(err)
	}
}
