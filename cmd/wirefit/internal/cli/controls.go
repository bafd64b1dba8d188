package cli

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// registerControls adds the flags of a controlled run.
func registerControls(cmd *cobra.Command, m *bench.Measure) {
	flags, c := cmd.Flags(), &m.Controls
	oneOf("mode", "on", "off", "forced").flagFunc(cmd, "gc", "the collector's `mode` while timing: on, off, or forced at fixed points (default on)", func(mode string) {
		c.GC = map[string]result.Collector{"on": result.GCOn, "off": result.GCOff, "forced": result.GCForced}[mode]
	})
	flags.Func("memory-cap", "with --gc off or forced, the `size` that no process may exceed (default a quarter of memory, at most 4GiB)", func(text string) error {
		size, err := machine.ParseSize(text)
		if c.MemoryCap = int64(size); err == nil && size == 0 {
			return errors.New("a cap must be above 0")
		}
		return err
	})
	flags.Func("live-heap", "keep this `size` of linked objects alive for the collector to mark (default 8MiB)", func(text string) error {
		size, err := machine.ParseSize(text)
		c.LiveHeap = new(int(min(size, math.MaxInt)))
		return err
	})
	flags.Func("cpus", "pin the timing to this `list` of CPUs, such as 2,3 or 4-7 (Linux only)", func(text string) (err error) {
		c.CPUs, err = machine.ParseCPUs(text)
		return err
	})
	flags.BoolVar(&c.NoSIMD, "no-simd", false, "turn off the vector code of each codec that has a switch")
	flags.StringVar(&c.ProfileDir, "pprof", "", "write CPU and heap profiles of each codec to this new `folder`")

	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("pprof") && c.ProfileDir == "" {
			return errors.New("--pprof needs the name of a folder")
		}
		return nil
	}
}
