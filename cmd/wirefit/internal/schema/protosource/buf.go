package protosource

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// A workspace is what buf's configuration says of where .proto files lie.
type workspace struct {
	path    string // of buf.yaml or buf.work.yaml
	modules []module
	single  bool // it is one module of version 1, which a buf.work.yaml above may list
	hasDeps bool // it names modules of a registry
}

// A module is a folder from which imports start.
type module struct {
	root               string
	includes, excludes []string
}

// bufConfig has the keys of buf.yaml and buf.work.yaml, in all versions, that name folders.
type bufConfig struct {
	Version     string
	Deps        []string
	Directories []string                           // buf.work.yaml
	Build       struct{ Roots, Excludes []string } // v1beta1 and v1
	Modules     []struct {                         // v2
		Path               string
		Includes, Excludes []string
	}
}

// enclosingWorkspace returns the workspace that is configured in a folder or above it, or nil.
func enclosingWorkspace(ctx context.Context, folder string) (nearest *workspace, err error) {
	for _, parent := range append([]string{folder}, above(folder)...) {
		switch w, err := readWorkspace(ctx, parent); {
		case err != nil:
			return nil, err
		case w == nil:
		case nearest == nil && w.single:
			nearest = w
		case nearest == nil || !w.single && w.hasRoot(nearest.modules[0].root):
			return w, nil
		}
	}
	return nearest, nil
}

// readWorkspace returns the workspace that is configured in a folder, or nil.
func readWorkspace(ctx context.Context, folder string) (*workspace, error) {
	path := filepath.Join(folder, "buf.work.yaml")
	if !files.IsRegular(path) {
		return readModules(ctx, folder)
	}
	config, err := readBufConfig(ctx, path)
	if err != nil {
		return nil, err
	}
	w := &workspace{path: path}
	for _, root := range within(folder, config.Directories) {
		member, err := readModules(ctx, root)
		if err != nil {
			return nil, err
		}
		member = cmp.Or(member, &workspace{modules: []module{{root: root}}})
		w.modules, w.hasDeps = append(w.modules, member.modules...), w.hasDeps || member.hasDeps
	}
	return w, nil
}

// readModules reads the buf.yaml of a folder, if it has one.
func readModules(ctx context.Context, folder string) (*workspace, error) {
	path := filepath.Join(folder, "buf.yaml")
	if !files.IsRegular(path) {
		return nil, nil
	}
	config, err := readBufConfig(ctx, path)
	if err != nil {
		return nil, err
	}
	w := &workspace{path: path, single: config.Version != "v2", hasDeps: len(config.Deps) > 0}
	for _, m := range config.Modules {
		w.modules = append(w.modules, module{filepath.Join(folder, m.Path), within(folder, m.Includes), within(folder, m.Excludes)})
	}
	excludes := within(folder, config.Build.Excludes)
	for _, root := range within(folder, config.Build.Roots) {
		w.modules = append(w.modules, module{root: root, excludes: excludes})
	}
	if w.modules == nil {
		w.modules = []module{{root: folder, excludes: excludes}}
	}
	return w, nil
}

func readBufConfig(ctx context.Context, path string) (config bufConfig, err error) {
	text, err := protofile.ReadSource(ctx, path, nil)
	if err != nil {
		return config, err
	}
	if err := yaml.Unmarshal([]byte(text), &config); err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	if !slices.Contains([]string{"", "v1beta1", "v1", "v2"}, config.Version) {
		return config, fmt.Errorf("%s has the unknown version %q; give the descriptor set that buf build -o writes", path, config.Version)
	}
	return config, nil
}

func within(folder string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

func (w *workspace) hasRoot(folder string) bool {
	return slices.ContainsFunc(w.modules, func(m module) bool { return files.Same(m.root, folder) })
}

// has reports whether a file belongs to one of the modules.
func (w *workspace) has(path string) bool {
	holdsFile := func(folder string) bool { return holds(folder, path) }
	return slices.ContainsFunc(w.modules, func(m module) bool {
		return holdsFile(m.root) && (len(m.includes) == 0 || slices.ContainsFunc(m.includes, holdsFile)) && !slices.ContainsFunc(m.excludes, holdsFile)
	})
}
