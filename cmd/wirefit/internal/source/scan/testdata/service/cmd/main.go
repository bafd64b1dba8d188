package main

import (
	"encoding/json"
	"os"

	"example.com/service/model"
	"example.com/service/wire"
)

func pick(admin bool) any {
	if admin {
		return &model.User{}
	}
	return model.Order{}
}

func main() {
	var (
		order model.Order
		user  *model.User
		data  []byte
		store wire.Store = new(wire.Disk)
	)
	wire.Write(os.Stdout, &order)       // encoding/json encodes model.Order
	wire.Write(os.Stdout, user)         // encoding/json encodes model.User
	wire.Write(os.Stdout, pick(true))   // encoding/json encodes model.User, model.Order
	wire.Retry(os.Stdout, order, 2)     // encoding/json encodes model.Order
	wire.OK(os.Stdout, []*model.User{}) // encoding/json encodes []*model.User in wire.Reply
	wire.OK(os.Stdout, "done")          // encoding/json encodes wire.Reply
	store.Put("key", order)             // gob encodes model.Order

	wire.Read[model.Page[model.Order]](data)                           // encoding/json decodes model.Page[model.Order]
	wire.ReadAll[model.User](data)                                     // encoding/json decodes []model.User
	wire.Cache[model.Event]{}.Set(model.Event{})                       // encoding/json encodes model.Event
	var queue interface{ Push(model.User) } = wire.Queue[model.User]{} // encoding/json encodes model.User
	queue.Push(*user)

	_, _ = wire.Marshal(map[string]any{"order": order, "n": 1}) // encoding/json encodes model.Order in map[string]any
	show := func(v any) { _, _ = json.Marshal(v) }
	show(struct{ A int }{}) // encoding/json encodes struct{…}

	var encoder interface{ Encode(any) error } = json.NewEncoder(os.Stdout)
	_ = encoder.Encode(order) // encoding/json encodes model.Order
	_ = []any{json.Unmarshal} // encoding/json decodes (Unmarshal is passed on as a value)

	var open any
	_ = json.Unmarshal(data, &open)               // encoding/json decodes any
	_, _ = json.Marshal(new(model.Event).Payload) // encoding/json encodes (it is in the field Payload)
	for _, v := range []any{order} {
		_, _ = json.Marshal(v) // encoding/json encodes (it comes out of a list, a map or a channel)
	}

	_, _ = order.MarshalVT()    // vtprotobuf encodes model.Order
	_, _ = user.MarshalMsg(nil) // msgp encodes model.User
	_ = order.Unmarshal(data)   // gogo decodes model.Order
	_ = new(model.Event).Unmarshal(data)
	json.Valid(data)
}
