package bench

import (
	"context"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// Advice describes the service that a verdict is for.
type Advice struct {
	Needs       advise.Needs
	Service     advise.Service
	ProfileFile string // a CPU profile of the service, or empty
}

// readProfile sets the service's profile, if a file is named.
func (a *Advice) readProfile(ctx context.Context, stdin io.Reader) error {
	if a.ProfileFile == "" {
		return nil
	}
	file, err := files.Open(ctx, a.ProfileFile, stdin)
	if err != nil {
		return &InputError{fmt.Errorf("--profile: %w", err)}
	}
	defer file.Close()
	if a.Service.Profile, err = cpuprofile.Read(file); err != nil {
		return &InputError{fmt.Errorf("cannot use %s: %w", file.Name, err)}
	}
	return nil
}

func (a *Advice) decide(b *result.Bench) *advise.Verdict { return advise.Decide(b, a.Needs, a.Service) }
