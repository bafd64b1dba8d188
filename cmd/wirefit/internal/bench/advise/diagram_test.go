package advise

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheDiagramShowsTheMargins(t *testing.T) {
	diagram, err := os.ReadFile("../../../../../docs/decision.svg")
	if err != nil {
		t.Fatal(err)
	}
	for phrase, margin := range map[string]float64{
		"another is %v times as fast":     tieMargin,
		"and is %v times as fast":         importMargin,
		"or %v times with a generator":    extraWorkMargin,
		">%v times as fast as the best o": formatMargin,
	} {
		if want := fmt.Sprintf(phrase, margin); !strings.Contains(string(diagram), want) {
			t.Errorf("docs/decision.svg lacks %q", want)
		}
	}
}
