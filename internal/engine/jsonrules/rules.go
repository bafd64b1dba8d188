// Package jsonrules describes the rules of encoding/json/v2 to the engine in package json:
// the options of a call, and the fields of a struct. It also joins package json/v2, which
// is only an API, to that engine.
//
// The parts that need no type of encoding/json/v2 build with every toolchain, so that code
// which serves both versions of the API may use them.
package jsonrules

// Flags is a set of options that are true. Each has the name of the standard function.
type Flags uint64

// The options of jsontext, of encoding/json/v2 and of encoding/json, in that order.
const (
	AllowDuplicateNames Flags = 1 << iota
	AllowInvalidUTF8
	EscapeForHTML
	EscapeForJS
	PreserveRawStrings
	CanonicalizeRawInts
	CanonicalizeRawFloats
	ReorderRawObjects
	SpaceAfterColon
	SpaceAfterComma
	Multiline

	StringifyNumbers
	Deterministic
	FormatNilSliceAsNull
	FormatNilMapAsNull
	OmitZeroStructFields
	MatchCaseInsensitiveNames
	RejectUnknownMembers

	CallMethodsWithLegacySemantics
	FormatByteArrayAsArray
	FormatBytesWithLegacySemantics
	FormatDurationAsNano
	MatchCaseSensitiveDelimiter
	MergeWithLegacySemantics
	OmitEmptyWithLegacySemantics
	ParseBytesWithLooseRFC4648
	ParseTimeWithLooseRFC3339
	ReportErrorsWithLegacySemantics
	StringifyWithLegacySemantics
	UnmarshalArrayFromAnyLength

	// Unknown stands for any option that is not listed here, whatever its value.
	Unknown
	// UnknownMarshalers is for functions that package json/v2 did not make, so that their types are unknown.
	UnknownMarshalers
	// UnknownUnmarshalers is the same for decoding.
	UnknownUnmarshalers

	// V2 is no option. It is in every set that [Read] returns, so the empty set means the
	// first version of the API.
	V2
)

// Has reports whether any of the flags is in f.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// A Dialect is all that decides how a type is compiled for one direction. The zero Dialect
// is that of encoding/json.
type Dialect struct {
	Flags
	Funcs *TypeSet // the types for which the call has functions
}

// ReferenceHook lets the tests of both packages see that a call went to the standard library.
var ReferenceHook func()
