package cli

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

var updateInspect = flag.Bool("update-inspect", false, "rewrite the golden files of inspect")

const zooFlags = " --proto ../inspect/testdata/all.proto --message All"

func lengthField(number protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
}

func gzipped(text string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.NoCompression)
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestInspectGolden(t *testing.T) {
	const price = "\x09\x00\x00\x00\x00\x00\x00\xf8\x3f"
	message := lengthField(1, "名字 \x1b[2J\u202e", strings.Repeat("长", 40)) + "\x10\x03\x18\x01" + lengthField(4, "\x00\x01\x07") +
		lengthField(5, lengthField(1, "bolt"), lengthField(2, price)) + "\x33\x08\x01\x34" +
		lengthField(7, "\x08\x80\xe2\xcf\xaa\x06\x10\x05") + lengthField(8, "\x08\x5a") +
		lengthField(9, lengthField(1, "type.googleapis.com/zoo.Part"), lengthField(2, price)) +
		lengthField(9, lengthField(1, "x/zoo.Absent"), lengthField(2, "\x08\x01")) +
		lengthField(10, "\x00\xff\x80") + "\x59\xff\xff\xff\xff\xff\xff\xff\x8f" + lengthField(12, "\x00\x00\xc0\x3f\x00\x00\x20\x41") +
		"\x68\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01" + lengthField(13, "hi") + "\xa0\x01\x01" + lengthField(100, "new")
	const packed = "\x87\xa4name\xa6名字\xa5bigId\xcf\xff\xff\xff\xff\xff\xff\xff\xff\xa2at\xd6\xff\x65\x53\xf1\x00\xa4more\x91\x82\xa5small\xfe\xa4typo\xc0" +
		"\xa6键\x1b[m\xca\x7f\xc0\x00\x00\x91\x01\xd4\x05\x2a\x01\xa1\xff"
	// The gzip is spelled out, since each release of Go may compress in its own way.
	const frames = "\x00\x00\x00\x00\x03\x08\x96\x01" +
		"\x01\x00\x00\x00\x1a\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x01\x03\x00\xfc\xff\x08\x96\x01\xa0\x95\x4e\xa1\x03\x00\x00\x00" +
		"\x80\x00\x00\x00\x0fgrpc-status:0\r\n"
	for _, c := range []struct {
		name, args, stdin string
		code              int
	}{
		{"proto", "", message, exitOK},
		{"proto-schema", zooFlags, message, exitOK},
		{"proto-full", "--full", message, exitOK},
		{"proto-json", "--json" + zooFlags, message, exitOK},
		{"proto-sizes", "--sizes" + zooFlags, message, exitOK},
		{"proto-cut", zooFlags, message[:160], exitFailure},
		{"proto-cut-json", "--json", "\x08\x01\x12\x09\x0a\x05ab", exitFailure},
		{"delimited-damage", "", "\x05\x0a\x03abc\x05\x0a\x01d\x07\x00\x05\x0a\x03efg", exitFailure},
		{"grpc", "", frames, exitOK},
		{"grpc-sizes-json", "--sizes --json", frames, exitOK},
		{"ambiguous", "--hex", "08 01\n", exitOK},
		{"msgpack", "", packed + "\x80", exitOK},
		{"msgpack-schema", zooFlags, packed, exitOK},
		{"msgpack-json", "--json", packed, exitOK},
		{"msgpack-damage", "", packed[:50] + "\xc1rest", exitFailure},
	} {
		t.Run(c.name, func(t *testing.T) {
			code, stdout, stderr := run(t.Context(), strings.NewReader(c.stdin), "inspect "+c.args)
			path := filepath.Join("testdata", "inspect", c.name+".txt")
			if *updateInspect {
				if err := os.WriteFile(path, []byte(stdout+stderr), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(path); err != nil || code != c.code || stdout+stderr != string(want) {
				t.Errorf("exit %d, %v; -update-inspect rewrites %s:\n%s%s", code, err, path, stdout, stderr)
			}
		})
	}
}

func TestInspectInputs(t *testing.T) {
	const message = "\x0a\x05hello\x10\x96\x01"
	for _, c := range []struct {
		args, stdin string
		code        int
		want        string
	}{
		{"-", gzipped(message), exitOK, `"hello"`},
		{"--hex", "\xef\xbb\xbf" + hex.Dump([]byte(message)), exitOK, `"hello"`},
		{"--base64", base64.StdEncoding.EncodeToString([]byte(gzipped(message))), exitOK, "Compressed with gzip"},
		{"--from proto --framing single", message, exitOK, "standard input: one Protobuf message\n"},
		{"--from msgpack", "\x08\x01", exitOK, "2 messages"},
		{"--from proto", "", exitOK, "0 bytes"},
		{"--from proto", "0801", exitOK, "Ambiguous: it also reads as one Protobuf message"},
		{"--framing single", "0801", exitOK, "look like hex text; if they are, add --hex"},
		{"", lengthField(1, strings.Repeat("ab", 16)), exitOK, `"abababab`},
		{"", gzipped(message)[:24], exitFailure, "the gzip data is damaged or cut off"},
		{"--from msgpack", strings.Repeat("\x91", 1001) + "\x01", exitUsage, "limit of 1,000 levels"},
		{"", "", exitUsage, "standard input is empty"},
		{"", "0a 05 68\n", exitUsage, "looks like hex text; add --hex"},
		{"", "CgVoZWxsbw==\n", exitOK, "as base64, one message to a line (guessed)"},
		{"--base64", "CgVoZWxsbw==\nCgNieWU=\n", exitOK, "2 messages"},
		{"--base64", "CgVoZW\nxsbw==\n", exitOK, "The lines were joined"},
		{"", `{"a":1}`, exitUsage, "looks like JSON text"},
		{"--hex", "0a zz", exitUsage, "standard input: line 1, column 4"},
		{"--hex --base64", "", exitUsage, "only one of"},
		{"--from json", "", exitUsage, "the formats are proto, msgpack"},
		{"--framing lines", "", exitUsage, "single, delimited, grpc"},
		{"--message All", "", exitUsage, "need --proto"},
		{"--hex 0a05", "", exitUsage, "pipe it in with echo"},
		{"absent\x1b.bin", "", exitUsage, `absent\x1b.bin`},
		{"testdata/inspect", "", exitUsage, "testdata/inspect"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(c.stdin), "inspect "+c.args)
		if code != c.code || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("%q on %.40q: exit %d; want %d and %q:\n%.1000s%s", c.args, c.stdin, code, c.code, c.want, stdout, stderr)
		}
	}
}

type refusingWriter struct{ err error }

func (w refusingWriter) Write([]byte) (int, error) { return 0, w.err }

// endlessOnes is a stream of MessagePack integers.
type endlessOnes struct{}

func (endlessOnes) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte{1}, len(p))), nil }

func TestInspectStopsWhenOutputDoes(t *testing.T) {
	for err, want := range map[error]string{syscall.EPIPE: "0 ", errors.New("disk full"): "1 wirefit: disk full\n"} {
		var stderr strings.Builder
		code := Run(t.Context(), Env{Stdin: endlessOnes{}, Stdout: refusingWriter{err}, Stderr: &stderr}, strings.Fields("inspect --from msgpack --framing single"))
		if got := fmt.Sprint(code, " ", stderr.String()); got != want {
			t.Errorf("%v: %q, want %q", err, got, want)
		}
	}
}

func TestInspectFollowsAPipeUntilInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	output, stdout := io.Pipe()
	defer feed.Close()
	defer output.Close()
	go func() {
		_, _ = feed.Write([]byte("\x07\x0a\x05hello"))
		for lines := bufio.NewScanner(output); lines.Scan() && !strings.Contains(lines.Text(), "hello"); {
			continue
		}
		cancel()
	}()
	if code := Run(ctx, Env{Stdin: stdin, Stdout: stdout, Stderr: io.Discard}, strings.Fields("inspect --from proto --framing delimited")); code != exitInterrupted {
		t.Errorf("exit %d", code)
	}
}

func TestInspectManyFiles(t *testing.T) {
	convertFolder(t, map[string]string{
		"in/a.bin": someWire, "in/b.pb.gz": gzipped(someWire), "in/notes.md": "", "cut.bin": someWire[:5], "c.msgpack": "\x81\xa4name\xa5hello",
	})
	for _, c := range []struct {
		args string
		code int
		want []string
	}{
		{"in c.msgpack", exitOK, []string{"a.bin: one Protobuf", "b.pb.gz: one Protobuf", "\n\nc.msgpack: MessagePack", "Left out 1 file"}},
		{"--sizes in", exitOK, []string{"a.bin and 1 more", "2 messages, 20 bytes"}},
		{"--sizes in c.msgpack", exitUsage, []string{"--sizes sums one format"}},
		{"--from proto cut.bin in", exitFailure, []string{"wirefit: cut.bin, offset", "b.pb.gz: one Protobuf"}},
		{"--from proto --sizes cut.bin in", exitFailure, []string{"wirefit: cut.bin, offset", "3 messages, 25 bytes"}},
	} {
		code, stdout, stderr := run(t.Context(), nil, "inspect "+c.args)
		for _, want := range c.want {
			if code != c.code || !strings.Contains(stdout+stderr, want) {
				t.Errorf("%s: exit %d; want %d and %q:\n%s%s", c.args, code, c.code, want, stdout, stderr)
			}
		}
	}
}
