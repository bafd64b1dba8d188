package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

var (
	csvCodec = []string{
		"codec", "mode", "format", "package", "ours", "strict", "status", "data", "reason", "changed_messages",
		"speed", "encoded_bytes", "retained_bytes", "peak_memory_bytes",
	}
	csvFigures = []string{
		"cpu_ns", "cpu_low_ns", "cpu_high_ns", "wall_ns", "wall_low_ns", "wall_high_ns", "first_call_ns",
		"allocs", "alloc_bytes", "collections",
	}
	csvCompressions = []string{"gzip", "zstd"}
	csvCompression  = []string{"bytes", "cpu_ns", "batch_bytes", "batch_cpu_ns"}
)

// WriteCSV writes one row for each codec and mode, in the same columns for every
// result. What was not measured is empty. It quotes no sample.
func (s Bench) WriteCSV(w io.Writer) error {
	head := slices.Concat(csvCodec, prefixed(csvFigures, "encode", "decode"), prefixed(csvCompression, csvCompressions...), []string{"controls"})
	records := [][]string{head}
	for _, m := range s.measurements() {
		records = append(records, append(s.record(m), render.CSVText(Controls(s.Result.Setting))))
	}
	return csv.NewWriter(w).WriteAll(records)
}

func prefixed(titles []string, prefixes ...string) []string {
	var all []string
	for _, prefix := range prefixes {
		for _, title := range titles {
			all = append(all, prefix+"_"+title)
		}
	}
	return all
}

func (s Bench) record(m result.Measurement) []string {
	record := []string{
		m.Name, modeName(m), m.Format, m.Package, strconv.FormatBool(m.Ours), strconv.FormatBool(m.Strict),
		string(m.Status), s.dataStatus(m), m.Reason, strconv.Itoa(m.Changes.Messages),
	}
	for i, line := range record {
		record[i] = render.CSVText(line)
	}
	for _, v := range []float64{speed(m, s.baseline()), m.EncodedBytes, m.Retained, m.PeakMemory} {
		if v == 0 {
			record = append(record, "")
		} else {
			record = append(record, render.Decimal(v))
		}
	}
	add := func(values ...float64) {
		for _, v := range values {
			record = append(record, render.Decimal(v))
		}
	}
	for _, f := range []*result.Figures{m.Encode, m.Decode} {
		if f == nil {
			record = append(record, make([]string, len(csvFigures))...)
			continue
		}
		add(f.CPU.Median, f.CPU.Low, f.CPU.High, f.Wall.Median, f.Wall.Low, f.Wall.High, f.FirstCall, f.Allocs, f.Bytes, f.Collections)
	}
	for _, name := range csvCompressions {
		i := slices.IndexFunc(m.Compressed, func(c result.Compression) bool { return c.Name == name })
		if i < 0 {
			record = append(record, make([]string, len(csvCompression))...)
			continue
		}
		c := m.Compressed[i]
		add(c.Alone.Bytes, c.Alone.CPU, c.Batch.Bytes, c.Batch.CPU)
	}
	return record
}

func modeName(m result.Measurement) string {
	if m.Mode == result.Plain {
		return "plain"
	}
	return string(m.Mode)
}
