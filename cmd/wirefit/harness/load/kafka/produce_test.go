package kafka

import "testing"

func TestBatchBytes(t *testing.T) {
	for _, test := range []struct{ largest, limit, want int }{
		{500, 0, usualBatch},
		{500, 64 << 10, 64 << 10},
		{500, 8 << 20, usualBatch},
		{2 << 20, 8 << 20, 2<<20 + overhead},
		{2 << 20, 1 << 20, 0},
	} {
		if got, err := batchBytes(test.largest, test.limit); got != test.want || (err != nil) != (test.want == 0) {
			t.Errorf("%+v: got %d, %v", test, got, err)
		}
	}
}
