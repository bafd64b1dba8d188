//go:build go1.27 && goexperiment.jsonv2

package json

import (
	stdv2 "encoding/json/v2"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// decoderV2 is what a decoder needs for the rules of encoding/json/v2.
//
// Those stop at the first error and leave in the target what came before it. A decoder gets
// there in one of two ways. A value that starts as zero and runs no user's code is decoded
// tentatively: on any failure it is cleared, and the reference implementation decodes it
// again. For any other value the input is validated first, and the decoder then takes each step
// in the reference's order, and hands over the one value that fails.
type decoderV2 struct {
	rules     *jsonrules.Rules // nil under the rules of encoding/json
	tentative bool             // fail, and record no error
	merges    bool             // a value may not be zero when it is decoded
	checker   jsonwire.Checker
	follower  follower
}

func (d *decoderV2) inV2() bool { return d.rules != nil }

func (g *engineV2) Unmarshal(a *mem.Arena, data []byte, v any, rules *jsonrules.Rules) error {
	config := &g.codec.config
	if config.MaxSize > 0 && len(data) > config.MaxSize {
		return sizeError(config.MaxSize)
	}
	_, err := g.unmarshal(a, config, data, v, rules)
	return err
}

// unmarshal also reports whether a user's code may have seen data.
func (g *engineV2) unmarshal(a *mem.Arena, config *Config, data []byte, v any, rules *jsonrules.Rules) (exposed bool, err error) {
	root, target := rootV2(v, rules), mem.Target(v)
	if a != nil {
		admit(a, root, target)
	}
	if !root.takes(target, rules) {
		return true, g.unmarshalByReference(data, v, rules)
	}
	d := g.newDecoder(config, mem.String(data), rules)
	done := d.runV2(a, root, target)
	exposed, err = d.exposed, d.err
	if d.freeV2(len(data)); !done {
		return true, g.unmarshalByReference(data, v, rules)
	}
	return exposed, err
}

// takes reports whether the plans are of any use for a call.
func (root *decodeRoot) takes(target mem.Pointer, rules *jsonrules.Rules) bool {
	return root.plan != nil && !target.IsNil() && !root.needsReference && rules.Flags&^(decodeFlags|harmlessFlags) == 0
}

func (g *engineV2) newDecoder(config *Config, src string, rules *jsonrules.Rules) *decoder {
	d := g.codec.newDecoder(config, src)
	d.rules, d.merges = rules, rules.Has(jsonrules.AllowDuplicateNames)
	d.checker.AllowDuplicates, d.checker.AllowInvalidUTF8 = d.merges, rules.Has(jsonrules.AllowInvalidUTF8)
	d.text.Strict = !d.checker.AllowInvalidUTF8
	return d
}

func (d *decoder) freeV2(consumed int) {
	d.rules, d.text.Strict = nil, false
	d.checker.Trim(consumed)
	d.free(consumed)
}

// runV2 decodes all of d.src. It reports false if the call is for the reference
// implementation, and has then left the target as it was.
func (d *decoder) runV2(a *mem.Arena, root *decodeRoot, target mem.Pointer) (done bool) {
	plan, fresh := root.plan.elem, root.footprint.IsClear(target)
	d.tentative, d.merges = fresh && plan.plain, d.merges || !fresh
	if !d.tentative && (!d.check() || d.text.Strict && !jsonwire.ValidText(d.src)) {
		return false
	}
	d.began = true
	d.alloc.Begin(a, d.config.Ownership, &root.density, len(d.src), d.config.MaxMemory)
	var end int
	tentative := d.tentative
	if d.config.MaxMemory == 0 {
		end = plan.decode(d, plan, target, 0, d.config.MaxDepth)
	} else {
		end = d.runBounded(plan, target)
	}
	switch {
	case d.stopped, end >= 0 && jsonwire.SkipSpace(d.src, end) == len(d.src):
	case tentative:
		root.footprint.Clear(target)
		return false
	default:
		d.err = errOverwritten
	}
	return true
}

// unmarshalByReference gives a whole call to the reference implementation, within the limits.
func (g *engineV2) unmarshalByReference(data []byte, v any, rules *jsonrules.Rules) error {
	noteReferenceCall()
	if err := g.codec.depthLimit(data); err != nil {
		return err
	}
	if limit := g.codec.config.MaxMemory; limit > 0 {
		// The reference would decode all that comes before a syntax error, at any cost.
		if end, _ := simd.SkipValue(mem.String(data), 0, fault.MaxDepth); end < 0 {
			return syntaxErrorV2(data, rules)
		}
		if err := checkEstimate(v, mem.String(data), limit); err != nil {
			return err
		}
	}
	return stdv2.Unmarshal(data, v, rules.Options)
}

// attempt runs decode tentatively, for a plain value that is zero.
func (d *decoder) attempt(decode decodeFunc, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if d.tentative {
		return decode(d, plan, p, i, depthLeft)
	}
	d.tentative = true
	end := decode(d, plan, p, i, depthLeft)
	if d.tentative = false; end >= 0 || d.stopped {
		return end
	}
	plan.typ.Clear(p)
	return decodeByReference(d, plan, p, i, depthLeft)
}
