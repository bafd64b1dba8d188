package protofile

import (
	"fmt"
	"go/build"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/gofeaturespb"
)

// WithImports returns the files, followed by all that they import except the
// well-known ones: all the files that need code for theirs to compile.
func (files Files) WithImports() Files {
	named := map[string]bool{}
	for _, file := range files {
		named[file.Path()] = true
	}
	imports := slices.DeleteFunc(files.closure(), func(file protoreflect.FileDescriptor) bool {
		return WellKnown(file.Path()) || named[file.Path()]
	})
	return slices.Concat(files, imports)
}

var notInPackageName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`)

// Layout returns the plugin parameters that put the code of the files and of their
// imports beneath module/dir, whatever their go_package. The names in a plugin's
// output are then relative to the module's root.
//
// Each file gets a package to itself. Files cannot import each other in a cycle, so
// neither do those packages, and names from two files can clash only through a public import.
func (files Files) Layout(module, dir string) []string {
	parameters := []string{"module=" + module}
	taken := map[string]bool{}
	for _, file := range files.WithImports() {
		if WellKnown(file.Path()) {
			continue
		}
		// The suffix avoids keywords, main, internal and vendor.
		stem := notInPackageName.ReplaceAllString(strings.ToLower(strings.TrimSuffix(path.Base(file.Path()), ".proto")), "")
		name := stem + "pb"
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%spb%d", stem, n)
		}
		taken[name] = true
		parameters = append(parameters, fmt.Sprintf("M%s=%s;%s", file.Path(), path.Join(module, dir, name), name))
	}
	return parameters
}

// GoType returns the type that [Files.Go] with the same parameters gives a message
// of the files or of their imports.
func (files Files) GoType(message protoreflect.FullName, parameters ...string) (importPath, name string, err error) {
	plugin, err := files.plugin(parameters)
	if err != nil {
		return "", "", err
	}
	var queue []*protogen.Message
	for _, file := range plugin.Files {
		queue = append(queue, file.Messages...)
	}
	for ; len(queue) > 0; queue = append(queue[1:], queue[0].Messages...) {
		if m := queue[0]; m.Desc.FullName() == message && !m.Desc.IsMapEntry() {
			return string(m.GoIdent.GoImportPath), m.GoIdent.GoName, nil
		}
	}
	return "", "", fmt.Errorf("no Go type is generated for the message %s", message)
}

// Opaque reports whether [Files.Go] hides the fields of some message, as it does by default
// from edition 2024 on.
func (files Files) Opaque(parameters ...string) (bool, error) {
	plugin, err := files.plugin(parameters)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(plugin.Files, func(file *protogen.File) bool { return file.Generate && anyOpaque(file.Messages) }), nil
}

func anyOpaque(messages []*protogen.Message) bool {
	return slices.ContainsFunc(messages, func(m *protogen.Message) bool {
		return m.APILevel == gofeaturespb.GoFeatures_API_OPAQUE || anyOpaque(m.Messages)
	})
}

// buildable renames a Go file that is built only on some systems or on none, such as
// push_android.pb.go or _base.pb.go.
func buildable(name string) string {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	dir, base := path.Split(name)
	if built, _ := nowhere.MatchFile("", base); built || path.Ext(base) != ".go" {
		return name
	}
	return dir + "pb." + base // the go command looks no further than the first dot
}
