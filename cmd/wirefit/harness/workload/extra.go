package workload

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

// An Extra is a row that enters no score: input that defeats a decoder's
// predictions, or another way of calling a codec.
type Extra struct {
	Workload
	About   string
	Formats []string
	// Packed, if set, returns the messages as MessagePack, member for member. A codec
	// that wrote them from the Go type would put them in order.
	Packed func(seed uint64) [][]byte
	// DecodeOnly marks a row whose encoding would only repeat another's.
	DecodeOnly bool
}

// Extras returns the unscored rows in the order in which they are reported.
func Extras() []Extra {
	keyed, all := []string{"json", "msgpack"}, []string{"json", "proto", "msgpack"}
	input := func(name, about string, formats []string, next func(source) object) Extra {
		return Extra{
			Workload: Workload{Name: name, New: fresh[model.Order], Messages: messages(many, next)},
			About:    about, Formats: formats, Packed: written(many, next, pack), DecodeOnly: true,
		}
	}
	called := func(name, about string, formats []string, mode protocol.Mode) Extra {
		w := generated(name, many, source.order)
		w.Mode = mode
		return Extra{Workload: w, About: about, Formats: formats}
	}
	indented := input("order-indented", "indented by two spaces", []string{"json"}, source.orderObject)
	indented.Messages = written(many, source.order, indent)
	open := input("order-any", "to and from any", keyed, source.orderObject)
	open.New, open.DecodeOnly = fresh[any], false

	return []Extra{
		indented,
		input("order-unknown", "half of the keys are not in the type", keyed, source.widerOrder),
		input("order-absent", "half of the fields are left out", all, source.sparseOrder),
		input("order-shuffled", "keys in random order, some unknown", []string{"msgpack"}, source.shuffledOrder),
		open,
		{Workload: generated("fields-map", many, source.fields), About: "a flat record as map[string]string", Formats: keyed},
		called("order-refill", "into the same value each time", keyed, protocol.Refill),
		called("order-trickle", "one stream, read 64 bytes at a time", all, protocol.Trickle),
		called("order-append", "into the same buffer each time", all, protocol.Reuse),
		called("order-parallel", "on all cores at once, by wall time", all, protocol.Parallel),
	}
}

func indent(v any) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, encode(v), "", "  ") // which is JSON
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
