package fault

import (
	"fmt"

	"github.com/wirefit/wirefit/ownership"
)

// CheckConfig checks the fields that every codec's Config has.
func CheckConfig(format string, mode ownership.Mode, maxDepth, maxSize, maxMemory int) error {
	switch {
	case mode > ownership.Aliased:
		return fmt.Errorf("%s: Config.Ownership is %d, want Shared, Separate or Aliased", format, mode)
	case maxDepth < 0 || maxDepth > MaxDepth:
		return fmt.Errorf("%s: Config.MaxDepth is %d, want 0 to %d", format, maxDepth, MaxDepth)
	case maxSize < 0:
		return fmt.Errorf("%s: Config.MaxSize is %d, want 0 or more", format, maxSize)
	case maxMemory < 0:
		return fmt.Errorf("%s: Config.MaxMemory is %d, want 0 or more", format, maxMemory)
	}
	return nil
}
