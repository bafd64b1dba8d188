package build

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"path"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Program is one codec's adapter linked with the types and a Main function.
type Program struct {
	codecs.Entry
	// Main is the folder, in the repository, of a package with a function
	// Main(codec.Codec, runner.Types). Empty means the harness's runner.
	Main string
	// HasCode reports that the user's type already has the generator's code.
	HasCode bool

	// [Builder.Build] sets the rest.
	Path   string // empty if it could not be built
	Status result.Status
	Reason string // for a status other than OK

	copy    *typeCopy
	sources *sourceSet // nil if the codec cannot take the types
	offline bool       // built without x/sys
}

// NewProgram returns the program for a codec, not yet built.
func (b *Builder) NewProgram(e codecs.Entry) *Program {
	p := &Program{Entry: e, Status: result.OK, copy: typeCopies[e.Types]}
	switch protobuf := codecs.IsProtobuf(e.Format); {
	case protobuf && b.types.Kind == ProtocMessage && b.types.declares(p.copy.method):
		p.HasCode, p.copy = true, protobufCopy
	case !protobuf && b.types.declares(p.copy.method):
		p.HasCode, p.copy = true, ownCopy
	}
	return p
}

// WithMain returns a program, not yet built, of the same codec with another Main.
func (p *Program) WithMain(main string) *Program {
	other := *p
	other.Main, other.Path = main, ""
	return &other
}

// Label is the codec's name.
func (p *Program) Label() string { return p.Name }

// Converts reports whether a built program takes a type that the user would have to convert to.
func (p *Program) Converts() bool { return p.sources.converts }

// StandIn says what a built program takes in place of the user's type, if anything.
func (p *Program) StandIn() string { return p.sources.standIn }

// WhyUnsupported continues "cannot take the type T" with the cause, if only one is possible.
func (p *Program) WhyUnsupported() string { return p.copy.unsupported }

// Modules returns the versions of the modules that are linked into the program.
func (p *Program) Modules() map[string]string {
	versions := map[string]string{}
	if info, err := buildinfo.ReadFile(p.Path); err == nil && !p.offline {
		for _, dep := range info.Deps {
			if dep.Path != module {
				versions[dep.Path] = cmp.Or(dep.Replace, dep).Version
			}
		}
	}
	return versions
}

func (p *Program) fail(status result.Status, reason string) {
	p.Path, p.Status, p.Reason = "", status, reason
}

func (p *Program) adapterPackage() string {
	pkg, _, _ := strings.Cut(p.Adapter, ".")
	return harnessDir + "/peer/" + pkg
}

// mainDir is the folder of the program's package main, beneath [CopiesDir].
func (p *Program) mainDir() string {
	if p.Main == "" {
		return "codecs/" + slug(p.Name)
	}
	return "codecs/" + slug(p.Name) + "-" + path.Base(p.Main)
}

// slug makes a codec's name fit for a folder or a benchmark.
var slug = strings.NewReplacer("/", "-", " ", "-").Replace

func (p *Program) mainSource() []byte {
	main := runnerPackage
	if p.Main != "" {
		main = path.Join(module, p.Main)
	}
	return fmt.Appendf(nil, "package main\n\nimport (\n\ttypes %q\n\t%q\n\t%q\n)\n\nvar adapter, list = %s, types.Types\n\nfunc main() { %s.Main(adapter, list) }\n",
		p.sources.importPath(p.sources.dir), path.Join(module, p.adapterPackage()), main, p.Adapter, path.Base(main))
}
