package workload

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

// An Extra is a workload that does not count toward the score: input that defeats a
// decoder's predictions, or another way of calling a codec.
type Extra struct {
	Workload
	About   string
	Formats []string
	// Packed, if set, returns the messages as MessagePack, with the same keys in the same
	// order. Encoding them from the Go type would lose that layout.
	Packed func(seed uint64) [][]byte
	// DecodeOnly marks a workload whose encoding would be the same as another's.
	DecodeOnly bool
}

// Extras returns the unscored rows in the order in which they are reported.
func Extras() []Extra {
	keyed, all := []string{"json", "msgpack"}, []string{"json", "proto", "msgpack"}
	input := func(name, about string, formats []string, next func(source) object) Extra {
		return Extra{
			Workload: Workload{Name: name, New: newValue[model.Order], Messages: messages(many, next)},
			About:    about, Formats: formats, Packed: encodedMessages(many, next, encodeMsgpack), DecodeOnly: true,
		}
	}
	withMode := func(name, about string, formats []string, mode protocol.Mode) Extra {
		w := generated(name, many, source.order)
		w.Mode = mode
		return Extra{Workload: w, About: about, Formats: formats}
	}
	indented := input("order-indented", "indented by two spaces", []string{"json"}, source.orderObject)
	indented.Messages = encodedMessages(many, source.order, indent)
	untyped := input("order-any", "to and from any", keyed, source.orderObject)
	untyped.New, untyped.DecodeOnly = newValue[any], false

	return []Extra{
		indented,
		input("order-unknown", "half of the keys are not in the type", keyed, source.widerOrder),
		input("order-absent", "half of the fields are left out", all, source.sparseOrder),
		input("order-shuffled", "keys in random order, some unknown", []string{"msgpack"}, source.shuffledOrder),
		untyped,
		{Workload: generated("fields-map", many, source.fields), About: "a flat record as map[string]string", Formats: keyed},
		withMode("order-refill", "into the same value each time", keyed, protocol.Refill),
		withMode("order-trickle", "one stream, read 64 bytes at a time", all, protocol.Trickle),
		withMode("order-append", "into the same buffer each time", all, protocol.Reuse),
		withMode("order-parallel", "on all cores at once, by wall time", all, protocol.Parallel),
	}
}

func indent(v any) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, encode(v), "", "  ") // cannot fail: the input is valid JSON
	return out.Bytes()
}

// orderObject returns an order with the members of its Go type, in their order.
func (s source) orderObject() object {
	return s.reshapedOrder(func(o object) object { return o })
}

// widerOrder has an unknown member for each known one, at the same places in every
// message, as after a change of schema.
func (s source) widerOrder() object {
	return s.reshapedOrder(func(o object) (wider object) {
		for _, m := range o {
			value := m.value
			switch value.(type) {
			case object, []object:
				value = object{{"revision", s.digits(1, 4)}, {"by", s.pick(familyNames...)}}
			}
			wider = append(wider, m, member{"previous_" + m.key, value})
		}
		return wider
	})
}

// sparseOrder lacks each member at random, as with omitempty.
func (s source) sparseOrder() object {
	return s.reshapedOrder(func(o object) object {
		return slices.DeleteFunc(o, func(member) bool { return s.chance(50) })
	})
}

func (s source) fields() model.Fields {
	o := s.order()
	return model.Fields{
		"id": o.ID, "status": o.Status, "trace_id": s.hex(32), "product": o.Items[0].Name, "product_id": o.Items[0].ProductID,
		"province": o.Address.Province, "city": o.Address.City, "street": o.Address.Street, "zipcode": o.Address.Zipcode,
	}
}
