//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"bytes"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The options that encoding implements, or that do not concern it. A call with any other goes
// to the standard library.
const (
	planFlags = jsonrules.V2 | jsonrules.AllowDuplicateNames | jsonrules.AllowInvalidUTF8 |
		jsonrules.EscapeForHTML | jsonrules.EscapeForJS | jsonrules.PreserveRawStrings |
		jsonrules.StringifyNumbers | jsonrules.Deterministic | jsonrules.OmitZeroStructFields |
		jsonrules.FormatNilSliceAsNull | jsonrules.FormatNilMapAsNull | jsonrules.MatchCaseInsensitiveNames |
		jsonrules.FormatByteArrayAsArray | jsonrules.FormatDurationAsNano | jsonrules.OmitEmptyWithLegacySemantics

	spaceFlags = jsonrules.Multiline | jsonrules.SpaceAfterColon | jsonrules.SpaceAfterComma

	writeFlags = planFlags | spaceFlags | jsonrules.RejectUnknownMembers | jsonrules.UnknownUnmarshalers |
		jsonrules.MatchCaseSensitiveDelimiter | jsonrules.MergeWithLegacySemantics | jsonrules.UnmarshalArrayFromAnyLength |
		jsonrules.ParseBytesWithLooseRFC4648 | jsonrules.ParseTimeWithLooseRFC3339
)

// encoderV2 is what an encoder needs only with encoding/json/v2.
type encoderV2 struct {
	options   stdv2.Options // of the call, or nil if it has none
	failedEnd int           // where the text ends after an error
	guest     *guest        // the one that wrote the last value in place, if any

	checker  jsonwire.Checker // for raw values
	unquoter jsonwire.Unquoter
}

// No limit concerns encoding, so all engines share these.
var (
	defaultWriting = newWriting(jsonrules.Dialect{Flags: jsonrules.V2})
	writings       jsonrules.Table[jsonrules.Dialect, writing]
)

// writingOf returns the plans for the options, or nil if the call is for the standard library.
func writingOf(rules *jsonrules.Rules) *writing {
	switch dialect := (jsonrules.Dialect{Flags: rules.Flags & planFlags, Funcs: rules.Marshaled}); {
	case rules.Flags&^writeFlags != 0:
		return nil
	case dialect == defaultWriting.Dialect:
		return defaultWriting
	default:
		return writings.Get(dialect, newWriting)
	}
}

// rootOf returns the plan for the argument of a call, or nil if the call is for the standard
// library. The writing may be nil.
func (w *writing) rootOf(v any) *encodeRoot {
	if w == nil {
		return nil
	}
	root := w.Load(mem.Unpack(v).Type)
	if root == nil {
		if v == nil || !canEncodeInPlace() {
			return nil
		}
		root = w.Root(v, w.compileRoot)
	}
	if root.plan.inPlace {
		return nil
	}
	return root
}

// begin returns an encoder for a call, which endV2 ends.
func (w *writing) begin(rules *jsonrules.Rules) *encoder {
	e := encoderPool.Get()
	mem.StoreIfChanged(&e.plans, &w.encodePlans)
	mem.StoreIfChanged(&e.style, w.style)
	e.committed, e.outlined = false, false
	e.Out.Reserve(0, mem.Slack)
	if rules != jsonrules.Default {
		if e.options = rules.Options; rules.Has(spaceFlags) {
			e.spaced, e.layout = true, layoutOf(rules)
		}
	}
	return e
}

func layoutOf(rules *jsonrules.Rules) jsonwire.Layout {
	l := jsonwire.Layout{
		Multiline: rules.Has(jsonrules.Multiline), Prefix: rules.Prefix, Indent: rules.Indent,
		AfterColon: rules.Has(jsonrules.SpaceAfterColon), AfterComma: rules.Has(jsonrules.SpaceAfterComma),
	}
	if l.Multiline && !rules.Given.Has(jsonrules.SpaceAfterColon) {
		l.AfterColon = true
	}
	if !rules.HasIndent {
		l.Indent = "\t"
	}
	return l
}

func (e *encoder) whole(root *encodeRoot, v any, level int) int {
	return root.plan.encode(e, root.plan, root.plan.typ.Within(e.Hold(v)), 0, level)
}

// rest returns the output that has not been sent, if the text ends at n.
func (e *encoder) rest(n int) []byte {
	if !e.spaced {
		return e.Out.B[:n]
	}
	start := 0
	if e.outlined {
		start = e.outline.End
	}
	e.final = e.layout.Append(e.final, mem.String(e.Out.B[start:n]))
	return e.final
}

// endV2 ends a call that has succeeded with n bytes in Out.
func (e *encoder) endV2(n int) {
	if e.options != nil || e.streams {
		e.options, e.spaced, e.streams, e.writer, e.kept, e.sent = nil, false, false, nil, 0, 0
		if e.final = e.final[:0]; cap(e.final) > mem.MaxBuffer {
			e.final = nil
		}
	}
	e.dismissGuest()
	e.Release(n)
}

func (*engineV2) Marshal(v any, rules *jsonrules.Rules) ([]byte, error) {
	w := writingOf(rules)
	root := w.rootOf(v)
	if root == nil {
		noteReferenceCall()
		return stdv2.Marshal(v, rules.Options)
	}
	e := w.begin(rules)
	n := e.whole(root, v, 0)
	var out []byte
	switch {
	case n < 0: // the standard Marshal returns what it has written so far
		n = len(bytes.TrimRight(e.Out.B[:e.failedEnd], ",:"))
		return append([]byte{}, e.rest(n)...), e.ErrPath.Err()
	case e.spaced:
		out = mem.Clone(e.rest(n))
	default:
		out = e.Out.Detach(e.Out.B[:n])
	}
	e.endV2(n)
	return out, nil
}

func (*engineV2) Append(dst []byte, v any, rules *jsonrules.Rules) ([]byte, error) {
	w := writingOf(rules)
	root := w.rootOf(v)
	if root == nil {
		noteReferenceCall()
		text, err := stdv2.Marshal(v, rules.Options)
		if err != nil {
			return dst, err
		}
		return append(dst, text...), nil
	}
	if !rules.Has(spaceFlags) {
		if out := root.appendDirect(dst, v, w.style); out != nil {
			return out, nil
		}
	}
	e := w.begin(rules)
	n := e.whole(root, v, 0)
	if n < 0 {
		return dst, e.ErrPath.Err()
	}
	e.Review(&root.hint, n)
	dst = marshal.Extend(dst, e.rest(n))
	e.endV2(n)
	return dst, nil
}

func (*engineV2) MarshalWrite(out io.Writer, v any, rules *jsonrules.Rules) error {
	w := writingOf(rules)
	root := w.rootOf(v)
	if root == nil || out == nil {
		noteReferenceCall()
		return stdv2.MarshalWrite(out, v, rules.Options)
	}
	e := w.begin(rules)
	e.streams, e.writer = true, out
	n := e.whole(root, v, 0)
	if n < 0 {
		return e.ErrPath.Err()
	}
	if _, err := out.Write(e.rest(n)); err != nil {
		return writeError(err)
	}
	e.endV2(n)
	return nil
}

// MarshalEncode tries a value that runs no user's method in a buffer of its own. So if that
// fails, the standard library can start over, and leaves the Encoder as it would have.
func (*engineV2) MarshalEncode(out *jsontext.Encoder, v any, options []stdv2.Options) error {
	if e, n := tryFor(out, v, options); n > len("[]") {
		text := e.Out.B[:n]
		opening, closing := jsontext.BeginArray, jsontext.EndArray
		if text[0] == '{' {
			opening, closing = jsontext.BeginObject, jsontext.EndObject
		}
		err := out.WriteToken(opening)
		if err == nil {
			unflushed := privateFields().of(out).unflushed
			*unflushed = append(*unflushed, text[1:n-1]...)
			err = out.WriteToken(closing)
		}
		e.endV2(n)
		return err
	} else if n > 0 {
		e.endV2(n)
	}
	noteReferenceCall()
	return stdv2.MarshalEncode(out, v, options...)
}

// tryFor writes an object or an array that is to be the next value of out, or fails.
func tryFor(out *jsontext.Encoder, v any, options []stdv2.Options) (e *encoder, n int) {
	t, depth := reflect.TypeOf(v), out.StackDepth()
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kind, tokens := out.StackIndex(depth)
	if t == nil || t.Kind() <= reflect.Float64 || t.Kind() == reflect.String || kind == '{' && tokens%2 == 0 || mayCycle(depth) {
		return nil, failed
	}
	rules := jsonrules.Default
	if own := out.Options(); len(options) > 0 || !reflect.ValueOf(own).Elem().IsZero() {
		if rules = jsonrules.Read(append([]stdv2.Options{own}, options...)); rules.Has(spaceFlags) || len(options) > 0 && rules.Given.Has(spaceFlags) {
			return nil, failed
		}
	}
	w := writingOf(rules)
	root := w.rootOf(v)
	if root == nil || root.traits&callsMethods != 0 {
		return nil, failed
	}
	e = w.begin(rules)
	e.streams = true
	if n = e.whole(root, v, depth); n > 0 && e.Out.B[0] != '{' && e.Out.B[0] != '[' {
		e.endV2(n)
		return nil, failed
	}
	return e, n
}
