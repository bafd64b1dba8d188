package compat

import (
	"path"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// This file compares the methods of services. No server is run: a call is its path, and the
// number of messages that go each way. The client writes it, and the server reads it.

// pairRPCs pairs methods by their path, then by the short names of the service and the
// method, and then by the method's name if its service is gone.
func (c *comparison) pairRPCs() (pairs []pair[*model.RPC]) {
	before, after := c.schemas.old.RPCs, c.schemas.new.RPCs
	services := map[string]bool{}
	for _, m := range after {
		services[path.Dir(m.Path)] = true
	}
	matches := map[*model.RPC]*model.RPC{}
	for round, key := range []func(string) string{path.Clean, lastPart, path.Base} {
		free := map[string][]*model.RPC{}
		for _, m := range after {
			if matches[m] == nil {
				free[key(m.Path)] = append(free[key(m.Path)], m)
			}
		}
		for _, m := range before {
			if found := free[key(m.Path)]; matches[m] == nil && len(found) > 0 && (round == 0 || !services[path.Dir(m.Path)]) {
				matches[m], matches[found[0]], free[key(m.Path)] = found[0], m, found[1:]
			}
		}
	}
	for _, m := range before {
		pairs = append(pairs, pair[*model.RPC]{m, matches[m]})
	}
	for _, m := range after {
		if matches[m] == nil {
			pairs = append(pairs, pair[*model.RPC]{nil, m})
		}
	}
	return pairs
}

// compareRPCs also queues the requests and the responses.
func (c *comparison) compareRPCs() {
	for _, methods := range c.pairRPCs() {
		switch {
		case methods.new == nil:
			c.onlyOneHas(methods.old, "removed", OldToNew, Break)
		case methods.old == nil:
			c.onlyOneHas(methods.new, "added", NewToOld, Warning)
		default:
			c.report.RPCs++
			c.compareRPC(methods)
			c.addPair(pair[*model.Message]{methods.old.Request, methods.new.Request})
			c.addPair(pair[*model.Message]{methods.old.Response, methods.new.Response})
		}
	}
}

func (c *comparison) onlyOneHas(m *model.RPC, kind string, called Direction, v Verdict) {
	change := Change{Name: m.Path[1:], Source: m.Source}
	change.add(kind, "RPC %s", kind)
	if v == Warning {
		change.Advice = "Update the servers before their clients."
	}
	c.addChange(change, func(_ model.Format, d Direction) outcome {
		if d != called {
			return outcome{}
		}
		return unimplemented(m, v)
	})
}

func unimplemented(m *model.RPC, v Verdict) outcome {
	return outcome{v, []Evidence{{Note: "the server answers a call of " + m.Path + " with Unimplemented"}}}
}

func (c *comparison) compareRPC(methods pair[*model.RPC]) {
	a, b := methods.old, methods.new
	change := Change{Name: b.Path[1:], Source: b.Source}
	if a.Path != b.Path {
		change.add("name", "RPC moved from %s", a.Path[1:])
	}
	if a.Streams != b.Streams {
		change.add("streaming", "RPC %s → %s", a.Streams, b.Streams)
	}
	if a.Options != b.Options {
		change.add("options", "RPC options changed")
	}
	if change.Kinds == nil {
		return
	}
	c.addChange(change, func(_ model.Format, d Direction) outcome {
		switch writer, reader := methods.writerAndReader(d); {
		case a.Path != b.Path:
			return unimplemented(writer, Break)
		case writer.Streams.Requests && !reader.Streams.Requests:
			return outcome{Break, []Evidence{{Note: "the client may send any number of requests, and the server takes exactly one"}}}
		case writer.Streams.Responses && !reader.Streams.Responses:
			return outcome{Break, []Evidence{{Note: "the server may send any number of responses, and the client takes exactly one"}}}
		case a.Options != b.Options:
			return outcome{Unknown, []Evidence{{Note: "what options do, such as an HTTP route or idempotency_level, is not tried"}}}
		}
		return outcome{Warning, []Evidence{{Note: "gRPC reads one message as a stream, but Connect's own protocol does not"}}}
	})
}
