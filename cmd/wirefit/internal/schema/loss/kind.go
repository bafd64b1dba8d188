package loss

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

// A Kind is a sort of loss that the user can accept by its name. No kind includes another.
type Kind string

// The kinds.
const (
	Spelling  Kind = "spelling"  // other text for the same value
	Presence  Kind = "presence"  // absent, null, zero and empty are not kept apart
	TimeZone  Kind = "time-zone" // the same instant with another offset
	Precision Kind = "precision" // a number or a time is rounded
	Field     Kind = "field"     // a key is dropped, with a value that is not empty
	Value     Kind = "value"     // any other change
)

// Kinds lists the kinds, the mildest first.
func Kinds() []Kind { return []Kind{Spelling, Presence, TimeZone, Precision, Field, Value} }

// KindOf returns the kind of a difference. Where two would apply, it is [Value].
func KindOf(c jsondiff.Change) Kind {
	switch c.Kind {
	case jsondiff.Spelling, jsondiff.Order:
		return Spelling
	case jsondiff.Presence:
		var before any
		if c.After == "" && (json.Unmarshal([]byte(c.Before), &before) != nil || !isEmpty(before)) {
			return Field
		}
		return Presence
	}
	if isRounded(c.Before, c.After) {
		return Precision
	}
	return timeKind(c.Before, c.After)
}

// isEmpty reports whether decoded JSON holds nothing but Go's zero values.
func isEmpty(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(v)), func(member any) bool { return !isEmpty(member) })
	case []any:
		return len(v) == 0
	}
	return slices.Contains([]any{nil, false, 0.0, "", "0001-01-01T00:00:00Z"}, v)
}

// isRounded reports whether after is the float64 or the float32 that is nearest to before.
func isRounded(before, after string) bool {
	exact, err := strconv.ParseFloat(before, 64)
	rounded, afterErr := strconv.ParseFloat(after, 64)
	if err != nil || afterErr != nil || rounded == 0 {
		return false
	}
	// A float32 is written with its own fewest digits, or with those of a float64.
	single := float64(float32(exact))
	short, _ := strconv.ParseFloat(strconv.FormatFloat(single, 'g', -1, 32), 64) // its own output
	return rounded == exact || rounded == single || rounded == short
}

func timeKind(before, after string) Kind {
	var was, is time.Time
	if before == "null" || after == "null" || was.UnmarshalJSON([]byte(before)) != nil || is.UnmarshalJSON([]byte(after)) != nil {
		return Value
	}
	_, offset := was.Zone()
	_, newOffset := is.Zone()
	same := string(jsondiff.Instants([]byte(before))) == string(jsondiff.Instants([]byte(after)))
	switch {
	case same && offset != newOffset:
		return TimeZone
	case !same && offset == newOffset && was.Sub(is).Abs() < time.Second:
		return Precision
	}
	return Value
}
