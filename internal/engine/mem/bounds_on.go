//go:build checkbounds

package mem

// CheckBounds reports whether the build has the tag checkbounds.
const CheckBounds = true

// A bound is a number of bytes that only the checkbounds build keeps.
type bound uintptr

func boundOf(n uintptr) bound { return bound(n) }

func (b bound) bytes() uintptr { return uintptr(b) }
