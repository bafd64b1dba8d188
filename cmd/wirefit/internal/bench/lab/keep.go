package lab

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

const keptReadme = `# A Wirefit harness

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

A go.work file, if there is one, names your own module by its absolute path.
`

// keep leaves the module in the plan's folder, with a benchmark for each entrant
// that is to be timed.
func (r *run) keep(context.Context) error {
	if r.Keep == "" {
		return nil
	}
	benchmarks := files{}
	for _, e := range r.entrants {
		for _, workload := range e.liveRows() {
			row := r.timedRow(e, workload)
			for _, file := range []*string{&row.Sources, &row.Wire} {
				if err := r.keepMessages(file); err != nil {
					return err
				}
			}
			name := e.mainDir() + "/main_test.go"
			benchmarks[name] = appendBenchmark(benchmarks[name], e.label(), row)
		}
	}
	for name, body := range benchmarks {
		benchmarks[name] = fmt.Appendf(nil, "package main\n\nimport (\n\t\"testing\"\n\n\t%q\n\t%q\n)\n\nfunc Benchmark(b *testing.B) {\n%s}\n",
			path.Join(module, harnessDir, "kept"), path.Join(module, harnessDir, "protocol"), body)
	}
	if err := r.writeFiles(benchmarks); err != nil {
		return err
	}
	if err := r.writeFile("README.md", []byte(keptReadme)); err != nil {
		return err
	}
	if err := os.MkdirAll(r.Keep, 0o700); err != nil {
		return err
	}
	return os.CopyFS(r.Keep, os.DirFS(r.moduleDir()))
}

// keepMessages copies a file of messages into the module, and changes its name to
// the one that a benchmark knows it by.
func (r *run) keepMessages(file *string) error {
	if *file == "" {
		return nil
	}
	data, err := os.ReadFile(*file)
	if err != nil {
		return err
	}
	name := path.Join("messages", filepath.Base(*file))
	*file = "../../" + name
	return r.writeFiles(files{name: data})
}

func appendBenchmark(body []byte, label string, row protocol.Row) []byte {
	return fmt.Appendf(body, "\tb.Run(%q, func(b *testing.B) {\n\t\tkept.Benchmark(b, adapter, list, protocol.Row{Mode: %q, Type: %q, Sources: %q, Wire: %q})\n\t})\n",
		slug(label), row.Mode, row.Type, row.Sources, row.Wire)
}
