//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// When decoding by the rules of encoding/json/v2, that package produces every error. It also
// decodes these values, each at its place in the input:
//
//   - types with UnmarshalJSONFrom, except for Number, or with a function from WithUnmarshalers
//   - structs with the string option on anything but a number, with a name for an embedded
//     struct of an unexported type, or that embed a pointer to one
//   - maps whose keys are not strings, numbers, or read by UnmarshalText or UnmarshalJSON
//   - an interface that holds a value, or that has a name and no methods
//   - any, if there is a function for a type that it takes, or under both StringifyNumbers
//     and AllowDuplicateNames
//   - a struct with a fallback field, in a target that is not zero or under AllowDuplicateNames
//   - a map in which a name repeats, under AllowDuplicateNames
//   - a time or a number in a string that has an escape, and what only ParseBytesWithLooseRFC4648,
//     ParseTimeWithLooseRFC3339 or UnmarshalArrayFromAnyLength allows in a string
//   - a value that holds little else than those of the first three kinds; see isMostlyHandedOver
//
// Where only the input shows such a value, and the target was zero and runs no user's code, the
// whole call goes there. So does a call with an option that decodeFlags and harmlessFlags lack.
// From a stream, see [walker] and unmarshalLarge.

var errOverwritten = errors.New("json: the input was changed while it was being decoded")

// inPlace calls f with a standard Decoder before the token at i, unless the decoder is tentative.
// It returns the index at which f has left that, and stops the call at an error.
func (d *decoder) inPlace(i int, f func(*jsontext.Decoder) error) int {
	if d.tentative {
		return failed
	}
	in, err := d.seek(jsonwire.SkipSpace(d.src, i), d.rules.Options)
	if err == nil {
		err = f(in)
	}
	if err != nil {
		return d.record(err, true, failed)
	}
	return d.follower.index()
}

// decodeByReference has encoding/json/v2 decode one value.
func decodeByReference(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	return d.inPlace(i, func(in *jsontext.Decoder) error {
		if i = jsonwire.SkipSpace(d.src, i); d.alloc.Limited() {
			d.chargeEstimate(plan, p, i, d.skip(i, depthLeft))
		}
		if plan.quoted {
			return stdv2.UnmarshalDecode(in, plan.typ.Pointer(p), stdv2.StringifyNumbers(true))
		}
		return stdv2.UnmarshalDecode(in, plan.typ.Pointer(p))
	})
}

// decodeByFunc decodes a value whose function takes bytes, and so cannot tell where they lie.
func decodeByFunc(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	i = jsonwire.SkipSpace(d.src, i)
	end := d.skipV2(i, depthLeft)
	if end < 0 {
		return failed
	}
	noteReferenceCall()
	d.chargeEstimate(plan, p, i, end)
	d.exposed = true
	if err := stdv2.Unmarshal(mem.Bytes(d.src[i:end]), plan.typ.Pointer(p), d.rules.Options); err != nil {
		// The position in a method's error counts from the start of its value, as this one does.
		return d.methodFailedV2(&jsonStub{outcome{err: err}}, plan.typ, i)
	}
	return end
}

// methodFailedV2 stops the call with the error of the value at i, which the stub repeats.
func (d *decoder) methodFailedV2(stub any, t *mem.Type, i int) int {
	return d.inPlace(i, func(in *jsontext.Decoder) error {
		err := stdv2.UnmarshalDecode(in, stub, noFuncs)
		if semantic, ok := errors.AsType[*stdv2.SemanticError](err); ok && semantic.GoType == reflect.TypeOf(stub).Elem() {
			semantic.GoType = t.Reflect
		}
		return err
	})
}

// noFuncs keeps the user's functions away from a stand-in.
var noFuncs = stdv2.WithUnmarshalers(new(stdv2.Unmarshalers))

// refuseValue stops the call at a value without a target, in which a name repeats.
func (d *decoder) refuseValue(i int) int { return d.inPlace(i, (*jsontext.Decoder).SkipValue) }

// duplicateName stops the call at the name at i, which leads to the same place as an earlier one.
func (d *decoder) duplicateName(i int) int {
	return d.inPlace(i, func(in *jsontext.Decoder) error {
		if d.follower.index() <= i { // or the reference has decoded it as a key
			if _, err := in.ReadToken(); err != nil {
				return err
			}
		}
		return &jsontext.SyntacticError{ByteOffset: d.follower.origin + int64(i), JSONPointer: in.StackPointer(), Err: jsontext.ErrDuplicateName}
	})
}

// refuseName stops the call at the name from i to end, which is unknown or fits several fields.
func (d *decoder) refuseName(plan *decodePlan, i, end int) int {
	return d.inPlace(i, func(in *jsontext.Decoder) error {
		if _, err := in.ReadToken(); err != nil {
			return err
		}
		return nameError(plan, d.src[i:end], in, d.rules)
	})
}

// nameError returns the error for the quoted name that the Decoder has just read.
func nameError(plan *decodePlan, name string, in *jsontext.Decoder, rules *jsonrules.Rules) error {
	err := stdv2.Unmarshal([]byte("{"+name+":null}"), reflect.New(plan.typ.Reflect).Interface(), rules.Options)
	return moveError(err, plan, in, len(name))
}

// refuseLength stops the call at the bracket at i, which ends an array after n elements.
func (d *decoder) refuseLength(plan *decodePlan, i, n int) int {
	return d.inPlace(i, func(in *jsontext.Decoder) error {
		if _, err := in.ReadToken(); err != nil {
			return err
		}
		sample := "[]"
		if n > plan.length {
			sample = "[0,0]"
		}
		return moveError(stdv2.Unmarshal([]byte(sample), new([1]int)), plan, in, len("]"))
	})
}

// moveError restates the error of a sample for the token that the Decoder has just read.
func moveError(err error, plan *decodePlan, in *jsontext.Decoder, tokenSize int) error {
	semantic, ok := errors.AsType[*stdv2.SemanticError](err)
	if !ok {
		return errDisagreement
	}
	semantic.ByteOffset, semantic.JSONPointer, semantic.GoType = in.InputOffset()-int64(tokenSize), in.StackPointer(), plan.typ.Reflect
	return semantic
}

// syntaxErrorV2 returns the error for malformed data, and decodes none of it.
func syntaxErrorV2(data []byte, rules *jsonrules.Rules) error {
	return stdv2.Unmarshal(data, new(jsonStub), rules.Options, noFuncs)
}
