//go:build linux || darwin

package simd

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Assembly that left all to its Go fallback would pass every comparison with it. So each
// kernel gets ordinary text that runs on into a guard page, and the fault shows
// which code read that far.
func TestAssemblyTakesOrdinaryInput(t *testing.T) {
	if Path() == "go" {
		t.Skip("no assembly runs here")
	}
	b := newFixture(t)
	out := &b.out[0]
	text, letters := strings.Repeat("plain é名😀 ", 20), strings.Repeat("AZaz09+/", 48)
	tests := []struct {
		kernel, input string
		run           func(s string)
	}{
		{"ScanString", text, func(s string) { ScanString(s, 0) }},
		{"SkipSpace", strings.Repeat(" \t\r\n", 64), func(s string) { SkipSpace(s, 0) }},
		{"SkipValue", "[" + strings.Repeat(document+",", 3), func(s string) { SkipValue(s, 0, 10) }},
		{"Escape", "\"\\\n\x00<" + text + "&\t" + text, func(s string) { Escape(out, s, htmlRules) }},
		{"ValidUTF8", text, func(s string) { ValidUTF8(s) }},
		{"CopyUTF8", text, func(s string) { CopyUTF8(out, s) }},
		{"encodeBase64Blocks", text, func(s string) { EncodeBase64(b.out, mem.Bytes(s)) }},
		{"decodeBase64Blocks", letters, func(s string) { DecodeBase64(b.out, s) }},
	}
	for _, test := range tests {
		last := b.in[len(b.in)-len(test.input):]
		copy(last, test.input)
		onEachPath(func() {
			reader := faultingFunction(func() { test.run(unsafe.String(&last[0], len(last)+128)) })
			if !strings.HasSuffix(reader, "/simd."+test.kernel) {
				t.Errorf("%s on %s left the end of its input to %q", test.kernel, Path(), reader)
			}
		})
	}
}

// faultingFunction names the function in which f touches a guard page, if it does.
func faultingFunction(f func()) (name string) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		_ = recover()
		callers := make([]uintptr, 16)
		frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			if frame.Function == "runtime.sigpanic" {
				frame, _ = frames.Next()
				name = frame.Function
				return
			}
		}
	}()
	f()
	return ""
}
