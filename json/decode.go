package json

import (
	"sync"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Unmarshal is like the function [Unmarshal], with the codec's Config. For a generated
// Protobuf message it refuses a key whose value would be lost, as the package's documentation
// describes.
func (c *Codec) Unmarshal(data []byte, v any) error {
	if keys := c.messageCheckOf(v).reading; keys != nil {
		if err := keys.check(data, &c.config); err != nil {
			return err
		}
	}
	return c.UnmarshalIn(nil, data, v)
}

// UnmarshalIn is like the function [UnmarshalIn], with the codec's Config.
func (c *Codec) UnmarshalIn(a *arena.Arena, data []byte, v any) error {
	if c.config.MaxSize > 0 && len(data) > c.config.MaxSize {
		return sizeError(c.config.MaxSize)
	}
	if c.config.Shadow.sampled() {
		return c.shadowUnmarshal((*mem.Arena)(a), &c.config, data, v)
	}
	_, err := c.unmarshal((*mem.Arena)(a), &c.config, data, v)
	return err
}

// unmarshal also reports whether a user's method has seen data.
func (c *Codec) unmarshal(a *mem.Arena, config *Config, data []byte, v any) (exposed bool, err error) {
	d := c.newDecoder(config, mem.String(data))
	end := d.run(a, v, len(data))
	exposed, err = d.exposed, d.err
	d.free(len(data))
	if end == malformed {
		return exposed, c.syntaxError(data, v)
	}
	return exposed, err
}

// A decoder is the state of one call.
//
// It reads the input once, checking as it fills the target. Yet encoding/json
// leaves a target untouched by malformed input. So the one pass is only for a
// target that starts as zero, and can be made zero again; before anything
// happens that cannot be taken back, [decoder.check] reads all of the input.
type decoder struct {
	src    string
	config Config
	plans  *decodePlans
	alloc  mem.Allocator
	text   jsonwire.Unquoter
	stores *simd.Stores // made when the kernel first runs

	open     bool // more may follow the value in src
	validTo  int  // the end of the value in src, once that is known to be valid
	exposed  bool // a user's method has seen src
	inQuotes bool // within the string option: fail, and record no error

	err          error
	stopped      bool          // err ended the call; decoding goes on after most errors
	errSetAside  bool          // an earlier error is set aside, and will replace err
	indirections []indirection // the pointers in interfaces that lead to the current value
	root         *decodeRoot
	began        bool

	decoderV2
}

var decoderPool = sync.Pool{New: func() any {
	d := new(decoder)
	d.alloc.OwnLists()
	return d
}}

// newDecoder returns a decoder for free to take back. One that a panic leaves
// behind is simply not used again.
func (c *Codec) newDecoder(config *Config, src string) *decoder {
	d := decoderPool.Get().(*decoder)
	// The rest of a Config has pointers, which are slower to store and not needed here.
	d.src, d.config.Ownership, d.config.MaxDepth = src, config.Ownership, config.MaxDepth
	d.config.MaxMemory = config.MaxMemory
	d.config.UseNumber, d.config.DisallowUnknownFields = config.UseNumber, config.DisallowUnknownFields
	mem.StoreIfChanged(&d.plans, &c.decoders)
	return d
}

func (d *decoder) free(consumed int) {
	if d.alloc.Exceeded() { // the call was cut short, with lists still borrowed
		return
	}
	if d.began {
		d.alloc.End(consumed)
		d.alloc.Reset()
		d.text.Trim(consumed)
	}
	if v2 && d.exposed {
		d.stopFollowing()
	}
	if d.src, d.began = "", false; d.err != nil {
		d.err = nil
	}
	d.open, d.validTo, d.exposed, d.stopped = false, 0, false, false
	decoderPool.Put(d)
}

// A decodeFunc decodes the value at d.src[i] into the memory at p, which may nest
// depthLeft more levels. It returns the index after the value, or failed. Each handles its
// own kind of value and leaves all else, white space and null included, to
// [decoder.unexpected].
type decodeFunc func(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int

const (
	failed    = -1 // the input is malformed, unless the decoder has stopped
	malformed = -2 // from run alone
)

// run decodes d.src into v and returns the index after the value. If it returns malformed
// instead, v is unchanged.
func (d *decoder) run(a *mem.Arena, v any, likelySize int) int {
	target := mem.Target(v)
	root := d.plans.Load(mem.Unpack(v).Type) // this inlines, and root does not
	if root == nil {
		root = d.plans.root(v)
	}
	if a != nil {
		admit(a, root, target)
	}
	if root.plan == nil || target.IsNil() || root.needsReference {
		return d.runReference(root, v)
	}
	plan := root.plan.elem
	if (plan.exposed || !root.footprint.IsClear(target)) && !d.check() {
		return malformed
	}
	mem.StoreIfChanged(&d.root, root)
	d.began = true
	d.alloc.Begin(a, d.config.Ownership, &root.density, likelySize, d.config.MaxMemory)
	var end int
	if d.config.MaxMemory == 0 {
		end = plan.decode(d, plan, target, 0, d.config.MaxDepth)
	} else {
		end = d.runBounded(plan, target)
	}
	switch {
	case d.stopped:
		return d.validTo
	case end >= 0 && (d.open || jsonwire.SkipSpace(d.src, end) == len(d.src)):
		return end
	}
	root.footprint.Clear(target)
	return malformed
}

var references = mem.ReferenceFinder{Hidden: isHidden}

// admit prepares a target, which may be invalid, for a call in an arena.
func admit(a *mem.Arena, root *decodeRoot, target mem.Pointer) {
	if root.plan != nil && !target.IsNil() {
		references.Admit(a, root.plan.elem.typ, target)
	}
}

// runReference is run for a target that goes to encoding/json.
func (d *decoder) runReference(root *decodeRoot, v any) int {
	// Without options, encoding/json checks all that there is to check.
	if c := &d.config; !d.open && root.refusal == nil && c.MaxDepth == fault.MaxDepth && c.MaxMemory == 0 && !c.UseNumber && !c.DisallowUnknownFields {
		d.exposed, d.err = true, referenceUnmarshal(mem.Bytes(d.src), v, c)
		return len(d.src)
	}
	if !d.check() {
		return malformed
	}
	if d.err = root.refusal; d.err == nil {
		d.err = checkEstimate(v, d.src[:d.validTo], d.config.MaxMemory)
	}
	if d.err == nil {
		d.exposed = true
		d.err = referenceUnmarshal(mem.Bytes(d.src[:d.validTo]), v, &d.config)
	}
	return d.validTo
}

// check reports whether the input is valid.
func (d *decoder) check() bool {
	if d.validTo == 0 {
		end, _ := simd.SkipValue(d.src, 0, d.config.MaxDepth)
		if end < 0 || !d.open && jsonwire.SkipSpace(d.src, end) < len(d.src) {
			return false
		}
		d.validTo = end
	}
	return true
}

// unexpected handles all that is not a plan's own kind of value.
func (d *decoder) unexpected(plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	switch c := jsonwire.Peek(d.src, i); {
	case simd.IsSpace(c):
		return plan.decode(d, plan, p, simd.SkipSpace(d.src, i), depthLeft)
	case !jsonwire.HasWord(d.src, i, "null"):
		return d.typeError(plan, p, i, depthLeft)
	case plan.nullable:
		plan.typ.Clear(p)
	}
	return i + len("null")
}

// skip returns the index after the value at i, or failed.
func (d *decoder) skip(i, depthLeft int) int {
	end, _ := simd.SkipValue(d.src, i, depthLeft)
	return end
}
