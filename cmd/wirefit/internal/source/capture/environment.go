package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// goScript stands first on the PATH. It restores our flags where a Makefile or a script has set its
// own GOFLAGS, and withholds them from go fix, go vet and the like, which must see the true source.
// It also turns off a -vet on the command line of go test.
const goScript = `#!/bin/sh
ours=%s
case $GOFLAGS in *"$ours"*) GOFLAGS=${GOFLAGS%%%%"$ours"*}${GOFLAGS#*"$ours"} ;; esac
case $1 in -C) verb=$3 ;; -C=*) verb=$2 ;; *) verb=$1 ;; esac
case $verb in build | install | run | test) export GOFLAGS="$GOFLAGS $ours" ;; esac
if [ "$verb" = test ]; then
	previous=
	for word; do
		shift
		case $word in -vet=*) word=-vet=off ;; esac
		case $previous in -vet) word=off ;; esac
		previous=$word
		set -- "$@" "$word"
	done
fi
exec %s "$@"
`

// toolScript runs the toolchain's programs. It gives the rewritten files to cover, which the go
// command runs on the true ones in spite of an overlay.
const toolScript = `#!/bin/sh
root=%s
case $1 in */cover)
	for word; do
		shift
		if [ -f "$root$word" ]; then word=$root$word; fi
		set -- "$@" "$word"
	done
esac
exec "$@"
`

// goScriptPath is where environment puts that script, on a system that can run it.
func goScriptPath(scratch string) string { return filepath.Join(scratch, "bin", "go") }

// environment writes the overlay to a scratch folder, and returns the variables under which the go
// command builds with it and programs record to the spool.
func environment(ctx context.Context, dir, scratch string, o *overlay, spool recorder.Spool) ([]string, error) {
	var user struct{ GOFLAGS string } // which go env -w may have set
	if err := (gocmd.Runner{}).Decode(ctx, &user, "env", "-json", "GOFLAGS"); err != nil {
		return nil, err
	}
	usersOverlay, err := gomodule.ReadOverlay(gomodule.Flag(user.GOFLAGS, "overlay"), dir)
	if err != nil {
		return nil, err
	}
	root := filepath.Join(scratch, "source")
	overlayFile, err := o.write(root, usersOverlay)
	if err != nil {
		return nil, fmt.Errorf("cannot write the overlay: %w", err)
	}
	settings, err := json.Marshal(spool)
	if err != nil {
		return nil, err
	}
	// A cached test records nothing, and vet cannot enter the recorder's folder.
	flags := fmt.Sprintf(`-count=%s -vet=off "-overlay=%s"`, cmp.Or(gomodule.Flag(user.GOFLAGS, "count"), "1"), overlayFile)
	env := []string{recorder.Variable + "=" + string(settings)}
	if bin := filepath.Dir(goScriptPath(scratch)); runtime.GOOS != "windows" {
		tool := filepath.Join(scratch, "tool")
		if gomodule.Flag(user.GOFLAGS, "toolexec") == "" {
			flags += ` "-toolexec=sh '` + tool + `'"`
		}
		goPath, err := exec.LookPath("go")
		err = errors.Join(err, os.Mkdir(bin, 0o700),
			os.WriteFile(tool, fmt.Appendf(nil, toolScript, text.ShellWords(root)), 0o600),
			os.WriteFile(goScriptPath(scratch), fmt.Appendf(nil, goScript, text.ShellWords(flags), text.ShellWords(goPath)), 0o700))
		if err != nil {
			return nil, err
		}
		env = append(env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return append(env, "GOFLAGS="+user.GOFLAGS+" "+flags), nil // the last value of a flag counts
}
