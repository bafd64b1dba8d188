package protomap

import (
	"bytes"
	"os"
	"testing"
)

func BenchmarkOrders(b *testing.B) {
	text, err := os.ReadFile("../../../../../examples/orders.ndjson")
	if err != nil {
		b.Fatal(err)
	}
	m := mapper(b, open(b, "../../../../../examples/order.proto", "Order").Message, Options{})
	run := func(name string, convert func(dst, in []byte) ([]byte, error), inputs [][]byte) (outputs [][]byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			outputs = make([][]byte, len(inputs))
			for b.Loop() {
				for i, in := range inputs {
					if outputs[i], err = convert(outputs[i][:0], in); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
		return outputs
	}
	run("ToJSON", m.ToJSON, run("FromJSON", m.FromJSON, bytes.Split(bytes.TrimSpace(text), []byte("\n"))))
}
