package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

//go:generate go test -run TestCommandReference -write-reference

var writeReference = flag.Bool("write-reference", false, "write docs/commands.md")

// docs/commands.md is the help of every command.
func TestCommandReference(t *testing.T) {
	const file = "../../../../docs/commands.md"
	page := []byte("<!-- Generated from the commands' help by make generate. DO NOT EDIT. -->\n\n# Commands\n\n" +
		"`wirefit help COMMAND` prints the same text.\n")
	var add func(cmd *cobra.Command)
	add = func(cmd *cobra.Command) {
		code, help, errs := run(t.Context(), nil, "help"+strings.TrimPrefix(cmd.CommandPath(), "wirefit"))
		if code != exitOK {
			t.Fatalf("%s: %s", cmd.CommandPath(), errs)
		}
		page = fmt.Appendf(page, "\n## %s\n\n```text\n%s```\n", cmd.CommandPath(), help)
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				add(sub)
			}
		}
	}
	add(rootCommand(Env{}))
	if *writeReference {
		if err := os.WriteFile(file, page, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(file); string(saved) != string(page) {
		t.Errorf("docs/commands.md is out of date (%v); run make generate", err)
	}
}
