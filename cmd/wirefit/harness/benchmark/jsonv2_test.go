//go:build go1.27 && goexperiment.jsonv2

package benchmark

import (
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/goccyv2"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/jsonv2"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitjsonv2"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

func jsonV2Rows() []row {
	return rowsOf("json", workload.All(), contendersOf([]namedCodec{
		{"wirefit", wirefitjsonv2.Codec},
		{"std-v2", jsonv2.Defaults},
		{"goccy-v2", goccyv2.Codec},
	}))
}

// BenchmarkV2 is BenchmarkJSON for the API and the defaults of encoding/json/v2.
func BenchmarkV2(b *testing.B) { benchmarkRows(b, jsonV2Rows(), calls) }
