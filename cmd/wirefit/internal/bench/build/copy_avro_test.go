package build

import "testing"

func TestAvroTimestamp(t *testing.T) {
	for sample, want := range map[string]string{
		`{"at":"0001-01-01T00:00:00Z"}`:              "timestamp-micros",
		`{"at":"2026-01-02T03:04:05.123456000Z"}`:    "timestamp-micros",
		`{"at":"2026-01-02T03:04:05.1234567+01:00"}`: "timestamp-nanos",
		`{"at":"2026-01-02T03:04:05.000000001Z"}`:    "timestamp-nanos",
	} {
		if got := avroTimestamp([][]byte{[]byte(`{"x":0.123456789}`), []byte(sample)}); got != want {
			t.Errorf("%s gets %s", sample, got)
		}
	}
}
