package load

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
)

// Version is that of the saved form. It rises when a field changes its meaning or
// goes away.
const Version = 1

// kind tells a saved result from a study.
const kind = study.LoadKind

// IsSaved reports whether a JSON document says that it is a [Result].
func IsSaved(data []byte) bool {
	var head struct{ Kind string }
	return json.Unmarshal(data, &head) == nil && head.Kind == kind
}

// Parse reads a saved result, which is then sound enough to be rendered. Its errors
// follow the name of the file.
func Parse(data []byte) (*Result, error) {
	// A later version may have changed the type of any other field.
	var head struct {
		Version int
		Alone   json.RawMessage
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil || head.Version < 1:
		return nil, errors.New("is damaged: its version is missing, or not a whole number")
	case head.Version > Version:
		return nil, fmt.Errorf("is a result of load in version %d, and this wirefit reads up to %d; install a newer one", head.Version, Version)
	}
	r := new(Result)
	err := study.Unmarshal(data, r)
	if err == nil {
		err = r.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	if r.Alone, err = study.Parse(head.Alone); err != nil {
		return nil, err
	}
	return r, nil
}

// validate checks what reports take for granted.
func (r *Result) validate() error {
	if r.Alone == nil || len(r.Subjects()) == 0 {
		return errors.New("it lacks its codecs or its rows")
	}
	for _, s := range r.Subjects() {
		if s.Via == "" || !slices.Contains([]lab.Status{lab.OK, lab.Changed, lab.Skipped, lab.Failed}, s.Status) {
			return fmt.Errorf("%s lacks its transport or a known status", s.Label())
		}
	}
	if err := cmp.Or(r.Calls.validate(), r.Broker.validate()); err != nil {
		return err
	}
	return study.CheckNumbers(r)
}

func (c *Calls) validate() error {
	if c == nil {
		return nil
	}
	if c.ServerCores < 1 || c.ClientCores < 1 {
		return errors.New("its server or client has no cores")
	}
	for _, row := range c.Rows {
		if row.Status.Timed() != (row.Steady != nil) {
			return fmt.Errorf("the status of %s does not agree with its figures", row.Label())
		}
		for _, s := range row.All() {
			if len(s.Throughput.Rounds) == 0 || len(s.ServerCPU.Rounds) == 0 {
				return fmt.Errorf("%s lacks some rounds", row.Label())
			}
		}
	}
	return nil
}
