package gomodule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// A Layout says where the modules lie that are joined with the user's code.
type Layout struct {
	Dir string // gets the go.work file
	// Library and Programs are slash-separated folders within Dir. The first holds a module
	// with the path [Library]. The second gets a go.mod with the path [Code.Path].
	Library, Programs string
	// Needs are the modules that the programs take packages from, besides the library's own
	// requirements. No other dependency of the user's is raised.
	Needs []string
}

// Joined is a workspace of the user's code, the library and some programs. Its Runner runs
// in the folder of its go.work, and takes no -mod, -modfile or -overlay.
type Joined struct {
	gocmd.Runner
	Path       string // [Code.Path]
	LibraryDir string
	Raised     []Raise
}

// Join writes a workspace in which the code has the toolchain, the GODEBUG settings and the
// versions that it has in the user's own build, except where the programs need later ones.
//
// An overlay hides the requirements of each module that lies in a folder. So the workspace
// holds only what the code imports, and asks no server for the user's other modules.
func (c *Code) Join(ctx context.Context, l Layout) (*Joined, error) {
	library, err := readFile(filepath.Join(l.Dir, filepath.FromSlash(l.Library), "go.mod"), modfile.Parse)
	if err != nil {
		return nil, err
	}
	w := &workspace{Code: c, Layout: l, needed: map[string]string{}, hidden: maps.Clone(c.overlay), files: map[string][]byte{}}
	for _, r := range library.Require {
		if slices.Contains(l.Needs, r.Mod.Path) || slices.Contains(libraryNeeds, r.Mod.Path) {
			w.needed[r.Mod.Path] = r.Mod.Version
		}
	}
	// Before v1.5.4 this package names a constant that protobuf-go has since dropped.
	if c.Raised(map[string]string{protobufModule: w.needed[protobufModule]}) != nil &&
		slices.Contains(c.packages, oldProtobufModule+"/protoc-gen-go/descriptor") &&
		semver.Compare(c.dependencies[oldProtobufModule].source.Version, "v1.4.0") >= 0 {
		w.needed[oldProtobufModule] = "v1.5.4"
	}
	w.addUserModules()
	w.addDependencies()
	if err := w.copyEdited(); err != nil {
		return nil, err
	}

	flags := c.flags.portable().with("overlay", filepath.Join(l.Dir, OverlayFile))
	j := &Joined{Runner: newRunner(l.Dir, filepath.Join(l.Dir, "go.work"), flags), Path: c.Path, Raised: c.Raised(w.needed)}
	j.LibraryDir = filepath.Join(l.Dir, filepath.FromSlash(l.Library))
	if err := w.write(); err != nil {
		return nil, err
	}
	graph, err := j.Run(ctx, "mod", "graph")
	if err != nil {
		return nil, err
	}
	w.emptyOverlapping(string(graph))
	return j, w.write()
}

const (
	protobufModule    = "google.golang.org/protobuf"
	oldProtobufModule = "github.com/golang/protobuf"
)

// A workspace is a Joined in the making.
type workspace struct {
	*Code
	Layout
	needed map[string]string // the least version of each module that the programs need
	work   directives
	hidden map[string][]byte // the overlay
	files  map[string][]byte
}

func (w *workspace) addUserModules() {
	theirs := w.directives
	w.work = directives{
		language: LanguageVersion, toolchain: theirs.toolchain, godebug: maps.Clone(theirs.godebug), replace: maps.Clone(theirs.replace),
		use: []string{"./" + w.Library, "./" + w.Programs},
	}
	// A module without a go line is taken to be of Go 1.16.
	if language := "go" + cmp.Or(theirs.language, "1.16"); version.Compare(version.Lang(language), version.Lang("go"+LanguageVersion)) < 0 {
		w.work.godebug["default"] = cmp.Or(theirs.godebug["default"], version.Lang(language))
	} else if version.Compare(language, "go"+LanguageVersion) > 0 {
		w.work.language = theirs.language
	}
	w.work.dropReplacements(Library)
	for i, mod := range w.mods {
		if path := mod.Module.Mod.Path; path != Library {
			w.work.use = append(w.work.use, theirs.use[i])
			delete(w.work.replace, module.Version{Path: path}) // which go.work refuses
			w.hideRequirements(theirs.use[i], path, cmp.Or(mod.Go, new(modfile.Go)).Version)
		}
	}
}

// addDependencies writes the programs' go.mod, and holds each dependency at its version by a
// replacement, since modules that the programs need require later ones than they import.
func (w *workspace) addDependencies() {
	mod := modFile(w.Path, LanguageVersion)
	for _, path := range slices.Sorted(maps.Keys(w.dependencies)) {
		d, least := w.dependencies[path], w.needed[path]
		switch {
		case !d.imported && least == "":
			continue
		case w.Raised(map[string]string{path: least}) != nil:
			d.version = least
			w.work.replaceAll(path, module.Version{Path: path, Version: least})
		case d.vendored && least == "": // a vendor folder may lack the packages that the programs need
			w.work.replaceAll(path, module.Version{Path: d.dir})
			w.hideRequirements(d.dir, path, d.language)
		default:
			w.work.replaceAll(path, d.source)
			if d.source.Version == "" && least == "" {
				w.hideRequirements(d.source.Path, path, d.language)
			}
		}
		mod = fmt.Appendln(mod, "require", spell(module.Version{Path: path, Version: d.version}))
	}
	w.files[path.Join(w.Programs, "go.mod")] = mod
}

func (w *workspace) hideRequirements(dir, path, language string) {
	w.hidden[filepath.Join(dir, "go.mod")] = modFile(path, language)
}

func modFile(path, language string) []byte {
	text := fmt.Appendln(nil, "module", modfile.AutoQuote(path))
	if language != "" {
		text = fmt.Appendln(text, "go", language)
	}
	return text
}

// emptyOverlapping prevents ambiguous imports. They arise where a module was split, as genproto
// was, and the user's side and the programs' require it from before and from after.
func (w *workspace) emptyOverlapping(graph string) {
	seen := map[string]bool{Library: true, w.Path: true}
	for _, mod := range w.mods {
		seen[mod.Module.Mod.Path] = true
	}
	for node := range strings.FieldsSeq(graph) {
		other, _, _ := strings.Cut(node, "@")
		if !seen[other] && !w.dependencies[other].imported && w.overlaps(other) {
			dir := "_empty/" + other
			w.files[dir+"/go.mod"] = modFile(other, LanguageVersion)
			w.work.replaceAll(other, module.Version{Path: "./" + dir})
		}
		seen[other] = true
	}
}

// overlaps reports whether the user's modules make another needless, and may share packages with it.
func (w *workspace) overlaps(other string) bool {
	for path, d := range w.dependencies {
		if !d.imported || w.needed[path] != "" {
			continue
		}
		if part, ok := strings.CutPrefix(other, path+"/"); ok {
			if _, err := os.Stat(filepath.Join(d.dir, filepath.FromSlash(part))); !errors.Is(err, os.ErrNotExist) {
				return true
			}
		} else if strings.HasPrefix(path, other+"/") && w.needed[other] == "" && !isMajorVersionOf(path, other) {
			return true
		}
	}
	return false
}

func isMajorVersionOf(path, other string) bool {
	prefix, _, _ := module.SplitPathVersion(path)
	return prefix == other
}

func (w *workspace) write() error {
	// Relative paths let the folder be copied elsewhere.
	maps.Copy(w.files, overlayFiles(w.hidden, ""))
	w.files["go.work"] = w.work.format()
	sums, err := readIfAny(filepath.Join(w.Dir, "go.work.sum"))
	if err != nil {
		return err
	}
	if sums == nil {
		sums = w.sums
	}
	w.files["go.work.sum"] = sums
	return writeFiles(w.Dir, w.files)
}
