package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A flagGroup is a heading in a command's help.
type flagGroup string

const (
	commonGroup   flagGroup = "Common flags" // also has every flag that was given no group
	inputGroup    flagGroup = "Input"
	measureGroup  flagGroup = "What to measure"
	adviceGroup   flagGroup = "Advice"
	savingsGroup  flagGroup = "Savings"
	outputGroup   flagGroup = "Output"
	controlsGroup flagGroup = "Timing conditions"
)

// flagGroups has the groups in the order of the help.
var flagGroups = []flagGroup{commonGroup, inputGroup, measureGroup, adviceGroup, savingsGroup, outputGroup, controlsGroup}

const groupAnnotation = "group"

// declare puts into the group the flags that add gives to cmd, which has no subcommands.
// Calls do not nest.
func (g flagGroup) declare(cmd *cobra.Command, add func(flags *pflag.FlagSet)) {
	earlier := map[*pflag.Flag]bool{}
	flags := cmd.Flags()
	flags.VisitAll(func(f *pflag.Flag) { earlier[f] = true })
	add(flags)
	flags.VisitAll(func(f *pflag.Flag) {
		if !earlier[f] {
			_ = flags.SetAnnotation(f.Name, groupAnnotation, []string{string(g)}) // it fails only for an unknown flag
		}
	})
	cmd.SetUsageFunc(groupedUsage)
}

func groupOf(f *pflag.Flag) flagGroup {
	if names := f.Annotations[groupAnnotation]; len(names) > 0 {
		return flagGroup(names[0])
	}
	return commonGroup
}

// flagsOf returns the flags that cmd has in the group, in the order of their declaration.
func (g flagGroup) flagsOf(cmd *cobra.Command) *pflag.FlagSet {
	set := pflag.NewFlagSet(string(g), pflag.ContinueOnError)
	set.SortFlags = false
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if groupOf(f) == g {
			set.AddFlag(f)
		}
	})
	return set
}

// groupedUsage is cobra's usage text with one block of flags for each group.
func groupedUsage(cmd *cobra.Command) error {
	const width = 100
	usage := fmt.Appendf(nil, "Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
	for _, g := range flagGroups {
		if flags := g.flagsOf(cmd); flags.HasAvailableFlags() {
			usage = fmt.Appendf(usage, "\n%s:\n%s", g, flags.FlagUsagesWrapped(width))
		}
	}
	_, err := cmd.OutOrStderr().Write(usage)
	return err
}
