package workload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

func (s source) order() model.Order {
	chinese := s.chance(60)
	created := s.unix()
	order := model.Order{
		ID:        fmt.Sprintf("ORD-%s-%d", time.Unix(created, 0).UTC().Format("20060102"), s.digits(3, 8)),
		UserID:    s.digits(4, 10),
		Status:    s.pick("pending", "paid", "paid", "shipped", "delivered", "delivered", "canceled", "refund_requested"),
		CreatedAt: created,
		Address:   s.address(chinese),
	}
	var total int64
	for range s.between(1, 4) {
		cents, quantity := s.digits(3, 5), 1
		if s.chance(40) {
			quantity = s.between(2, 12)
		}
		total += cents * int64(quantity)
		order.Items = append(order.Items, model.Item{
			ProductID: fmt.Sprintf("SKU-%d", s.digits(4, 8)),
			Name:      s.product(chinese),
			Quantity:  int32(quantity),
			Price:     float64(cents) / 100,
		})
	}
	order.TotalPrice = float64(total) / 100
	return order
}

func (s source) product(chinese bool) string {
	if chinese && s.chance(80) {
		return s.pick(chineseBrands...) + s.pick(chineseProducts...) + s.pick("", "", " Pro", " 黑色", " 家庭装")
	}
	return s.pick(englishProducts...)
}

func (s source) address(chinese bool) model.Address {
	if chinese {
		c := chineseCities[s.IntN(len(chineseCities))]
		street := fmt.Sprintf("%s%s%d号", s.chinese(2, 3), s.pick("路", "街", "大道"), s.digits(1, 3))
		if s.chance(50) {
			street += fmt.Sprintf("%s小区%d栋%d室", s.chinese(2, 4), s.digits(1, 2), s.digits(3, 4))
		}
		return model.Address{Province: c.province, City: c.name, Street: street, Zipcode: fmt.Sprintf("%03d%03d", c.zipPrefix, s.IntN(100))}
	}
	c := englishCities[s.IntN(len(englishCities))]
	street := fmt.Sprintf("%d %s %s", s.digits(1, 4), s.pick(familyNames...), s.pick("St", "Avenue", "Road", "Boulevard"))
	if s.chance(30) {
		street += fmt.Sprintf(", Apt %d", s.digits(1, 3))
	}
	return model.Address{Province: c.province, City: c.name, Street: street, Zipcode: fmt.Sprintf("%03d%02d", c.zipPrefix, s.IntN(100))}
}

// shuffledOrder returns an order as a newer service in another language might send it:
// every object has its keys in a different order, and some keys are not in the Go type.
func (s source) shuffledOrder() object {
	o := s.order()
	items := make([]object, len(o.Items))
	for i, item := range o.Items {
		items[i] = s.shuffled(itemMembers(item), member{"discount", float64(s.IntN(50)) / 100})
	}
	address := s.shuffled(addressMembers(o.Address), member{"verified", s.chance(80)})

	return s.shuffled(orderMembers(o, items, address),
		member{"trace_id", s.hex(32)},
		member{"coupon", nil},
		member{"note", s.phrase(2, 10, " ")},
		member{"client", object{{"build", s.digits(3, 5)}, {"flags", []string{s.pick(words...), s.pick(words...)}}}},
	)
}

// reshapedOrder returns an order, each of whose objects went through reshape.
func (s source) reshapedOrder(reshape func(object) object) object {
	o := s.order()
	items := make([]object, len(o.Items))
	for i, item := range o.Items {
		items[i] = reshape(itemMembers(item))
	}
	return reshape(orderMembers(o, items, reshape(addressMembers(o.Address))))
}

func orderMembers(o model.Order, items []object, address object) object {
	return object{
		{"id", o.ID}, {"user_id", o.UserID}, {"items", items}, {"total_price", o.TotalPrice},
		{"status", o.Status}, {"created_at", o.CreatedAt}, {"address", address},
	}
}

func itemMembers(item model.Item) object {
	return object{{"product_id", item.ProductID}, {"name", item.Name}, {"quantity", item.Quantity}, {"price", item.Price}}
}

func addressMembers(a model.Address) object {
	return object{{"province", a.Province}, {"city", a.City}, {"street", a.Street}, {"zipcode", a.Zipcode}}
}

// shuffled adds some of the unknown members to o and puts it in random order.
func (s source) shuffled(o object, unknown ...member) object {
	for _, m := range unknown {
		if s.chance(40) {
			o = append(o, m)
		}
	}
	s.Shuffle(len(o), func(i, j int) { o[i], o[j] = o[j], o[i] })
	return o
}

// An object is a JSON object that keeps the order of its members.
type object []member

type member struct {
	key   string
	value any
}

// MarshalJSON implements [json.Marshaler].
func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%s:%s", []byte(encode(m.key)), value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// uploadOf returns a generator of uploads within a tenth of size bytes of JSON.
// Orders take about a quarter of that, and at least one is always there.
func uploadOf(size int) func(source) model.Upload {
	return func(s source) model.Upload {
		target := s.between(size-size/12, size+size/12)
		upload := model.Upload{ID: s.uuid(), Filename: s.phrase(1, 3, "-") + s.pick(".pdf", ".jpg", ".zip")}
		used := len(encode(upload))
		for len(upload.Orders) == 0 || used < target/4 {
			order := s.order()
			upload.Orders = append(upload.Orders, order)
			used += len(encode(order)) + len(",")
		}
		// Base64 spends four characters on three bytes.
		upload.Payload = listOf(max(target-used, 0)/4*3, func() byte { return byte(s.Uint32()) })
		return upload
	}
}
