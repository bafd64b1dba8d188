//go:build unix && !linux && !darwin

package files

import "os"

// copyAttributes cannot tell what attributes old has here, so it reports that it could not copy them.
func copyAttributes(_, _ *os.File) bool { return false }
