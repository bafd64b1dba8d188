package advise

import (
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// tuning names the architecture-specific feature that a measurement depends on, if any.
func (c *candidate) tuning(s result.Setting) string {
	switch {
	case c.JIT && !strings.HasPrefix(c.Engine, codecs.Baseline): // to which sonic falls back
		return "a JIT"
	case c.Engine == "neon", c.Ours && c.Engine == "" && s.VectorPath == "neon":
		return "NEON"
	case c.Engine == "avx512", c.Ours && c.Engine == "" && s.VectorPath == "avx512":
		return "AVX-512"
	case c.Engine == "avx2", c.Ours && c.Engine == "" && s.VectorPath == "avx2",
		c.AVX2 && measuredArch(s) == "amd64" && !strings.Contains(s.GOFLAGS, "purego") && s.Vectors[c.Name] != codecs.VectorsOff:
		return "AVX2"
	}
	return ""
}

func measuredArch(s result.Setting) string {
	_, arch, _ := strings.Cut(s.Platform, "/")
	return arch
}
