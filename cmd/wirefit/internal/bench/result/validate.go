package result

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Between these, no product or ratio of a few figures overflows.
const (
	minFigure = 1e-9
	maxFigure = 1e18
)

// validate checks what advice and reports rely on.
func (b *Bench) validate() error {
	if _, ok := b.Codec(b.Current); !ok {
		return fmt.Errorf("the current codec, %q, is not among its codecs", b.Current)
	}
	if b.Input.Messages < 1 {
		return errors.New("it counts no messages")
	}
	seen := map[string]bool{}
	for _, m := range b.Codecs {
		if seen[m.Name] {
			return fmt.Errorf("it lists %q twice", m.Name)
		}
		seen[m.Name] = true
		if err := validateCodec(m); err != nil {
			return err
		}
	}
	if b.Control != nil {
		if err := validateCodec(*b.Control); err != nil {
			return fmt.Errorf("the control: %w", err)
		}
	}
	return nil
}

func validateCodec(m Measurement) error {
	var err error
	switch {
	case m.Name == "":
		return errors.New("a codec has no name")
	case !m.Status.Timed() && m.Status != Skipped && m.Status != Failed:
		err = fmt.Errorf("has the unknown status %q", m.Status)
	case m.Status.Timed() && m.Encode == nil && m.Decode == nil:
		err = errors.New("has no times")
	case m.Encode != nil && m.Decode != nil && len(m.Encode.CPU.Rounds) != len(m.Decode.CPU.Rounds):
		err = errors.New("lacks some rounds")
	default:
		err = cmp.Or(validateFigures(m.Encode), validateFigures(m.Decode))
	}
	if err != nil {
		return fmt.Errorf("%s %w", m.Label(), err)
	}
	for _, c := range m.Compressed {
		if c.Name != "gzip" && c.Name != "zstd" {
			return fmt.Errorf("%s has the unknown compression %q", m.Label(), c.Name)
		}
	}
	for _, mode := range m.Modes {
		if err := validateCodec(mode); err != nil {
			return err
		}
	}
	return nil
}

func validateFigures(f *Figures) error {
	if f == nil {
		return nil
	}
	for _, e := range []Estimate{f.CPU, f.Wall} {
		switch {
		case len(e.Rounds) == 0 || len(e.Rounds) != len(f.CPU.Rounds):
			return errors.New("lacks some rounds")
		case slices.Min(e.Rounds) <= 0 || e.Low <= 0:
			return errors.New("has a time that is not above zero")
		case e.Median < e.Low || e.Median > e.High:
			return errors.New("has a median outside its interval")
		}
	}
	return nil
}

// validateNumbers checks every number beneath v, the value of a field. All are counts, sizes or times.
func validateNumbers(v reflect.Value, field string) (err error) {
	switch v = reflect.Indirect(v); {
	case v.CanInt() && v.Int() < 0, v.CanFloat() && v.Float() != 0 && (v.Float() < minFigure || v.Float() > maxFigure):
		return fmt.Errorf("%s cannot be %v", field, v)
	case v.Kind() == reflect.Slice:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = validateNumbers(v.Index(i), field)
		}
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			if f := v.Type().Field(i); f.IsExported() {
				name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
				err = validateNumbers(v.Field(i), name)
			}
		}
	}
	return err
}
