// Package json is a faster encoding/json/v2: change the import, and nothing else changes.
// It needs Go 1.27 or later, and is empty before that.
package json
