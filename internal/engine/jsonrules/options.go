//go:build go1.27 && goexperiment.jsonv2

package jsonrules

import (
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"reflect"
)

// Rules are the options of a call. They never change.
//
// Each direction names the Flags that it implements or that do not concern it, and leaves a
// call with any other to the reference implementation.
type Rules struct {
	Flags
	Given Flags // the options that were set, to true or to false

	Indent, Prefix       string
	HasIndent, HasPrefix bool

	Marshaled, Unmarshaled *TypeSet // what WithMarshalers and WithUnmarshalers apply to

	Options std.Options // all of them, for the reference implementation
}

// Default is the Rules of a call without options.
var Default = &Rules{Flags: V2, Options: std.JoinOptions()}

var setters = map[Flags]func(bool) std.Options{
	AllowDuplicateNames:   jsontext.AllowDuplicateNames,
	AllowInvalidUTF8:      jsontext.AllowInvalidUTF8,
	EscapeForHTML:         jsontext.EscapeForHTML,
	EscapeForJS:           jsontext.EscapeForJS,
	PreserveRawStrings:    jsontext.PreserveRawStrings,
	CanonicalizeRawInts:   jsontext.CanonicalizeRawInts,
	CanonicalizeRawFloats: jsontext.CanonicalizeRawFloats,
	ReorderRawObjects:     jsontext.ReorderRawObjects,
	SpaceAfterColon:       jsontext.SpaceAfterColon,
	SpaceAfterComma:       jsontext.SpaceAfterComma,
	Multiline:             jsontext.Multiline,

	StringifyNumbers:          std.StringifyNumbers,
	Deterministic:             std.Deterministic,
	FormatNilSliceAsNull:      std.FormatNilSliceAsNull,
	FormatNilMapAsNull:        std.FormatNilMapAsNull,
	OmitZeroStructFields:      std.OmitZeroStructFields,
	MatchCaseInsensitiveNames: std.MatchCaseInsensitiveNames,
	RejectUnknownMembers:      std.RejectUnknownMembers,

	CallMethodsWithLegacySemantics:  stdv1.CallMethodsWithLegacySemantics,
	FormatByteArrayAsArray:          stdv1.FormatByteArrayAsArray,
	FormatBytesWithLegacySemantics:  stdv1.FormatBytesWithLegacySemantics,
	FormatDurationAsNano:            stdv1.FormatDurationAsNano,
	MatchCaseSensitiveDelimiter:     stdv1.MatchCaseSensitiveDelimiter,
	MergeWithLegacySemantics:        stdv1.MergeWithLegacySemantics,
	OmitEmptyWithLegacySemantics:    stdv1.OmitEmptyWithLegacySemantics,
	ParseBytesWithLooseRFC4648:      stdv1.ParseBytesWithLooseRFC4648,
	ParseTimeWithLooseRFC3339:       stdv1.ParseTimeWithLooseRFC3339,
	ReportErrorsWithLegacySemantics: stdv1.ReportErrorsWithLegacySemantics,
	StringifyWithLegacySemantics:    stdv1.StringifyWithLegacySemantics,
	UnmarshalArrayFromAnyLength:     stdv1.UnmarshalArrayFromAnyLength,
}

// Read returns the Rules for a list of options, of which later ones take precedence.
func Read(options []std.Options) *Rules {
	if len(options) == 0 {
		return Default
	}
	return read(options)
}

// switches are boolean options: which are given, and which of those are true.
type switches struct{ given, on Flags }

var (
	// switchOf has each value that the setters return.
	switchOf = func() map[std.Options]switches {
		all := map[std.Options]switches{}
		for flag, set := range setters {
			all[set(true)], all[set(false)] = switches{flag, flag}, switches{flag, 0}
		}
		return all
	}()
	switchType = reflect.TypeOf(std.Deterministic(true))

	bySwitches Table[switches, Rules]
	byContents Table[any, Rules]
)

// read allocates nothing for a list of boolean options that it has seen before.
func read(options []std.Options) *Rules {
	var all switches
	for _, option := range options {
		var s switches
		if reflect.TypeOf(option) == switchType {
			s = switchOf[option]
		}
		if s.given == 0 {
			return readJoined(std.JoinOptions(options...))
		}
		all = switches{all.given | s.given, all.on&^s.given | s.on}
	}
	return bySwitches.Get(all, func(switches) *Rules { return inspect(std.JoinOptions(options...)) })
}

func readJoined(joined std.Options) *Rules {
	contents := reflect.Indirect(reflect.ValueOf(joined))
	if !contents.Type().Comparable() {
		return inspect(joined)
	}
	return byContents.Get(contents.Interface(), func(any) *Rules { return inspect(joined) })
}

// inspect reads each option that is known here. Nothing lists the others, so it joins what
// it has read, and any difference from the original shows that there is one.
func inspect(joined std.Options) *Rules {
	r := &Rules{Flags: V2, Options: joined}
	var found []std.Options
	// These two also set Multiline, so they come before it.
	if r.Indent, r.HasIndent = std.GetOption(joined, jsontext.WithIndent); r.HasIndent {
		found = append(found, jsontext.WithIndent(r.Indent))
	}
	if r.Prefix, r.HasPrefix = std.GetOption(joined, jsontext.WithIndentPrefix); r.HasPrefix {
		found = append(found, jsontext.WithIndentPrefix(r.Prefix))
	}
	for flag, set := range setters {
		if on, given := std.GetOption(joined, set); given {
			found, r.Given = append(found, set(on)), r.Given|flag
			if on {
				r.Flags |= flag
			}
		}
	}
	if funcs, given := std.GetOption(joined, std.WithMarshalers); given {
		found = append(found, std.WithMarshalers(funcs))
		if r.Marshaled, given = typesOf(funcs); !given {
			r.Flags |= UnknownMarshalers
		}
	}
	if funcs, given := std.GetOption(joined, std.WithUnmarshalers); given {
		found = append(found, std.WithUnmarshalers(funcs))
		if r.Unmarshaled, given = typesOf(funcs); !given {
			r.Flags |= UnknownUnmarshalers
		}
	}
	if !reflect.DeepEqual(joined, std.JoinOptions(found...)) {
		r.Flags |= Unknown
	}
	return r
}
