package lab

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
)

func (c Codec) adapterPackage() string {
	pkg, _, _ := strings.Cut(c.adapter, ".")
	return harnessDir + "/peer/" + pkg
}

// build gives each of the plan's codecs a program, or the reason why it has
// none. Referees are built whether or not they are to be timed.
func (r *run) build(ctx context.Context) error {
	var all []*entrant
	for _, c := range r.Codecs {
		all = append(all, r.newEntrant(c))
	}
	r.referees = map[string]*entrant{}
	for _, format := range append(r.formats(), JSON) {
		referee := refereeOf(format)
		i := slices.IndexFunc(all, func(e *entrant) bool { return e.Name == referee.Name && e.adapter == referee.adapter })
		if i < 0 {
			i, all = len(all), append(all, r.newEntrant(referee))
		}
		r.referees[format] = all[i]
	}
	if r.copier = r.newCopier(); r.copier != nil {
		all = append(all, r.copier)
	}
	if err := r.buildAll(ctx, all); err != nil {
		return err
	}
	if std := r.referees[JSON]; std.program == "" {
		return fmt.Errorf("the harness for %s: %s", Baseline, std.cells[0].reason)
	}
	for _, e := range all[:len(r.Codecs)] {
		if r.entrants = append(r.entrants, e); e.program != "" {
			for _, mode := range r.modes(e) {
				r.entrants = append(r.entrants, e.in(mode))
			}
		}
	}
	return nil
}

func (r *run) buildAll(ctx context.Context, entrants []*entrant) error {
	fingerprint, err := r.fingerprint()
	if err != nil {
		return err
	}
	var missing []*entrant
	drafts := map[*typeCopy]*draft{}
	for _, e := range entrants {
		if drafts[e.copy] == nil {
			drafts[e.copy], err = r.model.draft(e.copy)
		}
		if e.draft = drafts[e.copy]; e.draft == nil {
			e.withdraw(Skipped, "cannot take the type: "+err.Error())
		} else if cached := r.findProgram(e, fingerprint); !cached || r.Keep != "" {
			missing = append(missing, e)
		}
	}
	missing = r.fetch(ctx, missing, fingerprint)
	missing = r.generate(ctx, missing)
	return r.concurrently(ctx, "building", missing, func(e *entrant) error {
		switch err := r.compile(ctx, e); {
		case err == nil:
		case e.copy.generate != nil:
			e.withdraw(Skipped, "its generated code does not compile: "+reason(err))
		default:
			e.withdraw(Failed, "could not build: "+reason(err))
		}
		return nil
	})
}

// findProgram sets e.program to where this run has it, and reports whether the cache
// had it.
func (r *run) findProgram(e *entrant, fingerprint []byte) (cached bool) {
	h := sha256.New()
	fmt.Fprintf(h, "%x %q %q %q\n", fingerprint, r.model.identity, e.mainProgram(), r.tagFlags(e))
	for _, name := range slices.Sorted(maps.Keys(e.draft.files)) {
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(e.draft.files[name]))
	}
	if e.offline {
		h.Write(cpuPackage())
	}
	e.program, cached = r.cache.Program(path.Base(e.adapterPackage()), [32]byte(h.Sum(nil)))
	return cached
}

// fetch downloads what the entrants need, and returns those that are to be built.
func (r *run) fetch(ctx context.Context, entrants []*entrant, fingerprint []byte) (ready []*entrant) {
	r.observer.Progress("fetching modules", 0, len(entrants))
	for i, err := range r.download(ctx, entrants) {
		switch e := entrants[i]; {
		case err == nil:
			ready = append(ready, e)
		case !e.Ours || e.Format == Protobuf || r.model.User != nil || e.host != "" && !e.offline:
			e.withdraw(Skipped, "could not download: "+reason(err))
		default:
			if e.offline = true; r.findProgram(e, fingerprint) && r.Keep == "" {
				continue
			}
			if err := r.writeOfflineModule(); err != nil {
				e.withdraw(Failed, "could not build: "+reason(err))
				continue
			}
			ready = append(ready, e)
		}
	}
	return ready
}

// generate writes the sources of the entrants, and returns those that have them.
func (r *run) generate(ctx context.Context, entrants []*entrant) (ready []*entrant) {
	written := map[*typeCopy]error{}
	for i, e := range entrants {
		if _, done := written[e.copy]; !done {
			r.observer.Progress("generating code for "+e.Name, i, len(entrants))
			written[e.copy] = r.writeCopy(ctx, e.copy, e.draft)
		}
		if err := errors.Join(written[e.copy], r.writeFiles(files{e.mainDir() + "/main.go": e.mainProgram()})); err != nil {
			e.withdraw(Skipped, "could not generate code: "+reason(err))
		} else {
			ready = append(ready, e)
		}
	}
	return ready
}

func (c Codec) mainDir() string { return "codecs/" + slug(c.Name) }

func (e *entrant) mainDir() string {
	if e.host == "" {
		return e.Codec.mainDir()
	}
	return e.Codec.mainDir() + "-" + path.Base(e.host)
}

// slug makes a codec's name fit for a folder or a benchmark.
var slug = strings.NewReplacer("/", "-", " ", "-").Replace

func (e *entrant) mainProgram() []byte {
	host := runnerPackage
	if e.host != "" {
		host = path.Join(module, e.host)
	}
	return fmt.Appendf(nil, "package main\n\nimport (\n\ttypes %q\n\t%q\n\t%q\n)\n\nvar adapter, list = %s, types.Types\n\nfunc main() { %s.Main(adapter, list) }\n",
		e.draft.importPath(e.draft.dir), path.Join(module, e.adapterPackage()), host, e.adapter, path.Base(host))
}

// compile builds e's program and moves it into the cache.
func (r *run) compile(ctx context.Context, e *entrant) error {
	built := filepath.Join(r.cache.Dir, cache.Executable(path.Base(e.mainDir())))
	// Leaving out debug information halves the time to link.
	args := append(r.tagFlags(e), "-ldflags=-w", "-o", built)
	if e.offline {
		args = append(args, "-modfile="+offlineModFile)
	}
	if _, err := r.tool.build(ctx, "build", append(args, "./"+path.Join(CopiesDir, e.mainDir()))...); err != nil {
		return err
	}
	return r.cache.Store(built, e.program)
}

// concurrently does work that is not timed for each entrant. The first goes alone,
// since it fills caches for the rest.
func (r *run) concurrently(ctx context.Context, stage string, entrants []*entrant, work func(*entrant) error) error {
	const most = 4 // each may hold several copies of the messages
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), most))
	var done atomic.Int64
	for i, e := range entrants {
		group.Go(func() error {
			r.observer.Progress(stage+" "+e.label(), int(done.Load()), len(entrants))
			defer done.Add(1)
			return work(e)
		})
		if i == 0 && group.Wait() != nil {
			break
		}
	}
	return errors.Join(group.Wait(), ctx.Err())
}
