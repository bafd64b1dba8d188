package simd

import (
	"os"
	"testing"
)

// A run that is meant for one path must not pass on another.
func TestPath(t *testing.T) {
	want := os.Getenv("WIREFIT_WANT_PATH")
	if want == "" {
		t.Skip("WIREFIT_WANT_PATH is not set")
	}
	if got := Path(); got != want {
		t.Fatalf("Path() = %q, want %q", got, want)
	}
}
