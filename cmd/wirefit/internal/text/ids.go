package text

import "regexp"

var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// IsUUID reports whether s is a UUID in its usual spelling, in either case.
func IsUUID(s string) bool { return len(s) == 36 && uuid.MatchString(s) }
