package mapping

import (
	"bytes"
	"context"
	"regexp"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Conversion takes records through the user's type.
type Conversion struct {
	*Program
	From, To typeserver.Format
	// Message is [Proto.Message]. It serves to find the fields of Protobuf that the type lacks.
	Message protoreflect.MessageDescriptor
}

// Convert returns a record in the other format, and what it would not give back if it were
// converted back. A record that stays in its format is only checked.
func (c Conversion) Convert(ctx context.Context, record []byte) (converted []byte, lost []loss.Error, err error) {
	response, err := c.ask(ctx, &typeserver.Request{Op: typeserver.Convert, From: c.From, To: c.To, Data: record})
	if err != nil {
		return nil, nil, err
	}
	switch {
	case !response.Differs:
	case c.From == typeserver.JSON:
		lost, err = changesOfJSON(record, response.Back)
	case c.Message != nil:
		lost, err = unknownFields(c.Message, record)
	default:
		lost = droppedFields(record, response.Back, jsonwalk.Root, 0)
	}
	for _, l := range response.Losses {
		lost = append(lost, lossOf(l))
	}
	return response.Data, lost, err
}

func lossOf(l typeserver.Loss) loss.Error {
	lost := map[typeserver.LossKind]loss.Error{
		typeserver.Changed:    {Kind: loss.Value, Reason: "the value comes back changed"},
		typeserver.Emptied:    {Kind: loss.Presence, Reason: "empty and null are not kept apart"},
		typeserver.Unknown:    {Kind: loss.Field, Reason: "the type lacks a field that the record has here"},
		typeserver.Unreadable: {Kind: loss.Value, Reason: "the type cannot read what it has written"},
		typeserver.Rounded:    {Kind: loss.Precision, Reason: "a number with more digits than float32 holds"},
	}[l.Kind]
	if lost.Path = jsonwalk.Root; l.Spelled != "" {
		if l.Spelled[0] != '[' {
			lost.Path += "."
		}
		lost.Path += loss.ClipKey(l.Spelled)
	}
	for _, step := range l.Path {
		switch step {
		case typeserver.Element:
			lost.Path += jsonwalk.Element
		case typeserver.AnyKey:
			lost.Path += jsonwalk.AnyKey
		default:
			lost.Path += jsonwalk.KeyStep(step)
		}
	}
	return lost
}

func changesOfJSON(before, after []byte) (lost []loss.Error, err error) {
	changes, err := jsondiff.Compare(before, after)
	for _, change := range changes {
		kind := loss.KindOf(change)
		if kind == loss.Value && isRespelled(change) {
			kind = loss.Spelling
		}
		lost = append(lost, loss.Error{Path: change.Path, Reason: reasonFor(kind, change), Kind: kind})
	}
	return lost, err
}

var decimal = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,4})?$`)

// isRespelled reports whether a decimal, a time or a UUID comes back as other text for itself.
func isRespelled(c jsondiff.Change) bool {
	before, after := []byte(strings.Trim(c.Before, `"`)), []byte(strings.Trim(c.After, `"`))
	if decimal.Match(before) && decimal.Match(after) {
		return jsonwalk.SameNumber(before, after)
	}
	return text.IsUUID(string(before)) && strings.EqualFold(c.Before, c.After) ||
		c.Before != c.After && bytes.Equal(jsondiff.Instants([]byte(c.Before)), jsondiff.Instants([]byte(c.After)))
}

// reasonFor quotes no value, except for null and the empty ones.
func reasonFor(kind loss.Kind, c jsondiff.Change) string {
	switch {
	case kind == loss.Spelling:
		return "the same value comes back in another spelling"
	case kind == loss.TimeZone:
		return "the time comes back in UTC, without its offset"
	case kind == loss.Precision:
		return "the value comes back rounded"
	case kind == loss.Field:
		return "the type does not keep this key"
	case kind != loss.Presence:
		return "the value comes back changed"
	case c.Before == "":
		return "a missing key comes back with a value"
	case c.After == "":
		return "an empty value comes back as missing"
	}
	return c.Before + " comes back as " + c.After
}
