package cli

import "github.com/spf13/cobra"

func compatCommand(Env) *cobra.Command { return &cobra.Command{Use: "compat", Hidden: true} }
