package advise

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A spec is a codec's true figures: nanoseconds to encode and decode, the same with
// conversion if it takes generated types, and bytes.
type spec struct {
	name, format      string
	ns, convert, size float64
}

// orders have about the figures that the example measures.
var orders = []spec{
	{"encoding/json", codecs.JSON, 9000, 0, 440},
	{"encoding/json/v2", codecs.JSON, 6000, 0, 440},
	{"jsoniter", codecs.JSON, 3600, 0, 440},
	{"sonic", codecs.JSON, 3300, 0, 440},
	{"goccy", codecs.JSON, 2800, 0, 440},
	{"segmentio", codecs.JSON, 3700, 0, 440},
	{"easyjson", codecs.JSON, 5300, 0, 440},
	{"wirefit/json", codecs.JSON, 1900, 0, 440},
	{"protobuf-go", codecs.Protobuf, 2600, 3300, 190},
	{"vtprotobuf", codecs.Protobuf, 1000, 1700, 190},
	{"wirefit/proto-generated", codecs.Protobuf, 1000, 1700, 190},
	{"wirefit/proto", codecs.Protobuf, 900, 0, 190},
	{"vmihailenco", codecs.MessagePack, 6000, 0, 380},
	{"shamaton", codecs.MessagePack, 3500, 0, 350},
	{"msgp", codecs.MessagePack, 1300, 0, 350},
	{"wirefit/msgpack", codecs.MessagePack, 1200, 0, 350},
	{"wirefit/msgpack-array", codecs.MessagePack, 800, 0, 180},
	{"protojson", codecs.ProtoJSON, 20000, 21000, 450},
	{"wirefit/protojson", codecs.ProtoJSON, 2500, 3500, 450},
	{"gob", codecs.Gob, 40000, 0, 600},
	{"cbor", codecs.CBOR, 5000, 0, 350},
	{"avro", codecs.Avro, 2500, 0, 170},
}

// A computer gives the factor by which it slows each of six rounds of one operation.
type computer func() (encode, decode []float64)

func quiet() (encode, decode []float64) {
	rounds := []float64{0.99, 1.01, 0.995, 1.005, 1, 1}
	return rounds, rounds
}

// shared has slow periods that last a round, noise in each process and window, and occasional
// outliers.
func shared(random *rand.Rand) computer {
	spells := make([]float64, 6)
	for i := range spells {
		spells[i] = 0.06 * random.NormFloat64()
	}
	return func() (encode, decode []float64) {
		for _, spell := range spells {
			process := spell + 0.08*random.NormFloat64()
			if random.IntN(40) == 0 {
				process += 0.35
			}
			encode = append(encode, math.Exp(process+0.04*random.NormFloat64()))
			decode = append(decode, math.Exp(process+0.04*random.NormFloat64()))
		}
		return encode, decode
	}
}

// measure gives a third of the time to encoding.
func (on computer) measure(ns float64) (encode, decode *result.Figures) {
	figures := func(ns float64, factors []float64) *result.Figures {
		rounds := slices.Clone(factors)
		for i := range rounds {
			rounds[i] *= ns
		}
		e := result.NewEstimate(rounds)
		return &result.Figures{CPU: e, Wall: e}
	}
	encodes, decodes := on()
	return figures(ns/3, encodes), figures(2*ns/3, decodes)
}

// newBench measures orders, with other times for some codecs; zero leaves one out.
func newBench(on computer, current string, times map[string]float64) *result.Bench {
	s := &result.Bench{Current: current, Setting: result.Setting{Platform: "linux/amd64", LiveHeap: result.DefaultLiveHeap}, Input: result.Input{Messages: 400}}
	today := orders[slices.IndexFunc(orders, func(c spec) bool { return c.name == current })]
	for _, c := range orders {
		if ns, ok := times[c.name]; ok && ns == 0 {
			continue
		} else if ok {
			c.ns = ns
		}
		m := result.Measurement{Status: result.OK, EncodedBytes: c.size, Codec: codecs.Codec{
			Name: c.name, Format: c.format, Package: "example.com/" + c.name, Strict: true,
			Ours: strings.HasPrefix(c.name, "wirefit/"), Generated: c.convert > 0,
		}}
		if m.Encode, m.Decode = on.measure(c.ns); m.Generated {
			converting := m
			converting.Mode = result.Convert
			converting.Encode, converting.Decode = on.measure(c.convert)
			m.Modes = []result.Measurement{converting}
		}
		same := c.format == today.format && c.size == today.size
		m.Exchange = &result.Exchange{ReadsCurrent: c.format == today.format, CurrentReads: c.format == today.format, SameBytes: same}
		if m.Ours {
			m.Engine = "avx2"
		}
		if s.Codecs = append(s.Codecs, m); c.name == current {
			m.Encode, m.Decode = on.measure(c.ns)
			s.Control = &m
		}
	}
	return s
}

func codecOf(s *result.Bench, name string) *result.Measurement {
	return &s.Codecs[slices.IndexFunc(s.Codecs, func(m result.Measurement) bool { return m.Name == name })]
}
