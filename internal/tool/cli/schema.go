package cli

import "github.com/spf13/cobra"

func schemaCommand(Env) *cobra.Command { return &cobra.Command{Use: "schema", Hidden: true} }
