//go:build !checkbounds

package mem

// CheckBounds reports whether the build has the tag checkbounds.
const CheckBounds = false

// A bound is a number of bytes that only the checkbounds build keeps.
type bound struct{}

func boundOf(uintptr) bound { return bound{} }

func (bound) bytes() uintptr { return 0 }
