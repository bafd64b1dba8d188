package build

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
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
)

// Options change how programs are built.
type Options struct {
	NoSIMD bool // leave out the vector code of each codec that has a build tag for that
	// Rebuild ignores the cache, so that the module has every source for [Builder.Export].
	Rebuild bool
}

// A Builder builds programs for one set of types. A Workspace serves one Builder at a time.
type Builder struct {
	*Workspace
	Options
	types *typeSet
}

// NewBuilder prepares the workspace for a set of types.
func (w *Workspace) NewBuilder(ctx context.Context, types Types, options Options) (*Builder, error) {
	w.tool, w.user = w.alone, nil
	set, err := w.newTypeSet(ctx, types)
	b := &Builder{w, options, set}
	set.schemas = b.newSchemaSource(ctx)
	return b, err
}

// Describe returns the description of a root type.
func (b *Builder) Describe(root string) (*bridge.Type, error) { return b.types.describe(root) }

// ProtoSchema returns the .proto file that the library prints for a root type.
func (b *Builder) ProtoSchema(root string) (string, error) {
	schema, _, err := b.types.schema(root, protoPackage(root))
	return schema, err
}

// Build gives each program a path, or a status and the reason why it has none.
func (b *Builder) Build(ctx context.Context, programs []*Program) error {
	fingerprint, err := b.fingerprint()
	if err != nil {
		return err
	}
	var missing []*Program
	sources := map[*typeCopy]*sourceSet{}
	for _, p := range programs {
		if why := b.tool.WhyNoV2(); p.NeedsV2 && why != "" {
			p.fail(result.Skipped, why)
			continue
		}
		if sources[p.copy] == nil {
			sources[p.copy], err = b.types.sourcesOf(p.copy)
		}
		if p.sources = sources[p.copy]; p.sources == nil {
			p.fail(result.Skipped, whyUntaken(err))
		} else if cached := b.findProgram(p, fingerprint); !cached || b.Rebuild {
			missing = append(missing, p)
		}
	}
	missing = b.fetch(ctx, missing, fingerprint)
	if len(missing) > 0 && b.user != nil {
		if err := b.rejoin(ctx); err != nil {
			return err
		}
	}
	missing = b.generate(ctx, missing)
	defer b.noticeRaised(programs)
	return Concurrently(ctx, b.observer, "building", missing, func(p *Program) error {
		switch err := b.compile(ctx, p); {
		case err == nil:
		case p.copy.generate != nil:
			p.fail(result.Skipped, "its generated code does not compile: "+b.reason(err))
		default:
			p.fail(result.Failed, "could not build: "+b.reason(err))
		}
		return nil
	})
}

// findProgram sets p.Path to where this run has it, and reports whether the cache
// had it.
func (b *Builder) findProgram(p *Program, fingerprint []byte) (cached bool) {
	h := sha256.New()
	fmt.Fprintf(h, "%x %q %q %q\n", fingerprint, b.types.identity, p.mainSource(), b.tagFlags(p))
	for _, name := range slices.Sorted(maps.Keys(p.sources.files)) {
		fmt.Fprintf(h, "%q %x\n", name, sha256.Sum256(p.sources.files[name]))
	}
	if p.offline {
		h.Write(cpuPackage())
	}
	p.Path, cached = b.cache.Program(path.Base(p.adapterPackage()), [32]byte(h.Sum(nil)))
	return cached
}

// fetch downloads what the programs need, and returns those that are to be built.
func (b *Builder) fetch(ctx context.Context, programs []*Program, fingerprint []byte) (ready []*Program) {
	b.observer.Progress("fetching modules", 0, len(programs))
	for i, err := range b.download(ctx, programs) {
		switch p := programs[i]; {
		case err == nil:
			ready = append(ready, p)
		case !p.Ours || codecs.IsProtobuf(p.Format) || b.types.User != nil || p.Main != "" && !p.offline:
			p.fail(result.Skipped, "could not download: "+b.reason(err))
		default:
			if p.offline = true; b.findProgram(p, fingerprint) && !b.Rebuild {
				continue
			}
			if err := b.writeOfflineModule(); err != nil {
				p.fail(result.Failed, "could not build: "+b.reason(err))
				continue
			}
			ready = append(ready, p)
		}
	}
	return ready
}

// generate writes the sources of the programs, and returns those that have them.
func (b *Builder) generate(ctx context.Context, programs []*Program) (ready []*Program) {
	written := map[*typeCopy]error{}
	for i, p := range programs {
		if _, done := written[p.copy]; !done {
			b.observer.Progress("generating code for "+p.Name, i, len(programs))
			written[p.copy] = b.writeCopy(ctx, p.copy, p.sources)
		}
		if err := errors.Join(written[p.copy], b.writeFiles(files{p.mainDir() + "/main.go": p.mainSource()})); err != nil {
			p.fail(result.Skipped, "could not generate code: "+b.reason(err))
		} else {
			ready = append(ready, p)
		}
	}
	return ready
}

// compile builds p's program and moves it into the cache.
func (b *Builder) compile(ctx context.Context, p *Program) error {
	built := filepath.Join(b.cache.Dir, cache.Executable(path.Base(p.mainDir())))
	// Leaving out debug information halves the time to link.
	args := append(b.tagFlags(p), "-ldflags=-w", "-o", built)
	if p.offline {
		args = append(args, "-modfile="+offlineModFile)
	}
	if _, err := b.tool.build(ctx, "build", append(args, "./"+path.Join(CopiesDir, p.mainDir()))...); err != nil {
		return err
	}
	return b.cache.Store(built, p.Path)
}

// Concurrently does untimed work for each item, and reports its progress. The first item
// goes alone, since it fills caches for the rest.
func Concurrently[T interface{ Label() string }](ctx context.Context, observer Observer, stage string, items []T, work func(T) error) error {
	const limit = 4 // each may hold several copies of the messages
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), limit))
	var done atomic.Int64
	for i, item := range items {
		group.Go(func() error {
			observer.Progress(stage+" "+item.Label(), int(done.Load()), len(items))
			defer done.Add(1)
			return work(item)
		})
		if i == 0 && group.Wait() != nil {
			break
		}
	}
	return errors.Join(group.Wait(), ctx.Err())
}
