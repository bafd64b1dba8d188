package capture

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
)

// A namer names recorded types and their files.
type namer struct {
	packages map[string]*types.Package // that a program outside the tests can import
	mains    []string
	taken    map[string]bool // the names of files, in lower case
}

func newNamer(program *gotype.Program) *namer {
	n := &namer{packages: map[string]*types.Package{}, taken: map[string]bool{}}
	var add func(*types.Package)
	add = func(p *types.Package) {
		if n.packages[p.Path()] == nil {
			n.packages[p.Path()] = p
			for _, imported := range p.Imports() {
				add(imported)
			}
		}
	}
	for _, p := range program.Packages {
		if !p.Test {
			add(p.Types)
			if p.Types.Name() == "main" {
				n.mains = append(n.mains, p.Types.Path())
			}
		}
	}
	return n
}

var (
	qualifiedName = regexp.MustCompile(`[\w./~-]+\.[\pL_][\pL\pN_·]*`)
	folders       = regexp.MustCompile(`[\w.~-]+/`)
	notInFileName = regexp.MustCompile(`[^\pL\pN._]+`)
)

// typeArgument returns how --type names a type, or "" if it is no struct or is declared in a function
// or a test.
func (n *namer) typeArgument(t recorder.Type) string {
	paths := []string{t.Package}
	if t.Package == "command-line-arguments" { // go run main.go
		paths = n.mains
	}
	name, arguments, isGeneric := strings.Cut(t.Name, "[")
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !slices.Equal(n.fields(path, name), t.Fields) })
	if len(paths) != 1 || len(t.Fields) == 0 || strings.ContainsAny(arguments, "{(") {
		return ""
	}
	if !isGeneric {
		return paths[0] + "." + name
	}
	ok := true
	arguments = qualifiedName.ReplaceAllStringFunc(arguments, func(argument string) string {
		dot := strings.LastIndex(argument, ".")
		path := argument[:dot]
		if path == "main" {
			path = paths[0]
		}
		ok = ok && n.lookup(path, argument[dot+1:]) != nil
		return path + argument[dot:]
	})
	if !ok {
		return ""
	}
	return paths[0] + "." + name + "[" + arguments
}

func (n *namer) lookup(path, name string) *types.TypeName {
	if n.packages[path] == nil {
		return nil
	}
	object, _ := n.packages[path].Scope().Lookup(name).(*types.TypeName)
	return object
}

// fields describes a declared struct as the recorder does.
func (n *namer) fields(path, name string) (fields []string) {
	if object := n.lookup(path, name); object != nil {
		if s, ok := object.Type().Underlying().(*types.Struct); ok {
			for i := range s.NumFields() {
				fields = append(fields, s.Field(i).Name()+" "+s.Tag(i))
			}
		}
	}
	return fields
}

// display writes a type for people.
func display(t recorder.Type) string {
	name := strings.ReplaceAll(t.Text, "interface {}", "any")
	if start := strings.Index(name, "struct {"); start >= 0 {
		name = name[:start] + "struct{…}"
	}
	return folders.ReplaceAllString(name, "")
}

// fileName returns a name that no earlier type got, also where case does not count.
func (n *namer) fileName(goType string) string {
	const longest = 50 // letters, of up to four bytes
	letters := []rune(strings.Trim(notInFileName.ReplaceAllString(strings.ReplaceAll(goType, "[]", "list "), "-"), "-."))
	stem := string(letters[:min(len(letters), longest)])
	name := stem + ".ndjson"
	for i := 2; n.taken[strings.ToLower(name)]; i++ {
		name = fmt.Sprintf("%s-%d.ndjson", stem, i)
	}
	n.taken[strings.ToLower(name)] = true
	return name
}
