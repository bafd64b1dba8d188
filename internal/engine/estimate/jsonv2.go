package estimate

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
)

// namesV2 are the members of a struct by the rules of encoding/json/v2, where fields may differ
// only in case, a name may match without its dashes, and a field may embed a struct or a map.
type namesV2 struct {
	exact, loose map[string]Slot
	fallback     *Shape
}

var (
	typesV2    = jsonrules.Types{Value: reflect.TypeFor[json.RawMessage](), HasMethods: func(reflect.Type) bool { return false }}
	delimiters = strings.NewReplacer("-", "", "_", "")
)

func (all shapes) namesV2(t reflect.Type) namesV2 {
	names := namesV2{exact: map[string]Slot{}, loose: map[string]Slot{}}
	s, _ := typesV2.StructOf(t)
	for _, f := range s.Fields {
		slot := all.field(f.Field)
		names.exact[f.Name], names.loose[delimiters.Replace(Fold(f.Name))] = slot, slot
	}
	if s.Fallback != nil {
		names.fallback = all.field(*s.Fallback).Shape
	}
	return names
}

// inexact returns the place for a key that is no field's exact name, given the one that it has
// by other rules. Where the options of the call decide, it takes the one that holds more.
func (n *namesV2) inexact(key string, slot Slot) Slot {
	if slot == (Slot{}) && len(n.loose) > 0 {
		slot = n.loose[delimiters.Replace(Fold(key))]
	}
	if n.fallback != nil && n.fallback.IsMap && elementSize(n.fallback.Elem) >= elementSize(slot) {
		return n.fallback.Elem
	}
	return slot
}

func elementSize(slot Slot) uint64 {
	if slot.Shape == nil {
		return 0
	}
	return slot.Shape.Elem.Size
}
