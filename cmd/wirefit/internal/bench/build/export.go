package build

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

const exportedReadme = `# A Wirefit harness

This module measures the codecs on the messages that it was made with, as plain Go benchmarks.
It needs only Go.

    go test -p 1 -bench . -count 10 ./` + CopiesDir + `/codecs/...
    go test -bench //decode -cpuprofile cpu.pprof ./` + CopiesDir + `/codecs/encoding-json

They report wall time and check nothing, so their figures differ from those of the command.

| Folder | Content |
|---|---|
| ` + CopiesDir + `/codecs | One program for each codec |
| ` + CopiesDir + `/messages | **Your samples**, in each format |
| ` + CopiesDir + ` | The types, and the code that was generated for them |
| ` + harnessDir + `/peer | How each library is called |

A go.work file, if there is one, names your own module by its absolute path. Then add
"-overlay ` + gomodule.OverlayFile + `" to each command, to build your code as it was measured.
`

// A Benchmark is one row of an exported program.
type Benchmark struct {
	Program *Program
	Name    string
	Row     protocol.Row
}

// Export copies the module to a folder, with the given Go benchmarks and their messages.
// The programs must have been built with [Options.Rebuild].
func (b *Builder) Export(dir string, benchmarks []Benchmark) error {
	tests := files{}
	for _, benchmark := range benchmarks {
		row := benchmark.Row
		if err := errors.Join(b.exportMessages(&row.Sources), b.exportMessages(&row.Wire)); err != nil {
			return err
		}
		name := benchmark.Program.mainDir() + "/main_test.go"
		tests[name] = appendBenchmark(tests[name], benchmark.Name, row)
	}
	for name, body := range tests {
		tests[name] = fmt.Appendf(nil, "package main\n\nimport (\n\t\"testing\"\n\n\t%q\n\t%q\n)\n\nfunc Benchmark(b *testing.B) {\n%s}\n",
			path.Join(module, harnessDir, "gobench"), path.Join(module, harnessDir, "protocol"), body)
	}
	if err := errors.Join(b.writeFiles(tests), b.writeFile("README.md", []byte(exportedReadme)), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(b.moduleDir()))
}

// exportMessages copies a file of messages into the module, and changes its name to
// the one that a benchmark knows it by.
func (b *Builder) exportMessages(file *string) error {
	if *file == "" {
		return nil
	}
	data, err := os.ReadFile(*file)
	if err != nil {
		return err
	}
	name := path.Join("messages", filepath.Base(*file))
	*file = "../../" + name
	return b.writeFiles(files{name: data})
}

func appendBenchmark(body []byte, label string, row protocol.Row) []byte {
	return fmt.Appendf(body, "\tb.Run(%q, func(b *testing.B) {\n\t\tgobench.Benchmark(b, adapter, list, protocol.Row{Mode: %q, Type: %q, Sources: %q, Wire: %q})\n\t})\n",
		slug(label), row.Mode, row.Type, row.Sources, row.Wire)
}
