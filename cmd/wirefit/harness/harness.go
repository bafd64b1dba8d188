// Package harness holds the source of the programs that the command builds on the user's
// machine: the peers' adapters, the checks, the timing loops and the load servers.
//
// Most packages below it import the peers (the other codec libraries), which only
// peers.mod requires. So go.mod hides this folder from patterns such as ./..., and the
// Makefile passes peers.mod to the go command.
package harness

import "embed"

// Sources holds the packages below this one that a program may need, and the module files.
//
//go:embed peers.mod peers.sum codec corpus describe gobench load peer probe protocol runner workload
var Sources embed.FS
