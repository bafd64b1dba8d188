package lab

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"golang.org/x/sys/cpu"
)

// module is the path of this module and also of the copy in which the harness is
// built. The copy differs in its go.mod, which pins the peers.
const module = "github.com/wirefit/wirefit"

// sourceDirs is what main.go embeds.
var sourceDirs = []string{"harness", "json", "msgpack", "proto", "httpcodec", "internal/engine"}

var renamed = map[string]string{"harness/peers.mod": "go.mod", "harness/peers.sum": "go.sum"}

// eachSource visits, in a fixed order, the embedded files that a build can use.
func (l *Lab) eachSource(visit func(name string, data []byte) error) error {
	walk := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), "_")):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		data, err := fs.ReadFile(l.sources, name)
		if err != nil {
			return err
		}
		return visit(name, data)
	}
	for _, dir := range sourceDirs {
		if err := fs.WalkDir(l.sources, dir, walk); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) writeModule() error {
	return l.eachSource(func(name string, data []byte) error {
		if to, ok := renamed[name]; ok {
			name = to
		}
		return l.writeFile(name, data)
	})
}

// writeFile writes a file of the module, given its slash-separated name.
func (l *Lab) writeFile(name string, data []byte) error {
	name = filepath.Join(l.moduleDir(), filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// fingerprint hashes what all programs have in common.
func (l *Lab) fingerprint() ([]byte, error) {
	h := sha256.New()
	fmt.Fprintf(h, "%q\n", l.tool.goEnv)
	err := l.eachSource(func(name string, data []byte) error {
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(data))
		return nil
	})
	return h.Sum(nil), err
}

// Wirefit's JSON and MessagePack need one module, x/sys, and of that only the CPU's
// features. This process already knows them, so when the module cannot be downloaded
// they are built against a package that states them.
const offlineModFile = "offline.mod"

func (l *Lab) writeOfflineModule() error {
	files := map[string][]byte{
		offlineModFile:       fmt.Appendf(nil, "module %s\ngo %s\nrequire golang.org/x/sys v0.0.0\nreplace golang.org/x/sys => ./offline\n", module, languageVersion),
		"offline/go.mod":     []byte("module golang.org/x/sys\ngo " + languageVersion + "\n"),
		"offline/cpu/cpu.go": cpuPackage(),
	}
	for name, data := range files {
		if err := l.writeFile(name, data); err != nil {
			return err
		}
	}
	return nil
}

func cpuPackage() []byte {
	b := fmt.Appendf(nil, "package cpu\n\nconst IsBigEndian = %t\n", cpu.IsBigEndian)
	b = appendFeatures(b, "X86", reflect.ValueOf(cpu.X86))
	return appendFeatures(b, "ARM64", reflect.ValueOf(cpu.ARM64))
}

func appendFeatures(b []byte, name string, features reflect.Value) []byte {
	var fields, values []string
	for field, value := range features.Fields() {
		if value.Kind() == reflect.Bool {
			fields = append(fields, field.Name)
			values = append(values, fmt.Sprint(value.Bool()))
		}
	}
	return fmt.Appendf(b, "var %s = struct{ %s bool }{%s}\n", name, strings.Join(fields, ", "), strings.Join(values, ", "))
}
