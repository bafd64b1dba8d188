package msgpack

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// guardHiddenState makes a plan refuse the values in which state that it does not write is not zero.
func (plan *encodePlan) guardHiddenState(u typeinfo.HiddenState) {
	if u != nil {
		*plan = encodePlan{encode: encodeUnlessStateIsLost, typ: plan.typ, pack: simd.PackNever, exposed: plan.exposed, hiddenState: u, elem: new(*plan)}
	}
}

// hiddenState returns the hidden state of the struct t: what its layout leaves out.
func (c *Codec) hiddenState(t reflect.Type, l layout) typeinfo.HiddenState {
	u := typeinfo.HiddenStateOf(t, c.use(l))
	if sf, ok := t.FieldByName("extensionFields"); ok && typeinfo.IsMessage(t) {
		u = u.With(t, sf)
	}
	return u
}

// use returns what a layout does with each field.
func (c *Codec) use(l layout) func(reflect.StructField) typeinfo.Use {
	return func(sf reflect.StructField) typeinfo.Use {
		written := func(f field) bool { return !f.placeholder && f.Go.Name == sf.Name && f.Go.Type == sf.Type }
		switch {
		case slices.ContainsFunc(l.fields, written):
			return typeinfo.Written
		case sf.Tag.Get("msgpack") == "-" || c.hides(sf) && sf.Tag.Get("json") != "-" || isBookkeeping(sf):
			return typeinfo.Excluded
		case sf.Anonymous && !c.hides(sf) && typeinfo.Indirect(sf.Type).Kind() == reflect.Struct:
			return typeinfo.Inlined
		case sf.IsExported() && !c.hides(sf):
			return typeinfo.Excluded // another field shadows it
		}
		return typeinfo.Skipped
	}
}

// encodeUnlessStateIsLost writes a struct that may have state which only its methods can see.
func encodeUnlessStateIsLost(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	if name := plan.hiddenState.NonZeroField(p); name != "" {
		return e.refuse(plan, fmt.Sprintf("%s holds state that only the type's methods can see, and would be lost: "+
			`give the type MarshalMsgpack or a conversion, or tag that field msgpack:"-"`, name))
	}
	return plan.elem.encode(e, plan.elem, p, n, depthLeft)
}
