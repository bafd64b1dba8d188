package loss

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestNilCounterRefuses(t *testing.T) {
	var l *Counter
	err := l.Add("$.a[1]", "too large")
	if got, ok := errors.AsType[*Error](err); !ok || got.Error() != "$.a[1]: too large" || l.Counts() != nil {
		t.Errorf("got %v", err)
	}
}

func TestCounting(t *testing.T) {
	var l Counter
	for _, path := range []string{"$.a[1]", `$["[7]"][0]`, "$.a[20]"} {
		if err := l.Add(path, "gone"); err != nil {
			t.Fatal(err)
		}
	}
	if want := []Count{{"$.a[]", "gone", 2}, {`$["[7]"][]`, "gone", 1}}; !slices.Equal(l.Counts(), want) {
		t.Errorf("got %v", l.Counts())
	}
}

func TestManyPathsStayBounded(t *testing.T) {
	var l Counter
	for i := range 3 * maxCounts {
		_ = l.Add(fmt.Sprint("$.k", i), "gone")
	}
	if rest := l.Counts()[maxCounts:]; !slices.Equal(rest, []Count{{Elsewhere, "gone", 2 * maxCounts}}) {
		t.Errorf("got %v", rest)
	}
}

func TestEndlessReasonsAreCountedTogether(t *testing.T) {
	var l Counter
	for n := range 5 * maxCounts {
		if err := l.Add("$", fmt.Sprint("M has no field ", n)); err != nil {
			t.Fatal(err)
		}
	}
	if counts := l.Counts(); len(counts) != 2*maxCounts+1 || counts[2*maxCounts].Times != 3*maxCounts {
		t.Errorf("%d counts, the last of them %v", len(counts), counts[len(counts)-1])
	}
}

func TestClipKeyKeepsCharactersWhole(t *testing.T) {
	for key, want := range map[string]string{
		strings.Repeat("k", 200):        strings.Repeat("k", 200),
		strings.Repeat("k", 201):        strings.Repeat("k", 199) + "…",
		"k" + strings.Repeat("é", 5000): "k" + strings.Repeat("é", 198) + "…",
		strings.Repeat("語", 5000):       strings.Repeat("語", 99) + "…",
	} {
		if got := ClipKey(key); got != want || ClipKey([]byte(key)) != want {
			t.Errorf("a key of %d bytes became %q, want %q", len(key), got, want)
		}
	}
}
