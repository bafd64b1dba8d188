package text

import (
	"regexp"
	"strings"
)

var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// IsUUID reports whether s is a UUID in its usual spelling, in either case.
func IsUUID(s string) bool { return len(s) == 36 && uuid.MatchString(s) }

// IsHexID reports whether s is plainly 8 bytes or more in hex, although it may be valid
// base64 too. Random base64 passes for that less than once in a billion times. Base64 of
// mostly zeros, which is mostly A, does not count.
func IsHexID(s string) bool {
	if len(s) < 16 || len(s)%2 != 0 || strings.Trim(s, "0123456789abcdef") != "" && strings.Trim(s, "0123456789ABCDEF") != "" {
		return false
	}
	return strings.Count(s, "A") < len(s)/2
}
