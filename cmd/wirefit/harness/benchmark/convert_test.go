package benchmark

import (
	"bufio"
	"bytes"
	std "encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/internal/cputime"
)

// BenchmarkConvert alternates between "wirefit convert" and the usual libraries on the
// same 64 MB of JSON lines. Speeds are in bytes of JSON per CPU second, and include the
// command's start-up.
func BenchmarkConvert(b *testing.B) {
	folder := b.TempDir()
	command, lines, values := filepath.Join(folder, "wirefit.exe"), filepath.Join(folder, "lines"), filepath.Join(folder, "values")
	b.Setenv("GOWORK", "") // the command finds the library through the workspace
	cpuTimeOf(b, "go", "build", "-o", command, "../..")
	inputs := []string{"../../../../examples/orders.ndjson"}
	if root := os.Getenv("WIREFIT_TESTDATA"); root != "" {
		more, _ := filepath.Glob(filepath.Join(root, "samples", "*.ndjson"))
		inputs = append(inputs, more...)
	}
	for _, input := range inputs {
		b.Run(filepath.Base(input), func(b *testing.B) {
			text, err := os.ReadFile(input)
			if err != nil {
				b.Fatal(err)
			}
			copies := 64e6/len(text) + 1
			if err := os.WriteFile(lines, bytes.Repeat(text, copies), 0o600); err != nil {
				b.Fatal(err)
			}
			cpuTimeOf(b, command, "convert", "--from", "json", "--to", "msgpack", lines, "-o", values)

			var ours, back, usual time.Duration
			for b.Loop() {
				ours += cpuTimeOf(b, command, "convert", "--from", "json", "--to", "msgpack", lines)
				back += cpuTimeOf(b, command, "convert", "--from", "msgpack", "--to", "json", values)
				usual += convertViaAny(b, lines)
			}
			megabytes := float64(b.N) * float64(copies*len(text)) / 1e6
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(megabytes/ours.Seconds(), "wirefit-MB/s")
			b.ReportMetric(megabytes/back.Seconds(), "back-MB/s")
			b.ReportMetric(megabytes/usual.Seconds(), "any-MB/s")
			b.ReportMetric(usual.Seconds()/ours.Seconds(), "times-as-fast")
		})
	}
}

// cpuTimeOf runs a program with its output going to the null device.
func cpuTimeOf(b *testing.B, program string, args ...string) time.Duration {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// convertViaAny times the usual conversion, which decodes into an any and encodes that. It
// preserves neither the order of keys nor large integers.
func convertViaAny(b *testing.B, path string) time.Duration {
	start := cputime.Now()
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	decoder := std.NewDecoder(bufio.NewReaderSize(file, 128<<10))
	encoder := vmihailenco.NewEncoder(bufio.NewWriterSize(io.Discard, 128<<10))
	for err == nil {
		var v any
		if err = decoder.Decode(&v); err == nil {
			err = encoder.Encode(v)
		}
	}
	if !errors.Is(err, io.EOF) {
		b.Fatal(err)
	}
	return cputime.Now() - start
}
