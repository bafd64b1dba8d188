// Package build compiles the harness on the user's machine: one program for each codec, with
// the copy of the measured types that it takes. It needs the go command, and keeps the
// programs in the user's cache.
//
// A program that cannot be downloaded, generated or compiled gets a status and a reason.
// An error means that nothing could be built.
package build

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
)

// An Observer is told the progress of a build or a run. It must be safe for concurrent use.
type Observer interface {
	// Notice reports something that the user should see even in a log.
	Notice(text string)
	// Progress reports that done steps of a stage's total are over.
	Progress(stage string, done, total int)
}

// A Workspace is a private copy of the harness's module. Several may share one cache.
type Workspace struct {
	observer Observer
	cache    *cache.Run   // whose folder holds the module, the messages and the go command's temporary files
	stored   atomic.Int64 // files of messages

	alone toolchain // builds the harness without the user's code
	tool  toolchain // builds the programs
	user  *userCode // nil unless they have a type of the user's

	shown   sync.Map // errors of the go command
	showing sync.Mutex
}

// Open prepares a Workspace, which the caller must close.
func Open(ctx context.Context, observer Observer) (*Workspace, error) {
	shared, err := cache.Locate()
	if err != nil {
		return nil, err
	}
	own, err := shared.Begin()
	if err != nil {
		return nil, err
	}
	w := &Workspace{observer: observer, cache: own}
	if err = eachSource(w.writeFile); err == nil {
		w.alone, err = findToolchain(ctx, w.moduleDir(), w.cache.Dir)
		w.tool = w.alone
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close removes everything but the cached programs, the user's messages included.
func (w *Workspace) Close() { w.cache.End() }

// GoEnv describes the toolchain that builds the harness.
func (w *Workspace) GoEnv() GoEnv { return w.tool.GoEnv }

func (w *Workspace) moduleDir() string { return filepath.Join(w.cache.Dir, "module") }

// WriteMessages stores messages in a file that a harness process can read.
func (w *Workspace) WriteMessages(messages [][]byte) (file string, err error) {
	file = filepath.Join(w.cache.Dir, fmt.Sprint("messages-", w.stored.Add(1)))
	return file, protocol.WriteMessages(file, messages)
}
