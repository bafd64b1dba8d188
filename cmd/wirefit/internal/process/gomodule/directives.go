package gomodule

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// directives are the lines of a go.work file. Those of the user's have absolute paths.
type directives struct {
	language, toolchain string
	godebug             map[string]string
	use                 []string
	replace             map[module.Version]module.Version
}

func newDirectives(language *modfile.Go, toolchain *modfile.Toolchain, godebug []*modfile.Godebug) directives {
	d := directives{godebug: map[string]string{}, replace: map[module.Version]module.Version{}}
	if language != nil {
		d.language = language.Version
	}
	if toolchain != nil {
		d.toolchain = toolchain.Name
	}
	for _, setting := range godebug {
		d.godebug[setting.Key] = setting.Value
	}
	return d
}

func workDirectives(work *modfile.WorkFile, dir string) directives {
	d := newDirectives(work.Go, work.Toolchain, work.Godebug)
	for _, use := range work.Use {
		d.use = append(d.use, resolve(dir, use.Path))
	}
	d.addReplacements(work.Replace, dir)
	return d
}

// addReplacements skips the modules that are replaced already, as go.work overrides go.mod.
func (d *directives) addReplacements(list []*modfile.Replace, dir string) {
	earlier := maps.Clone(d.replace)
	for _, r := range list {
		if _, ok := replacement(earlier, r.Old); ok {
			continue
		}
		if r.New.Version == "" {
			r.New.Path = resolve(dir, r.New.Path)
		}
		d.replace[r.Old] = r.New
	}
}

func replacement(replace map[module.Version]module.Version, m module.Version) (module.Version, bool) {
	r := cmp.Or(replace[m], replace[module.Version{Path: m.Path}])
	return r, r.Path != ""
}

func (d *directives) dropReplacements(path string) {
	maps.DeleteFunc(d.replace, func(old, _ module.Version) bool { return old.Path == path })
}

// replaceAll replaces every version of a module.
func (d *directives) replaceAll(path string, with module.Version) {
	d.dropReplacements(path)
	d.replace[module.Version{Path: path}] = with
}

func (d *directives) format() (text []byte) {
	if d.language != "" {
		text = fmt.Appendln(text, "go", d.language)
	}
	if d.toolchain != "" {
		text = fmt.Appendln(text, "toolchain", d.toolchain)
	}
	for _, key := range slices.Sorted(maps.Keys(d.godebug)) {
		text = fmt.Appendf(text, "godebug %s=%s\n", key, d.godebug[key])
	}
	for _, dir := range d.use {
		text = fmt.Appendln(text, "use", modfile.AutoQuote(dir))
	}
	replaced := slices.Collect(maps.Keys(d.replace))
	module.Sort(replaced)
	for _, old := range replaced {
		text = fmt.Appendln(text, "replace", spell(old), "=>", spell(d.replace[old]))
	}
	return text
}

func spell(m module.Version) string {
	if m.Version == "" {
		return modfile.AutoQuote(m.Path)
	}
	return modfile.AutoQuote(m.Path) + " " + m.Version
}

// readDirectives returns the workspace that the user's build amounts to, and the go.mod of
// each module that it uses.
func (m *Module) readDirectives() (d directives, mods []*modfile.File, err error) {
	if m.WorkFile == "" {
		mod, err := readFile(m.requirementsFile(), modfile.Parse)
		if err != nil {
			return d, nil, err
		}
		d = newDirectives(mod.Go, mod.Toolchain, mod.Godebug)
		d.use = []string{m.root()}
		d.addReplacements(mod.Replace, m.root())
		return d, []*modfile.File{mod}, nil
	}
	work, err := readFile(m.WorkFile, modfile.ParseWork)
	if err != nil {
		return d, nil, err
	}
	d = workDirectives(work, m.root())
	for _, dir := range d.use {
		mod, err := readFile(filepath.Join(dir, "go.mod"), modfile.Parse)
		if err != nil {
			return d, nil, err
		}
		d.addReplacements(mod.Replace, dir)
		mods = append(mods, mod)
	}
	return d, mods, nil
}
