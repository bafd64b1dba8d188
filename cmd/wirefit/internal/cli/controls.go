package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

// controlFlags are those that registerControls adds.
var controlFlags = []string{"gc", "memory-cap", "live-heap", "cpus", "no-simd", "pprof"}

// registerControls adds the flags of a controlled run, and checks them before cmd runs.
func registerControls(cmd *cobra.Command, c *lab.Controls) {
	flags := cmd.Flags()
	oneOf("mode", "on", "off", "forced").flagFunc(cmd, "gc", "the collector's `mode` while timing: on, off, or forced at fixed points (default on)", func(mode string) {
		c.GC = map[string]lab.Collector{"on": lab.GCOn, "off": lab.GCOff, "forced": lab.GCForced}[mode]
	})
	flags.Func("memory-cap", "with --gc off or forced, the `size` that no process may pass (default a quarter of memory, to 4GiB)", func(text string) error {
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
		if err := c.Check(machine.Local()); err != nil {
			return err
		}
		return checkNewFolder("--pprof", c.ProfileDir)
	}
}

// checkNewFolder accepts a folder that is empty or missing, or none.
func checkNewFolder(flag, dir string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	switch {
	case len(entries) > 0:
		return badInput(fmt.Errorf("%s needs a new or empty folder, and %s holds files", flag, dir))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return badInput(fmt.Errorf("%s: %w", flag, err))
	}
	return nil
}
