package claims_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
	"github.com/wirefit/wirefit/proto"
)

type codec struct {
	name      string
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

// roundTrip encodes a value, decodes it again, and returns the encoded size.
func roundTrip[T any](b *testing.B, c codec, in, out *T) int {
	data, err := c.marshal(in)
	if err == nil {
		err = c.unmarshal(data, out)
	}
	if err != nil {
		b.Fatal(err)
	}
	return len(data)
}

// One operation encodes and decodes the same 100 jobs, as one message or as one message
// each.
func BenchmarkBatch(b *testing.B) {
	var batch model.StatusEnums
	for i := range 100 {
		batch.Jobs = append(batch.Jobs, model.JobEnum{ID: 7_000_000 + 31*int64(i), State: model.State(1 + i%4)})
	}
	for _, c := range []codec{
		{"encoding-json", json.Marshal, json.Unmarshal},
		{"wirefit-proto", proto.Marshal, proto.Unmarshal},
	} {
		run := func(variant string, roundTripAll func(*testing.B, *model.StatusEnums) int) {
			b.Run(c.name+"/"+variant, func(b *testing.B) {
				var got model.StatusEnums
				size := 0
				for b.Loop() {
					got.Jobs = nil
					size = roundTripAll(b, &got)
				}
				if !reflect.DeepEqual(got, batch) {
					b.Fatal("the jobs changed")
				}
				b.ReportMetric(float64(size), "wire-B/op")
			})
		}
		run("together", func(b *testing.B, got *model.StatusEnums) int { return roundTrip(b, c, &batch, got) })
		run("apart", func(b *testing.B, got *model.StatusEnums) (size int) {
			got.Jobs = make([]model.JobEnum, len(batch.Jobs))
			for i := range batch.Jobs {
				size += roundTrip(b, c, &batch.Jobs[i], &got.Jobs[i])
			}
			return size
		})
	}
}
