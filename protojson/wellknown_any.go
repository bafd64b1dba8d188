package protojson

import (
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// An Any is the object of the message that it holds, with one more key for the type. A
// message that is no object in JSON goes under the key "value". The bytes within the Any are
// read and written by protobuf-go.

const typeKey, valueKey = "@type", "value"

func (e *encoder) any(m *message, p mem.Pointer, n int) int {
	url, data := *part[string](m, p, 0), *part[[]byte](m, p, 1)
	if url == "" {
		if len(data) > 0 {
			return failed
		}
		return e.write(n, "{}")
	}
	held := e.types.newMessage(url)
	if held == nil {
		return failed
	}
	plan := planOf(held)
	if plan.form == foreignForm || plan.form == emptyForm { // the versions of protobuf-go differ on an Empty
		return e.byReference(m.at(p), n)
	}
	if (proto.UnmarshalOptions{AllowPartial: true, Resolver: e.types.forReference()}).Unmarshal(data, held) != nil {
		return failed
	}
	if n = jsonwire.PutString(&e.Out, e.write(n, `{"`+typeKey+`":`), url, escapes); n < 0 {
		return failed
	}
	isObject := plan.form == objectForm
	if !isObject {
		n = e.write(n, `,"`+valueKey+`":`)
	}
	e.Out.Reserve(n, mem.Slack)
	switch end := e.message(plan, mem.Target(held), n); {
	case end < 0:
		return failed
	case !isObject:
		return e.write(end, "}")
	case end == n+len("{}"):
		return e.put(n, '}')
	default:
		e.put(n, ',') // over the opening brace
		return end
	}
}

func (d *decoder) any(m *message, p mem.Pointer, i, depthLeft int) int {
	url, count, end := d.findType(i, depthLeft)
	switch {
	case end < 0 || count == 0:
		return end
	case url == "":
		return d.unknown(i, depthLeft)
	}
	held := d.types.newMessage(url)
	if held == nil {
		return failed
	}
	switch plan := planOf(held); {
	case plan.form == foreignForm:
		return d.byReference(m.at(p), i, depthLeft+1)
	case plan.form != objectForm:
		end = d.underValueKey(plan, mem.Target(held), i, depthLeft)
	case depthLeft > 0:
		end = d.fields(plan, mem.Target(held), i, depthLeft-1, &objectState{seen: alwaysSeen, inAny: true})
	default:
		return failed
	}
	if end < 0 {
		return failed
	}
	data, err := proto.MarshalOptions{AllowPartial: true, Deterministic: true}.Marshal(held)
	if err != nil {
		return failed
	}
	d.alloc.Charge(uint64(len(url) + len(data)))
	if *part[string](m, p, 0) = url; len(data) > 0 {
		*part[[]byte](m, p, 1) = data
	}
	return end
}

// findType looks through the object of an Any, whose type may come last, and counts its members.
func (d *decoder) findType(i, depthLeft int) (url string, count, end int) {
	end = d.members(i, func(name string, at int) int {
		if count++; name != typeKey {
			return d.skip(at, depthLeft)
		}
		text, after := d.string(at)
		if url != "" || text == "" {
			return failed
		}
		url = strings.Clone(text) // a Resolver may keep it
		return after
	})
	return url, count, end
}

// underValueKey reads a well-known type in an Any, where it is not a level of its own.
func (d *decoder) underValueKey(m *message, p mem.Pointer, i, depthLeft int) int {
	found := false
	i = d.members(i, func(name string, at int) int {
		switch {
		case name == typeKey:
			return d.skip(at, 0)
		case name != valueKey:
			return d.unknown(at, depthLeft)
		case found:
			return failed
		}
		found = true
		return d.message(m, p, at, depthLeft+1)
	})
	if !found && m.form != emptyForm {
		return failed
	}
	return i
}
