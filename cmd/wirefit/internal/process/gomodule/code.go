package gomodule

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Options name the user's code that a program imports.
type Options struct {
	// Packages are import paths. The program may import whatever the first one may.
	Packages []string
	// Overlay replaces or adds files, by their absolute paths. They may import the library.
	Overlay map[string][]byte
}

// Code is some of the user's packages, and the modules that their own build takes them from.
// It outlives the Module.
type Code struct {
	// Path is the import path of the module in which programs lie. It is beneath the first
	// package, which lets them import internal packages.
	Path string

	flags      goFlags
	directives directives
	mods       []*modfile.File // one for each of directives.use
	sums       []byte
	overlay    map[string][]byte // a nil file is deleted
	cached     map[string][]byte // the part of the overlay that lies in the module cache
	packages   []string          // all that are imported
	// dependencies has those that provide the packages, and those that a go.mod requires.
	dependencies map[string]dependency
}

// A dependency is a module other than the user's own.
type dependency struct {
	version  string
	source   module.Version // after replacement; a folder has no version
	imported bool
	// These are known if it is imported.
	dir, language string
	vendored      bool
}

// Resolve finds the modules that some packages are built from.
func (m *Module) Resolve(ctx context.Context, o Options) (*Code, error) {
	c := &Code{Path: o.Packages[0] + "/wirefitharness", flags: m.flags, dependencies: map[string]dependency{}}
	var err error
	if c.overlay, err = ReadOverlay(m.flags.get("overlay"), m.root()); err != nil {
		return nil, err
	}
	maps.Copy(c.overlay, o.Overlay)
	c.cached = cutBeneath(c.overlay, m.cacheDir)
	// Listing comes first, since under -mod=mod it completes go.mod.
	listed, err := m.list(ctx, o.Packages, c.overlay)
	if err != nil {
		return nil, err
	}
	if c.directives, c.mods, err = m.readDirectives(); err != nil {
		return nil, err
	}
	sums := sumFile(m.requirementsFile())
	if m.WorkFile != "" {
		sums = m.WorkFile + ".sum"
	}
	if c.sums, err = readIfAny(sums); err != nil {
		return nil, err
	}
	for _, mod := range c.mods {
		for _, r := range mod.Require {
			if semver.Compare(r.Mod.Version, c.dependencies[r.Mod.Path].version) > 0 {
				c.dependencies[r.Mod.Path] = c.newDependency(r.Mod)
			}
		}
	}
	for _, p := range listed {
		if p.Module != nil {
			c.addPackage(p)
		}
	}
	for _, mod := range c.mods {
		delete(c.dependencies, mod.Module.Mod.Path)
	}
	delete(c.dependencies, Library)
	return c, nil
}

func (c *Code) newDependency(m module.Version) dependency {
	if r, ok := replacement(c.directives.replace, m); ok {
		return dependency{version: m.Version, source: r}
	}
	return dependency{version: m.Version, source: m}
}

func (c *Code) addPackage(p listedPackage) {
	c.packages = append(c.packages, p.ImportPath)
	m := p.Module
	d := c.newDependency(module.Version{Path: m.Path, Version: m.Version})
	d.imported, d.language = true, m.GoVersion
	d.dir = strings.TrimSuffix(p.Dir, filepath.FromSlash(strings.TrimPrefix(p.ImportPath, m.Path)))
	d.vendored = d.dir != m.Dir
	c.dependencies[m.Path] = d
}

type listedPackage struct {
	ImportPath, Dir string
	Module          *struct{ Path, Version, Dir, GoVersion string }
}

// list leaves errors in packages to the build, which may find what the overlay imports.
func (m *Module) list(ctx context.Context, packages []string, overlay map[string][]byte) (listed []listedPackage, err error) {
	dir, err := os.MkdirTemp("", "wirefit-overlay-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeFiles(dir, overlayFiles(overlay, dir)); err != nil {
		return nil, err
	}
	out, err := m.Run(ctx, append([]string{"list", "-e", "-deps", "-json=ImportPath,Dir,Module", "-overlay", filepath.Join(dir, OverlayFile), "--"}, packages...)...)
	if err != nil {
		return nil, err
	}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listedPackage
		if err := d.Decode(&p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		listed = append(listed, p)
	}
	return listed, nil
}

// Fingerprint returns text that changes with whatever shapes a program, other than the
// source of its packages.
func (c *Code) Fingerprint() []byte {
	text := c.directives.format()
	for _, path := range slices.Sorted(maps.Keys(c.dependencies)) {
		text = fmt.Appendln(text, path, c.dependencies[path].source)
	}
	return text
}

// A Raise is a dependency of the user's that a program has in a later version.
type Raise struct{ Module, From, To string }

func (r Raise) String() string { return r.Module + " from " + r.From + " to " + r.To }

// Raised lists the modules, given with their versions, that the user has in earlier ones.
func (c *Code) Raised(versions map[string]string) (raised []Raise) {
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		if from := c.dependencies[path].source; from.Path == path && semver.Compare(from.Version, versions[path]) < 0 {
			raised = append(raised, Raise{path, from.Version, versions[path]})
		}
	}
	return raised
}
