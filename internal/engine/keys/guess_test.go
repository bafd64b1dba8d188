package keys

import "testing"

func TestGuesser(t *testing.T) {
	texts := []string{`"a":`, `"name":`, `"names":`, `"name_of_more_than_16_bytes":`, ""}
	g := NewGuesser[string](len(texts))
	for i := range texts {
		g.Add(new(NewPattern(texts[i])), &texts[i])
	}
	const rest = `"a value that follows"`
	for i, text := range texts[:4] {
		if field, end := g.Find("{"+text+rest, 1); field != &texts[i] || end != 1+len(text) {
			t.Errorf("%s: found %v, ending at %d", text, field, end)
		}
	}
	for _, input := range []string{`"b":` + rest, `"nam":` + rest, `"name_of_more_than_16_bytez":` + rest, `"name`, `"a`, ""} {
		if field, _ := g.Find(input, 0); field != nil {
			t.Errorf("%s: found %s", input, *field)
		}
	}
}
