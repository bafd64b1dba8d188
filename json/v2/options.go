//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
)

// JoinOptions returns the options as one. Later ones take precedence.
func JoinOptions(srcs ...Options) Options { return std.JoinOptions(srcs...) }

// GetOption returns the value in opts of the option that setter makes, and whether it is set.
func GetOption[T any](opts Options, setter func(T) Options) (T, bool) {
	return std.GetOption(opts, setter)
}

// DefaultOptionsV2 turns off every option by which encoding/json differs from this package.
func DefaultOptionsV2() Options { return std.DefaultOptionsV2() }

// StringifyNumbers writes and reads Go numbers as JSON strings.
func StringifyNumbers(v bool) Options { return std.StringifyNumbers(v) }

// Deterministic writes equal values as equal bytes, by sorting the keys of maps.
func Deterministic(v bool) Options { return std.Deterministic(v) }

// FormatNilSliceAsNull writes a nil slice as null, not as an empty one.
func FormatNilSliceAsNull(v bool) Options { return std.FormatNilSliceAsNull(v) }

// FormatNilMapAsNull writes a nil map as null, not as an empty one.
func FormatNilMapAsNull(v bool) Options { return std.FormatNilMapAsNull(v) }

// OmitZeroStructFields treats every field as if its tag had omitzero.
func OmitZeroStructFields(v bool) Options { return std.OmitZeroStructFields(v) }

// MatchCaseInsensitiveNames ignores case, dashes and underscores in a name that matches no
// field exactly, except for fields tagged case:strict.
func MatchCaseInsensitiveNames(v bool) Options { return std.MatchCaseInsensitiveNames(v) }

// RejectUnknownMembers makes a name that matches no struct field an error.
func RejectUnknownMembers(v bool) Options { return std.RejectUnknownMembers(v) }

// WithMarshalers encodes the types of the functions with those. If this package's functions
// made the list, all other types keep their speed.
func WithMarshalers(v *Marshalers) Options { return std.WithMarshalers(v) }

// WithUnmarshalers decodes the types of the functions with those. If this package's functions
// made the list, all other types keep their speed.
func WithUnmarshalers(v *Unmarshalers) Options { return std.WithUnmarshalers(v) }

// JoinMarshalers returns the lists as one. Earlier functions take precedence.
func JoinMarshalers(ms ...*Marshalers) *Marshalers {
	return jsonrules.RecordJoin(std.JoinMarshalers(ms...), ms)
}

// JoinUnmarshalers returns the lists as one. Earlier functions take precedence.
func JoinUnmarshalers(us ...*Unmarshalers) *Unmarshalers {
	return jsonrules.RecordJoin(std.JoinUnmarshalers(us...), us)
}

// MarshalFunc encodes each T as the JSON that fn returns; see [encoding/json/v2.MarshalFunc].
func MarshalFunc[T any](fn func(T) ([]byte, error)) *Marshalers {
	return jsonrules.RecordFunc[T](std.MarshalFunc(fn), false)
}

// MarshalToFunc has fn write each T; see [encoding/json/v2.MarshalToFunc].
func MarshalToFunc[T any](fn func(*jsontext.Encoder, T) error) *Marshalers {
	return jsonrules.RecordFunc[T](std.MarshalToFunc(fn), true)
}

// UnmarshalFunc gives fn the JSON for each T; see [encoding/json/v2.UnmarshalFunc].
func UnmarshalFunc[T any](fn func([]byte, T) error) *Unmarshalers {
	return jsonrules.RecordFunc[T](std.UnmarshalFunc(fn), false)
}

// UnmarshalFromFunc has fn read each T; see [encoding/json/v2.UnmarshalFromFunc].
func UnmarshalFromFunc[T any](fn func(*jsontext.Decoder, T) error) *Unmarshalers {
	return jsonrules.RecordFunc[T](std.UnmarshalFromFunc(fn), true)
}
