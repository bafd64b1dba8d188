//go:build !purego

package simd

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// varied returns texts of from to to characters, too many for a branch predictor to learn.
func varied(characters string, from, to int) []string {
	r, runes := rand.New(rand.NewPCG(1, 2)), []rune(characters)
	texts := make([]string, min(8192, 256<<10/to))
	for i := range texts {
		text := make([]rune, from+r.IntN(to-from+1))
		for j := range text {
			text[j] = runes[r.IntN(len(runes))]
		}
		texts[i] = string(text)
	}
	return texts
}

// BenchmarkAVX512 reports how many times as fast as AVX2 each kernel is: the median of
// rounds in which the two take turns. An AVX-512 kernel has to win by a tenth.
func BenchmarkAVX512(b *testing.B) {
	if !useAVX512 {
		b.Skip("this CPU lacks AVX-512")
	}
	const letters = "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	texts := map[string][]string{
		"empty": make([]string, 8192), "ascii-20": varied(letters, 3, 30), "ascii-60": varied(letters, 20, 100),
		"ascii-256": varied(letters, 200, 300), "ascii-4000": varied(letters, 3000, 4000),
		"chinese-13": varied("名字中文", 8, 18), "chinese-300": varied("名字中文", 200, 400),
		"escapes-60": varied(letters+"\"\n", 20, 100), "escapes-600": varied(letters+"\"\n\\", 400, 800),
		"html-200": varied(letters+"<>\"", 100, 300),
	}
	same := func(s string) string { return s }
	quoted := func(s string) string { text, _ := json.Marshal(s); return string(text[1:]) + strings.Repeat(" ", 80) }
	record := func(s string) string { return `{"id":1234,"tags":["a",true],"text":"` + quoted(s) + `}` }
	out := make([]byte, EscapeRoom(8<<10))
	kernels := []struct {
		name    string
		prepare func(string) string
		run     func(string)
	}{
		{"ScanString", quoted, func(s string) { ScanString(s, 0) }},
		{"ValidUTF8", same, func(s string) { ValidUTF8(s) }},
		{"CopyUTF8", same, func(s string) { CopyUTF8(&out[0], s) }},
		{"Escape", same, func(s string) { Escape(&out[0], s, htmlRules) }},
		{"Unescape", func(s string) string { return `\n` + quoted(s) }, func(s string) { Unescape(&out[0], s) }},
		{"Unescape-u", func(s string) string { return fmt.Sprintf("%+q%80s", "é"+s, "")[1:] }, func(s string) { Unescape(&out[0], s) }},
		{"SkipValue", record, func(s string) { SkipValue(s, 0, 10) }},
		{"EncodeBase64", same, func(s string) { EncodeBase64(out, mem.Bytes(s)) }},
		{"DecodeBase64", func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }, func(s string) { DecodeBase64(out, s) }},
	}
	for _, kernel := range kernels {
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			b.Run(kernel.name+"/"+name, func(b *testing.B) {
				var inputs []string
				for _, text := range texts[name] {
					inputs = append(inputs, kernel.prepare(text))
				}
				comparePaths(b, inputs, kernel.run)
			})
		}
	}
}

func comparePaths(b *testing.B, inputs []string, run func(string)) {
	times := map[string][]float64{}
	for b.Loop() {
		onEachPath(func() {
			start := time.Now()
			for _, s := range inputs {
				run(s)
			}
			times[Path()] = append(times[Path()], float64(time.Since(start))/float64(len(inputs)))
		})
	}
	median := func(path string) float64 { return slices.Sorted(slices.Values(times[path]))[len(times[path])/2] }
	b.ReportMetric(median("avx512"), "ns/op")
	b.ReportMetric(median("avx2")/median("avx512"), "x-avx2")
}
