package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

// userCode is the user's package as a part of the harness.
type userCode struct {
	*gomodule.Code
	needs    []string         // the modules of the programs so far
	reported []gomodule.Raise // to the observer
}

// join lets the harness import the user's type, and writes nothing to their tree. The copies
// of the types become a separate module, which may import whatever the user's package may.
func (w *Workspace) join(ctx context.Context, set *typeSet) error {
	if set.User.ModulePath == module {
		return errors.New("the type is in Wirefit's own module, which the harness replaces; copy it to another")
	}
	theirs, err := gomodule.Open(ctx, set.User.ModuleDir)
	if err != nil {
		return err
	}
	defer theirs.Close()
	pkg := set.User.Package.Path()
	code, err := theirs.Resolve(ctx, gomodule.Options{Packages: []string{pkg}, Overlay: set.Overlay})
	if err != nil {
		return err
	}
	w.user, set.path = &userCode{Code: code}, code.Path
	if err := w.rejoin(ctx); err != nil {
		return err
	}
	w.observer.Progress("building "+pkg, 0, 1)
	builds, err := w.tool.build(ctx, "list", "-deps", "-export", "-f", "{{.BuildID}}", pkg)
	if err != nil {
		return fmt.Errorf("building %s beside the harness: %w", pkg, err)
	}
	set.identity = fmt.Sprintf("%x", sha256.Sum256(slices.Concat(code.Fingerprint(), builds)))
	return nil
}

// rejoin raises the user's dependencies to what the programs so far need.
func (w *Workspace) rejoin(ctx context.Context) error {
	joined, err := w.user.Join(ctx, gomodule.Layout{Dir: w.moduleDir(), Library: ".", Programs: CopiesDir, Needs: w.user.needs})
	if err != nil {
		return fmt.Errorf("adding your module to the harness: %w", err)
	}
	w.tool, err = newToolchain(ctx, joined.Runner, w.alone.GOFLAGS, w.cache.Dir)
	return err
}

// noticeRaised reads the versions from the programs, which may be from the cache.
func (w *Workspace) noticeRaised(programs []*Program) {
	if w.user == nil {
		return
	}
	linked := map[string]string{}
	for _, p := range programs {
		maps.Copy(linked, p.Modules())
	}
	for _, r := range w.user.Raised(linked) {
		if !slices.Contains(w.user.reported, r) {
			w.user.reported = append(w.user.reported, r)
			w.observer.Notice("raised " + r.String() + ", for this run only")
		}
	}
}
