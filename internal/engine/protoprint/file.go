// Package protoprint prints proto3 files, and makes Protobuf names from Go names. The
// library's proto.Schema and the command both print through it.
package protoprint

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Details are what only the command knows of a Go type, since it reads the source. They change
// none of the bytes that a schema describes.
type Details struct {
	Constants  map[reflect.Type][]EnumValue // of named integers, with their Go names
	WrapperDoc string                       // the comment on each message that is no Go struct
}

// Schema is proto.Schema with details. Package proto sets it.
var Schema func(v any, packageName string, details Details) (string, error)

// A File is a .proto file that is being put together.
type File struct {
	Header        string   // a comment that opens the file, such as a licence
	SyntaxComment string   // a comment directly above the syntax line
	Options       []string // whole statements
	Names         Scope    // those that are taken at the top level

	pkg      string
	imports  map[string]bool
	top      Declaration     // holds the top-level declarations
	nested   map[string]bool // the names of nested declarations, which may hide others
	declared map[any]string  // the names that Declare has given, by key
	pending  []func()        // each adds a declaration that has been named
}

// NewFile returns an empty file. The package name may be empty. Names are those of the
// declarations that are known beforehand, with dots if they are nested.
func NewFile(pkg string, names ...string) *File {
	f := &File{Names: Scope{}, pkg: pkg, imports: map[string]bool{}, nested: map[string]bool{}, declared: map[any]string{}}
	for _, name := range names {
		for _, part := range strings.Split(name, ".")[1:] {
			f.nested[part] = true
		}
	}
	return f
}

// Add declares a message or an enum. A name with dots is nested in other messages, which
// are declared empty until they are added themselves.
func (f *File) Add(name string, d Declaration) {
	at := &f.top
	for part := range strings.SplitSeq(name, ".") {
		i := slices.IndexFunc(at.nested, func(inner *Declaration) bool { return inner.name == part })
		if i < 0 {
			i, at.nested = len(at.nested), append(at.nested, &Declaration{name: part})
		}
		at = at.nested[i]
	}
	d.name, d.nested = at.name, at.nested
	*at = d
}

// Declare returns the name of the declaration that key identifies. For a new key it calls
// name at once, and build from [File.String], so that types may refer to each other.
func (f *File) Declare(key any, name func() string, build func() Declaration) string {
	if _, known := f.declared[key]; !known {
		f.declared[key] = name()
		f.pending = append(f.pending, func() { f.Add(f.declared[key], build()) })
	}
	return f.declared[key]
}

// DeclareEnum is [File.Declare] for a Go type and its constants, if those are known.
func (f *File) DeclareEnum(key any, goName string, constants ...EnumValue) string {
	var values []EnumValue
	return f.Declare(key, func() string {
		name := f.Names.Claim(TypeName(goName))
		values = f.Names.ClaimValues(name, constants)
		return name
	}, func() Declaration { return Declaration{Values: values} })
}

// Refer returns how a field names a type. A name of this file is spelled in full if a nested
// one could hide it; that includes the message ending in Entry that each map field declares.
func (f *File) Refer(name string) string {
	if first, _, _ := strings.Cut(name, "."); f.nested[first] || strings.HasSuffix(first, "Entry") {
		return strings.TrimSuffix("."+f.pkg, ".") + "." + name
	}
	return name
}

// Import imports the file that declares a type, and returns the type's name with a leading dot.
func (f *File) Import(path, fullName string) string {
	f.imports[path] = true
	return "." + fullName
}

// ImportWellKnown is [File.Import] for Timestamp or Duration.
func (f *File) ImportWellKnown(name string) string {
	return f.Import("google/protobuf/"+strings.ToLower(name)+".proto", "google.protobuf."+name)
}

// Shorten drops the leading dot from the name of one of Google's types, unless something
// nearer is called google.
func (f *File) Shorten(name string) string {
	if strings.HasPrefix(name, ".google.") && !f.nested["google"] && !strings.Contains(f.pkg+".", ".google.") {
		return name[1:]
	}
	return name
}

// IsEmpty reports whether nothing has been added or declared.
func (f *File) IsEmpty() bool { return len(f.top.nested)+len(f.pending) == 0 }

// String builds the pending declarations, and returns the text of the file.
func (f *File) String() string {
	for ; len(f.pending) > 0; f.pending = f.pending[1:] {
		f.pending[0]() // which may declare more
	}
	var w writer
	if f.Header != "" {
		w.comment(f.Header)
		w.line("")
	}
	w.comment(f.SyntaxComment)
	w.line(`syntax = "proto3";`)
	if f.pkg != "" {
		w.paragraph("package " + f.pkg + ";")
	}
	var imports []string
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		imports = append(imports, "import "+Quote(path)+";")
	}
	w.paragraph(imports...)
	w.paragraph(f.Options...)
	for _, d := range f.top.nested {
		w.declaration(d)
	}
	return w.String()
}
