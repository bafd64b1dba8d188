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
	return "harness/peer/" + pkg
}

// build gives each of the plan's codecs a program, or the reason why it has
// none. The referee is built whether or not it is to be timed. That of a binary
// format is a download: without it, it is nil and every codec is skipped.
func (r *run) build(ctx context.Context) (referee *entrant, entrants []*entrant, err error) {
	for _, c := range r.Codecs {
		entrants = append(entrants, r.newEntrant(c))
	}
	all := entrants
	if i := slices.Index(r.Codecs, referees[r.Format]); i >= 0 {
		referee = entrants[i]
	} else {
		referee = r.newEntrant(referees[r.Format])
		all = append([]*entrant{referee}, entrants...)
	}
	if err := r.buildAll(ctx, all); err != nil {
		return nil, nil, err
	}
	if referee.program != "" {
		return referee, entrants, nil
	}
	reason := referee.cells[0].reason
	if r.Format == JSON {
		return nil, nil, fmt.Errorf("the harness for %s: %s", Baseline, reason)
	}
	for _, e := range entrants {
		if e.program != "" {
			e.withdraw(Skipped, "needs its referee, "+referee.Name+": "+reason)
		}
	}
	return nil, entrants, nil
}

func (r *run) buildAll(ctx context.Context, entrants []*entrant) error {
	fingerprint, err := r.fingerprint()
	if err != nil {
		return err
	}
	var missing []*entrant
	for _, e := range entrants {
		if e.files, err = e.copy.files(r.Types); err != nil {
			e.withdraw(Skipped, "could not generate code: "+err.Error())
			continue
		}
		e.files[e.mainDir()+"/main.go"] = mainProgram(e.Codec)
		if !r.findProgram(e, fingerprint) {
			missing = append(missing, e)
		}
	}
	return r.buildMissing(ctx, missing, fingerprint)
}

// findProgram sets e.program to where the cache keeps it, and reports whether it
// is there.
func (r *run) findProgram(e *entrant, fingerprint []byte) (cached bool) {
	h := sha256.New()
	fmt.Fprintf(h, "%x %q %q\n", fingerprint, e.copy.command, e.files) // maps print sorted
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
			if !e.Ours || e.Format != JSON {
				e.withdraw(Skipped, "could not download: "+err.Error())
				continue
			}
			e.offline = true
			if r.findProgram(e, fingerprint) {
				continue
			}
		}
		if err := r.writeCopy(ctx, e.copy, r.Types, e.files); err != nil {
			e.withdraw(Skipped, "could not generate code: "+err.Error())
		} else if err := r.compile(ctx, e); err != nil {
			e.withdraw(Failed, "could not build: "+err.Error())
		}
	}
	return ctx.Err()
}

func (c Codec) mainDir() string { return c.copy.dir + "/main" }

func mainProgram(c Codec) []byte {
	return fmt.Appendf(nil, "package main\n\nimport (\n\ttypes %q\n\t%q\n\t%q\n)\n\nfunc main() { runner.Main(%s, types.Types) }\n",
		path.Join(module, c.copy.dir), path.Join(module, c.adapterPackage()), runnerPackage, c.adapter)
}

// compile builds e's program and moves it into the cache.
func (r *run) compile(ctx context.Context, e *entrant) error {
	built := filepath.Join(r.dir, executable("program"))
	// Leaving out debug information halves the time to link.
	args := []string{"build", "-mod=readonly", "-buildvcs=false", "-ldflags=-w", "-o", built}
	if e.offline {
		if err := r.writeOfflineModule(); err != nil {
			return err
		}
		args = append(args, "-modfile="+offlineModFile)
	}
	if _, err := r.tool.run(ctx, io.Discard, append(args, "./"+e.mainDir())...); err != nil {
		return err
	}
	return os.Rename(built, e.program)
}
