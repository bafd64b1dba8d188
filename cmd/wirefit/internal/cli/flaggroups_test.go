package cli

import (
	"regexp"
	"slices"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpListsEachFlagOnceUnderItsHeading(t *testing.T) {
	for name, want := range map[string]map[string]flagGroup{
		"bench":  {"quick": commonGroup, "help": commonGroup, "sample": inputGroup, "rate": savingsGroup, "gc": controlsGroup},
		"load":   {"via": commonGroup, "rate": commonGroup, "proto": inputGroup, "csv": outputGroup},
		"suite":  {"format": commonGroup, "extra": measureGroup, "cpus": controlsGroup},
		"sweep":  {"save": commonGroup, "markdown": outputGroup},
		"report": {"use": commonGroup, "strict": adviceGroup},
	} {
		help := mustRun(t, name+" --help")
		var heading flagGroup
		listed := map[string][]flagGroup{}
		for _, m := range regexp.MustCompile(`(?m)^(?:(\w.*):$|  (?:-\w,|   ) --([\w-]+))`).FindAllStringSubmatch(help, -1) {
			if m[1] != "" {
				heading = flagGroup(m[1])
			} else if listed[m[2]] = append(listed[m[2]], heading); len(listed) == 1 && heading != commonGroup {
				t.Errorf("%s starts with %s", name, heading)
			}
		}
		for flag, group := range want {
			if !slices.Equal(listed[flag], []flagGroup{group}) {
				t.Errorf("%s --%s is under %q, want %s", name, flag, listed[flag], group)
			}
		}
		cmd, _, _ := rootCommand(Env{}).Find([]string{name})
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if n := len(listed[f.Name]); n > 1 || f.Hidden != (n == 0) {
				t.Errorf("%s lists --%s %d times", name, f.Name, n)
			}
		})
	}
}
