package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// A choice is the names that a flag takes, in any case.
type choice[T ~string] struct {
	kind  string // a noun, such as "format"
	names []T
}

func oneOf[T ~string](kind string, names ...T) choice[T] { return choice[T]{kind, names} }

func (c choice[T]) texts() []string {
	texts := make([]string, len(c.names))
	for i, name := range c.names {
		texts[i] = string(name)
	}
	return texts
}

func (c choice[T]) String() string { return strings.Join(c.texts(), ", ") }

// An unknownChoice quotes the value itself.
type unknownChoice struct{ error }

func (c choice[T]) parse(text string) (T, error) {
	name := T(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(c.names, name) {
		return "", unknownChoice{suggest.Unknown(c.kind, text, c.texts())}
	}
	return name, nil
}

// flag declares a flag that sets target to one of the names.
func (c choice[T]) flag(cmd *cobra.Command, target *T, name, usage string) {
	c.flagFunc(cmd, name, usage, func(chosen T) { *target = chosen })
}

func (c choice[T]) flagFunc(cmd *cobra.Command, name, usage string, set func(T)) {
	cmd.Flags().Func(name, usage, func(text string) error {
		chosen, err := c.parse(text)
		set(chosen)
		return err
	})
	completeFlag(cmd, name, cobra.FixedCompletions(c.texts(), cobra.ShellCompDirectiveNoFileComp))
}

// listFlag declares a flag that takes names with commas between, and may be repeated. They
// replace those in target, which are the default.
func (c choice[T]) listFlag(cmd *cobra.Command, target *[]T, name, usage string) {
	var given []T
	if len(*target) > 0 {
		usage += " (default " + strings.Join(choice[T]{names: *target}.texts(), ",") + ")"
	}
	cmd.Flags().Func(name, usage, func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			chosen, err := c.parse(text)
			if err != nil {
				return err
			}
			if !slices.Contains(given, chosen) {
				given = append(given, chosen)
			}
		}
		*target = given
		return nil
	})
	completeFlag(cmd, name, completeList(c.texts()))
}
