package lab

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func (c Codec) adapterPackage() string {
	pkg, _, _ := strings.Cut(c.adapter, ".")
	return "peer/" + pkg
}

func (c Codec) generatorPackage() string { return "peer/" + c.generator }

// build gives each of the plan's codecs a program, or the reason why it has
// none. The referee is built whether or not it is to be timed.
func (r *run) build(ctx context.Context) (referee *entrant, entrants []*entrant, err error) {
	for _, c := range r.Codecs {
		entrants = append(entrants, r.newEntrant(c))
	}
	all := entrants
	if i := slices.IndexFunc(entrants, func(e *entrant) bool { return e.Name == Baseline }); i >= 0 {
		referee = entrants[i]
	} else {
		c, _ := lookup(Baseline)
		referee = r.newEntrant(c)
		all = append([]*entrant{referee}, entrants...)
	}
	fingerprint, err := r.fingerprint(r.Types)
	if err != nil {
		return nil, nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(all), func(e *entrant) bool { return r.findProgram(e, fingerprint) })
	if err := r.buildMissing(ctx, missing, fingerprint); err != nil {
		return nil, nil, err
	}
	if referee.program == "" {
		return nil, nil, fmt.Errorf("the harness for %s: %s", Baseline, referee.cells[0].reason)
	}
	return referee, entrants, nil
}

// findProgram sets e.program to where the cache keeps it, and reports whether it
// is there.
func (r *run) findProgram(e *entrant, fingerprint []byte) (cached bool) {
	h := sha256.New()
	fmt.Fprintf(h, "%x %q %q\n", fingerprint, e.generator, r.mainProgram(e.Codec))
	if e.offline {
		h.Write(cpuPackage())
	}
	e.program, cached = r.cache.program(fmt.Sprintf("%s-%x", path.Base(e.adapterPackage()), h.Sum(nil)[:12]))
	return cached
}

func (r *run) buildMissing(ctx context.Context, missing []*entrant, fingerprint []byte) error {
	r.observer.Progress("fetching modules", 0, len(missing))
	unavailable := r.download(ctx, missing)
	for i, e := range missing {
		r.observer.Progress("building "+e.Name, i, len(missing))
		if err := unavailable[i]; err != nil {
			if !e.Ours {
				e.withdraw(Skipped, "could not download: "+err.Error())
				continue
			}
			e.offline = true
			if r.findProgram(e, fingerprint) {
				continue
			}
		}
		if err := r.generate(ctx, e.Codec); err != nil {
			e.withdraw(Skipped, "could not generate code: "+err.Error())
		} else if err := r.compile(ctx, e); err != nil {
			e.withdraw(Failed, "could not build: "+err.Error())
		}
	}
	return ctx.Err()
}

// typesDir is the folder of the copy of the types that c uses. Generated methods
// would be picked up by other libraries, so each generator has its own.
func typesDir(c Codec) string {
	if c.generator == "" {
		return "harness/run/plain"
	}
	return "harness/run/" + c.generator
}

func (r *run) mainProgram(c Codec) []byte {
	return program(typesDir(c), r.Types.Roots, "runner.Main("+c.adapter+", ", "runner", c.adapterPackage())
}

// generate writes the types for c, and the code of c's generator beside them.
func (r *run) generate(ctx context.Context, c Codec) error {
	dir := typesDir(c)
	if err := r.writeTypes(dir, r.Types); err != nil || c.generator == "" {
		return err
	}
	source := program(dir, r.Types.Roots, path.Base(c.generator)+".Main(", c.generatorPackage())
	if err := r.writeFile(dir+"/generate/main.go", source); err != nil {
		return err
	}
	code, err := r.tool.run(ctx, io.Discard, "run", "-mod=readonly", "-buildvcs=false", "./"+dir+"/generate")
	if err != nil {
		return err
	}
	return r.writeFile(path.Join(dir, TypesPackage, "generated.go"), code)
}

// compile builds e's program and moves it into the cache.
func (r *run) compile(ctx context.Context, e *entrant) error {
	dir := typesDir(e.Codec) + "/main"
	if err := r.writeFile(dir+"/main.go", r.mainProgram(e.Codec)); err != nil {
		return err
	}
	built := filepath.Join(r.dir, executable("program"))
	// Leaving out debug information halves the time to link.
	args := []string{"build", "-mod=readonly", "-buildvcs=false", "-ldflags=-w", "-o", built}
	if e.offline {
		if err := r.writeOfflineModule(); err != nil {
			return err
		}
		args = append(args, "-modfile="+offlineModFile)
	}
	if _, err := r.tool.run(ctx, io.Discard, append(args, "./"+dir)...); err != nil {
		return err
	}
	return os.Rename(built, e.program)
}
