package protofile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/experimental/report"
	"github.com/bufbuild/protocompile/experimental/source"
	"github.com/bufbuild/protocompile/experimental/source/length"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A placedError is a mistake at one place in a file.
type placedError struct {
	at    source.Span
	cause error
}

func (e *placedError) Error() string { return position(e.at) + ": " + e.cause.Error() }

func position(at source.Span) string {
	start := at.Location(at.Start, length.Runes)
	return fmt.Sprintf("%s:%d:%d", at.Path(), start.Line, start.Column)
}

// placeAt gives an error a place, unless it is nil or has one.
func placeAt(at source.Span, err error) error {
	if _, placed := errors.AsType[*placedError](err); err == nil || placed {
		return err
	}
	return &placedError{at, err}
}

// firstError returns the error in a report that comes first in its file, or nil.
func (c *compiler) firstError(found *report.Report) error {
	mistakes := slices.DeleteFunc(slices.Clone(found.Diagnostics), func(d report.Diagnostic) bool { return d.Level() > report.Error })
	if len(mistakes) == 0 {
		return nil
	}
	first := slices.MinFunc(mistakes, func(a, b report.Diagnostic) int { return cmp.Compare(a.Primary().Start, b.Primary().Start) })
	parts := slices.Concat([]string{first.Message()}, c.labels(first), first.Help(), first.Notes())
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "treating the file as") }) // nothing goes on
	cause := errors.New(strings.Join(strings.Fields(strings.Join(parts, "; ")), " "))
	if first.Primary().IsZero() {
		return fmt.Errorf("%s: %w", first.File(), cause)
	}
	return &placedError{first.Primary(), cause}
}

// labels returns what a diagnostic says of each place that it points to, such as the other
// declaration of a name. Only its Protobuf form gives those out.
func (c *compiler) labels(d report.Diagnostic) (labels []string) {
	get := func(m protoreflect.Value, field protoreflect.Name) protoreflect.Value {
		return m.Message().Get(m.Message().Descriptor().Fields().ByName(field))
	}
	encoded := protoreflect.ValueOf((&report.Report{Diagnostics: []report.Diagnostic{d}}).ToProto().ProtoReflect())
	places := get(get(encoded, "diagnostics").List().Get(0), "annotations").List()
	for i := range places.Len() {
		place := places.Get(i)
		label, start := get(place, "message").String(), int(get(place, "start").Uint())
		file := c.sources[get(get(encoded, "files").List().Get(int(get(place, "file").Uint())), "path").String()]
		switch {
		case label == "" || get(place, "edits").List().Len() > 0:
		case get(place, "primary").Bool():
			if strings.HasPrefix(label, "expected") { // the others repeat the message
				labels = append(labels, label)
			}
		case file != nil:
			labels = append(labels, strings.Trim(label, ".")+" ("+position(file.Span(start, start))+")")
		}
	}
	return labels
}
