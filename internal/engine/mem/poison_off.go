//go:build !race && !checkarena

package mem

// Poisons reports whether [Arena.Reset] overwrites its memory and never uses it again.
const Poisons = false
