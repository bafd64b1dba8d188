package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// noArguments refuses any argument, which may be a mistyped command.
func noArguments(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case !cmd.HasSubCommands():
		return fmt.Errorf("%s takes no arguments, and got %q", cmd.Name(), args[0])
	}
	if _, err := os.Stat(args[0]); err == nil && !cmd.HasParent() && suggest.Near(args[0], commandNames(cmd)) == nil {
		return fmt.Errorf("%q is not a command%s", args[0], suggest.Ask("wirefit bench "+args[0]))
	}
	for _, sub := range cmd.Commands() {
		if slices.Contains(sub.SuggestFor, args[0]) {
			return fmt.Errorf("unknown command %q%s", args[0], suggest.Ask(sub.Name()))
		}
	}
	return suggest.Unknown("command", args[0], commandNames(cmd))
}

func commandNames(cmd *cobra.Command) (names []string) {
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	return names
}

// checkDashes refuses a flag as the go command would spell it. Left to the parser,
// "-output x" would write to a file named "utput".
func checkDashes(cmd *cobra.Command, args []string) error {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if long, dashed := strings.CutPrefix(name, "-"); dashed && cmd.Flags().Lookup(long) != nil {
			return fmt.Errorf("unknown flag %s%s", name, suggest.Ask("-"+name))
		}
	}
	return nil
}

// explainFlag words the errors of the parser of flags.
func explainFlag(cmd *cobra.Command, err error) error {
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 { // the flag may be fine, and the command mistyped
		return noArguments(cmd, cmd.Flags().Args())
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			return fmt.Errorf("unknown flag -%s%s", letters, flagHint(cmd, letters))
		}
		return fmt.Errorf("unknown flag --%s%s", unknown.GetSpecifiedName(), flagHint(cmd, unknown.GetSpecifiedName()))
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		_, usage := pflag.UnquoteUsage(bare.GetFlag())
		return fmt.Errorf("%s needs a value: %s", flagName(bare.GetFlag()), usage)
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	flag, cause := invalid.GetFlag(), invalid.Unwrap()
	if _, ok := errors.AsType[unknownChoice](cause); ok {
		return fmt.Errorf("%s: %w", flagName(flag), cause)
	}
	if errors.Is(cause, strconv.ErrRange) {
		cause = errors.New("it is too large")
	} else if errors.Is(cause, strconv.ErrSyntax) {
		cause = errors.New("want " + wanted(flag.Value.Type()))
	}
	return fmt.Errorf("%s cannot be %q: %w", flagName(flag), invalid.GetValue(), cause)
}

func wanted(flagType string) string {
	switch flagType {
	case "bool":
		return "true or false"
	case "float64":
		return "a number"
	case "uint64":
		return "a whole number from 0 up"
	}
	return "a whole number"
}

func flagName(flag *pflag.Flag) string {
	if flag.Shorthand != "" {
		return "-" + flag.Shorthand
	}
	return "--" + flag.Name
}

// flagHint names the command's nearest flags, or else the other commands that have this one.
func flagHint(cmd *cobra.Command, typed string) string {
	var own, others []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			own = append(own, flag.Name)
		}
	})
	for _, other := range cmd.Root().Commands() {
		if flag := other.Flags().Lookup(typed); flag != nil && !flag.Hidden {
			others = append(others, other.Name())
		}
	}
	near := suggest.Near(typed, own)
	for i := range near {
		near[i] = "--" + near[i]
	}
	if len(near) == 0 && len(others) > 0 {
		return "; it belongs to " + strings.Join(others, ", ")
	}
	return suggest.Ask(near...)
}
