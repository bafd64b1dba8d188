//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"bytes"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// maxWhole is the most input that UnmarshalRead holds in order to decode it as Unmarshal does.
const maxWhole = 1 << 20

func (g *engineV2) UnmarshalAll(r io.Reader, v any, rules *jsonrules.Rules) error {
	config := g.codec.config
	config.Ownership = stream.Ownership(config.Ownership)
	return stream.ReadAll(r, config.MaxSize, sizeError, func(message string) (exposed bool, err error) {
		if err := g.CheckReading(mem.Bytes(message), v); err != nil {
			return false, err
		}
		return g.unmarshal(nil, &config, mem.Bytes(message), v, rules)
	})
}

func (g *engineV2) UnmarshalRead(r io.Reader, v any, rules *jsonrules.Rules) error {
	if buffer, ok := r.(*bytes.Buffer); ok {
		return g.Unmarshal(nil, buffer.Next(buffer.Len()), v, rules)
	}
	root, target := rootV2(v, rules), mem.Target(v)
	if !root.takes(target, rules) {
		noteReferenceCall()
		return stdv2.UnmarshalRead(r, v, rules.Options)
	}
	in := stream.Window{Reader: r}
	for len(in.Unread) <= maxWhole && in.Fill() { //nolint:revive // the condition does the work
	}
	if in.Err != io.EOF || len(in.Unread) > maxWhole { //nolint:errorlint // a Reader returns it unwrapped
		return g.unmarshalLarge(&feed{in: in}, root, v, rules)
	}
	exposed, err := g.unmarshal(nil, &g.codec.config, mem.Bytes(in.Unread), v, rules)
	if !exposed {
		in.Consume(len(in.Unread))
		in.Release()
	}
	return err
}

// unmarshalLarge is UnmarshalRead for input that is large, or whose reader has failed.
func (g *engineV2) unmarshalLarge(f *feed, root *decodeRoot, v any, rules *jsonrules.Rules) error {
	// For blank input, UnmarshalDecode has another error than UnmarshalRead.
	if root.plan.elem.callsOut || !root.footprint.IsClear(mem.Target(v)) || rules.Has(jsonrules.AllowDuplicateNames) || f.blank() {
		noteReferenceCall()
		f.greedy = true
		return stdv2.UnmarshalRead(f, v, rules.Options)
	}
	f.decoder = jsontext.NewDecoder(f, rules.Options)
	w := walker{engine: g, rules: rules, root: root, in: f.decoder, feed: f}
	if err := w.enter(root.plan.elem, mem.Target(v), jsonwire.Peek(w.next()), 0); err != nil {
		return err
	}
	return f.end()
}
