package cli

import "github.com/spf13/cobra"

func inspectCommand(Env) *cobra.Command { return &cobra.Command{Use: "inspect", Hidden: true} }
