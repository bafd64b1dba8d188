package build

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"time"
)

// downloadLimit ends the wait on a network that accepts requests and never
// answers. What has arrived by then stays in Go's module cache.
const downloadLimit = 3 * time.Minute

// download fetches the modules of each codec separately, so that an unreachable one fails only
// its own row. The fetches run concurrently, so a dead network costs one timeout.
func (b *Builder) download(ctx context.Context, programs []*Program) []error {
	ctx, cancel := context.WithTimeoutCause(ctx, downloadLimit, errors.New("not finished after "+downloadLimit.String()))
	defer cancel()
	errs := make([]error, len(programs))
	modules := make([][]byte, len(programs))
	var announced sync.Map
	tool := b.alone
	tool.OnDownload = func(module string) {
		if _, again := announced.LoadOrStore(module, true); !again {
			b.observer.Notice("downloading " + module)
		}
	}
	var wg sync.WaitGroup
	for i, p := range programs {
		args := append([]string{"-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "./" + p.adapterPackage(), runnerPackage}, p.copy.needs...)
		if p.Main != "" {
			args = append(args, "./"+p.Main)
		}
		wg.Go(func() { modules[i], errs[i] = tool.build(ctx, "list", args...) })
	}
	wg.Wait()
	if b.user != nil {
		b.user.needs = append(b.user.needs, strings.Fields(string(bytes.Join(modules, nil)))...)
	}
	return errs
}
