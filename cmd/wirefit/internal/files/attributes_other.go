//go:build unix && !linux && !darwin

package files

import "os"

// copyAttributes cannot tell what attributes old has here, so it never stands in for it.
func copyAttributes(_, _ *os.File) bool { return false }
