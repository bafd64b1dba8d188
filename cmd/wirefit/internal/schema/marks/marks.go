// Package marks defines the comments by which a .proto file records the shape
// of the JSON that it was made from.
//
// Users keep such files, so this is a stored format: a mark never changes its
// meaning. Marks are comments and not options, since an option would need an
// import, or an extension number that two files of one program may not share.
//
// A comment line of the form "wirefit:word word..." before or after a declaration
// holds its marks. Without any, a key is the field's JSON name, and an unset field
// is left out if it has presence, and otherwise shows as its zero, [] or {}.
package marks

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

const prefix = "wirefit:"

// A Set holds the marks of one declaration.
type Set uint16

// The marks. The first three say what an unset or empty field is in JSON, and
// exclude each other.
const (
	Omit Set = 1 << iota // the key is left out
	Null                 // null
	Zero                 // a message with nothing set; for a Timestamp, Go's zero time

	JSON   // the field's strings or bytes hold JSON text, of any kind of value
	Quoted // the field's number, bool or string is inside a JSON string
	Nanos  // the field's Duration is a number of nanoseconds
	Number // the field's enum is its number, not its name

	// Unwrap marks a message whose JSON is the value of the one field that is set.
	// With none set it is null, or, if its first field has no presence, that field's
	// zero. A bool field named "null" that is true makes it null.
	Unwrap

	// Exact goes above the syntax line of a file that describes its JSON in full, as
	// all do that wirefit prints. JSON that would come back in another shape, such as
	// null for a missing key, is then a loss. In other files it is the same message.
	Exact

	// Custom marks bytes whose JSON is not base64 but their Go type's own, as a UUID's is.
	Custom

	// Hex marks bytes whose JSON is hex digits and not base64.
	Hex

	absence = Omit | Null | Zero
)

var words = [...]string{"omit", "null", "zero", "json", "quoted", "nanos", "number", "unwrap", "exact", "custom", "hex"}

// Has reports whether s holds any mark of other.
func (s Set) Has(other Set) bool { return s&other != 0 }

// String returns the text of a comment that holds s, or nothing for no marks.
func (s Set) String() string {
	var held []string
	for i, word := range words {
		if s.Has(1 << i) {
			held = append(held, word)
		}
	}
	if held == nil {
		return ""
	}
	return prefix + strings.Join(held, " ")
}

// Of returns the marks of a field, a message or a file. One that is unknown or misplaced
// is an error, since ignoring it would silently change the JSON.
func Of(d protoreflect.Descriptor) (Set, error) {
	at, comments := locate(d)
	s, err := parse(strings.Join(append(comments, at.LeadingComments, at.TrailingComments), "\n"))
	if err == nil {
		err = s.check(d)
	}
	if err != nil {
		return 0, fmt.Errorf("%s:%d: %s: %w", d.ParentFile().Path(), at.StartLine+1, d.Name(), err)
	}
	if s == 0 && IsOTLPID(d) {
		return Hex, nil
	}
	return s, nil
}

// locate returns the place of a declaration. That of a file is its first statement,
// whose comments may be separated from it by an empty line.
func locate(d protoreflect.Descriptor) (at protoreflect.SourceLocation, detached []string) {
	const syntax, edition = 12, 14 // fields of FileDescriptorProto
	locations := d.ParentFile().SourceLocations()
	if d.Parent() != nil {
		return locations.ByDescriptor(d), nil
	}
	if at = locations.ByPath(protoreflect.SourcePath{syntax}); at.Path == nil {
		at = locations.ByPath(protoreflect.SourcePath{edition})
	}
	return at, slices.Clone(at.LeadingDetachedComments)
}

func parse(comments string) (s Set, err error) {
	for line := range strings.Lines(comments) {
		rest, marked := strings.CutPrefix(strings.TrimSpace(line), prefix)
		if !marked {
			continue
		}
		rest, _, _ = strings.Cut(rest, ";") // a remark may follow
		for word := range strings.FieldsSeq(rest) {
			i := slices.Index(words[:], word)
			if i < 0 {
				return 0, fmt.Errorf("unknown mark %q; this version of wirefit knows %s", word, strings.Join(words[:], ", "))
			}
			s |= 1 << i
		}
	}
	return s, nil
}

func (s Set) check(d protoreflect.Descriptor) error {
	allowed := Unwrap
	switch d := d.(type) {
	case protoreflect.FileDescriptor:
		allowed = Exact
	case protoreflect.FieldDescriptor:
		allowed = allowedOn(d)
	}
	if extra := s &^ allowed; extra != 0 {
		return fmt.Errorf("%q does not suit this declaration", extra)
	}
	for _, exclusive := range []Set{s & absence, s & (JSON | Quoted | Custom | Hex)} {
		if exclusive&(exclusive-1) != 0 {
			return fmt.Errorf("the marks %q exclude each other", exclusive)
		}
	}
	return nil
}

func allowedOn(field protoreflect.FieldDescriptor) Set {
	if field.IsMap() {
		field = field.MapValue()
	}
	switch kind, message := field.Kind(), field.Message(); {
	case kind == protoreflect.StringKind:
		return absence | JSON | Quoted
	case kind == protoreflect.BytesKind:
		return absence | JSON | Custom | Hex
	case kind == protoreflect.EnumKind:
		return absence | Quoted | Number
	case message == nil:
		return absence | Quoted
	case message.FullName() == "google.protobuf.Duration":
		return absence | Nanos
	}
	return absence
}

// Strip returns a comment without its marks, but with a remark that follows them.
func Strip(comment string) string {
	var kept []string
	for line := range strings.Lines(comment) {
		line = strings.TrimPrefix(strings.TrimRight(line, " \t\r\n"), " ")
		marked := false
		for strings.HasPrefix(strings.TrimSpace(line), prefix) {
			_, line, _ = strings.Cut(line, ";")
			line, marked = strings.TrimSpace(line), true
		}
		if !marked || line != "" {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// IsOTLPID reports whether d is a field that OpenTelemetry's protocol spells in hex, against
// the rule of Protobuf's JSON. It needs no mark.
func IsOTLPID(d protoreflect.Descriptor) bool {
	field, ok := d.(protoreflect.FieldDescriptor)
	return ok && field.Kind() == protoreflect.BytesKind && strings.HasPrefix(string(d.FullName()), "opentelemetry.proto.") &&
		slices.Contains([]protoreflect.Name{"trace_id", "span_id", "parent_span_id"}, d.Name())
}
