package shop

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

var (
	products = []string{"Espresso cups, set of 4", "Linen apron", "Cast iron pan 28 cm", "Salt & pepper mills", "Crème brûlée torch", "Oak chopping board"}
	people   = []string{"Amara Okafor", "Jonas Müller", "Mei Tanaka", "Lucía Fernández", "Tom Baker"}
	streets  = []string{"Station Road", "Lindenstraße", "Rue des Écoles", "Harbour View"}
	cities   = []string{"Leeds", "Hamburg", "Lyon", "Rotterdam", "Málaga"}
)

// Invent returns n made-up orders, the same on every call.
func Invent(n int) []Order {
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	now := time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	orders := make([]Order, n)
	for i := range orders {
		now = now.Add(time.Duration(random.IntN(600_000)) * time.Millisecond)
		order := Order{
			ID:     uuid.Must(uuid.NewRandomFromReader(source)),
			Status: Status(random.IntN(len(statusWords))),
			ShipTo: Address{
				Name:     pick(people),
				Street:   fmt.Sprint(1+random.IntN(200), " ", pick(streets)),
				City:     pick(cities),
				Postcode: fmt.Sprintf("%05d", random.IntN(100_000)),
			},
			CreatedAt: now,
		}
		for range 1 + random.IntN(5) {
			item := Item{
				SKU:      fmt.Sprintf("SKU-%06d", random.IntN(1_000_000)),
				Name:     pick(products),
				Quantity: 1 + random.Int64N(3),
				Price:    decimal.New(199+random.Int64N(9800), -2),
			}
			order.Items = append(order.Items, item)
			order.Total = order.Total.Add(item.Price.Mul(decimal.NewFromInt(item.Quantity)))
		}
		orders[i] = order
	}
	return orders
}
