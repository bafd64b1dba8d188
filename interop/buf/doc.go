//go:build interop

// Package buf checks the verdicts of wirefit compat against those of buf breaking.
// Run it with make interop, which installs buf.
package buf
