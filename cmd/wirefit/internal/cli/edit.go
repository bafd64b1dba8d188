package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// This file has what the commands that edit the user's source have in common.

func registerWrite(cmd *cobra.Command, write *bool) {
	cmd.Flags().BoolVarP(write, "write", "w", false, "change the files, all or none, in place of printing a diff")
}

// say prints a line for the user on standard error.
func (env Env) say(format string, args ...any) {
	fmt.Fprintln(env.Stderr, "wirefit:", text.Escape(fmt.Sprintf(format, args...)))
}

// sayAt is say for a place in the source, in the form that editors follow.
func (env Env) sayAt(path string, line int, message string) {
	if within := files.NameWithin(".", path); within != "" {
		path = within
	}
	fmt.Fprintln(env.Stderr, text.Escape(fmt.Sprintf("%s:%d: %s", path, line, message)))
}

// printDiff names the files from the current folder, or from the nearest above that holds them all.
func (env Env) printDiff(edits []files.Edit) error {
	here := files.Absolute(".")
	root := here
	for root != filepath.Dir(root) && slices.ContainsFunc(edits, func(e files.Edit) bool { return files.NameWithin(root, e.Path) == "" }) {
		root = filepath.Dir(root)
	}
	if root != here {
		env.say("The diff applies in %s.", root)
	}
	return files.Diff(env.Stdout, root, edits)
}
