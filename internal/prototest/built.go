package prototest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/prototest/protoc"
)

const (
	module = "github.com/wirefit/wirefit"
	// builtFolder exists only in an overlay. It is the same for every package, so that
	// they share the compiled code through Go's build cache.
	builtFolder = "internal/prototest/built"
	builtPrefix = "wirefit.random"
)

// WithBuiltTypes calls test with the types generated from [Schemas]. Those of the public
// payloads are registered too, if WIREFIT_TESTDATA is set. It builds the package's tests
// again with the generated code laid over the tree, and runs t in that binary.
//
// The package must lie in the repository's root, and t must be a top-level test.
func WithBuiltTypes(t *testing.T, test func(types []protoreflect.MessageType)) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	if types := TypesIn(builtPrefix); len(types) > 0 {
		test(types)
		t.Log(builtMark)
		return
	}
	overlay, err := writeOverlay(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"test", "-v", "-count=1", "-vet=off", "-run=^" + t.Name() + "$", "-overlay=" + overlay}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if slices.Contains([]string{"-race", "-tags", "-gcflags"}, setting.Key) {
				args = append(args, setting.Key+"="+setting.Value)
			}
		}
	}
	output, err := exec.CommandContext(t.Context(), "go", append(args, ".")...).CombinedOutput()
	if err != nil || !strings.Contains(string(output), builtMark) {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	t.Logf("%s", output)
}

// builtMark in the second binary's output shows that it ran the test.
const builtMark = "tested the built types"

// writeOverlay generates Go files into dir, and returns the file that puts them in the tree.
func writeOverlay(dir string) (string, error) {
	texts := protoc.Texts(Schemas())
	if root := os.Getenv("WIREFIT_TESTDATA"); root != "" {
		if err := errors.Join(
			texts.Read(filepath.Join(root, "protobuf", "google"), "*.proto"),
			texts.Read(filepath.Join(root, "protobuf", "pprof"), "*.proto"),
			texts.Read(filepath.Join(root, "protobuf", "otlp"), "*/*/*/*/*.proto"),
		); err != nil {
			return "", err
		}
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	parameters, imports := append(apiParameters(), "module="+module), fmt.Appendf(nil, "package %s_test\n", filepath.Base(here))
	for _, name := range texts.Names() {
		importPath := path.Join(module, builtFolder, strings.TrimSuffix(path.Base(name), ".proto"))
		parameters = append(parameters, "M"+name+"="+importPath+";built")
		imports = fmt.Appendf(imports, "import _ %q\n", importPath)
	}
	names, err := texts.WriteGo(dir, parameters...)
	if err != nil {
		return "", err
	}
	const importsFile = "built_imports_test.go"
	replace := map[string]string{importsFile: filepath.Join(dir, importsFile)}
	for _, name := range names {
		replace[filepath.Join("..", name)] = filepath.Join(dir, name)
	}
	file := filepath.Join(dir, "overlay.json")
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	return file, errors.Join(err, os.WriteFile(replace[importsFile], imports, 0o600), os.WriteFile(file, overlay, 0o600))
}
