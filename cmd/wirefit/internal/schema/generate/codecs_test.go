package generate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// program reads a roundTrip for each message, and writes it again with the outcome.
const program = `package main

import (
	"encoding/json"
	"os"

	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
	_ "m/keys"
	%s
)

type roundTrip struct{ JSON, Wire, ViaJSON, ViaMsgpack, ViaProto, FromWire, GoWire []byte }

var in, out = json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)

func must(data []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return data
}

func run[T any](messages int) {
	asJSON := func(data []byte, unmarshal func([]byte, any) error) []byte {
		var v T
		must(nil, unmarshal(data, &v))
		return must(json.Marshal(&v))
	}
	for range messages {
		var (
			t roundTrip
			v T
		)
		must(nil, in.Decode(&t))
		must(nil, json.Unmarshal(t.JSON, &v))
		t.GoWire = must(proto.Marshal(&v))
		t.ViaJSON, t.ViaMsgpack = must(json.Marshal(&v)), asJSON(must(msgpack.Marshal(&v)), msgpack.Unmarshal)
		t.ViaProto, t.FromWire = asJSON(t.GoWire, proto.Unmarshal), asJSON(t.Wire, proto.Unmarshal)
		must(nil, out.Encode(t))
	}
}

func main() { %s }
`

type roundTrip struct{ JSON, Wire, ViaJSON, ViaMsgpack, ViaProto, FromWire, GoWire []byte }

// A pair is the Go and the .proto for one input.
type pair struct {
	name, messages string
	request        Request
	ownType        string // the user's, in place of the printed Go

	inGo, inProto *Result
	mapper        *protomap.Mapper
	roundTrips    []roundTrip
}

const orders = `{"created":"2020-01-02T03:04:05Z","id":"7","lines":[{"sku":"a"},{"sku":""}],"status":2,"balance":-3,"wait":5,"card":"",
	"tree":{"a":{"b":null}},"extra":{"x":1},"grid":[[0.5],[]],"Note":""}
	{"created":"0001-01-01T00:00:00Z","id":"0","lines":null,"status":0,"wait":0,"voucher":{"sku":""},"Note":null}`

func pairs(t *testing.T) []*pair {
	all := []*pair{
		{name: "keys", messages: read(t, "testdata/keys.ndjson")},
		{name: "from .proto", messages: read(t, "testdata/shop.ndjson"), request: Request{Proto: "testdata/shop.proto"}},
		{name: "previous", messages: read(t, "testdata/shop.ndjson") + `{"new":[[1]]}`, request: Request{Previous: "testdata/shop.proto"}},
		{name: "printed type", messages: orders, request: Request{GoType: "./testdata/shop.Order"}},
		{name: "own type", messages: orders, request: Request{GoType: "./testdata/shop.Order"}, ownType: read(t, "testdata/shop/shop.go")},
	}
	for _, c := range shapes {
		all = append(all, &pair{name: c.name, messages: c.messages})
	}
	for seed := range uint64(randomRounds / 4) {
		all = append(all, &pair{name: fmt.Sprint("random ", seed), messages: randomMessages(seed, 0)})
	}
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Log("WIREFIT_TESTDATA is not set: skipping the public samples")
		return all
	}
	files, _ := filepath.Glob(filepath.Join(root, "samples", "*json"))
	if len(files) == 0 {
		t.Fatal("no samples under WIREFIT_TESTDATA")
	}
	for _, file := range files {
		all = append(all, &pair{name: filepath.Base(file), messages: read(t, file)})
	}
	return all
}

func (p *pair) prepare(t *testing.T) {
	r := p.request
	r.Samples = piped(p.messages)
	p.inProto = write(t, r)
	r.Samples, r.ToGo, r.Name = piped(p.messages), true, "Order"
	p.inGo = write(t, r)
	p.mapper = mapperOf(t, p.inProto)
	samples := piped(p.messages)
	defer samples.Close()
	if err := samples.Each(t.Context(), func(message []byte) error {
		wire, err := p.mapper.FromJSON(nil, message)
		p.roundTrips = append(p.roundTrips, roundTrip{JSON: bytes.Clone(message), Wire: wire})
		return err
	}); err != nil {
		t.Fatal(p.name, err)
	}
}

func mapperOf(t *testing.T, r *Result) *protomap.Mapper {
	described, err := protosource.Open(saveProto(t, r.Text), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	mapper, err := protomap.New(described.Message, protomap.Options{Losses: new(loss.Counter)})
	if err != nil {
		t.Fatal(err)
	}
	return mapper
}

// TestGoAndProtoAgree runs the real codecs on the printed Go. Each side must read the
// other's bytes, and the losses that were announced must be those that happen.
func TestGoAndProtoAgree(t *testing.T) {
	t.Parallel()
	all, dir := pairs(t), t.TempDir()
	var imports, calls, input bytes.Buffer
	for i, p := range all {
		p.prepare(t)
		source := p.inGo.Text
		if p.ownType != "" {
			source = []byte(p.ownType)
		}
		save(t, filepath.Join(dir, fmt.Sprint("p", i), "types.go"), source)
		fmt.Fprintf(&imports, "p%d \"m/p%[1]d\"\n", i)
		fmt.Fprintf(&calls, "run[p%d.Order](%d);", i, len(p.roundTrips))
		for _, roundTrip := range p.roundTrips {
			_ = json.NewEncoder(&input).Encode(roundTrip)
		}
	}
	checkout, _ := filepath.Abs("../../../../..")
	save(t, filepath.Join(dir, "keys", "keys.go"), generatedKeys(t))
	save(t, filepath.Join(dir, "main.go"), fmt.Appendf(nil, program, &imports, &calls))
	save(t, filepath.Join(dir, "go.mod"), []byte("module m\ngo 1.26.0\n"))
	save(t, filepath.Join(dir, "go.work"), fmt.Appendf(nil, "go 1.26.0\nuse .\nuse %q\n", checkout))
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, &input, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	outcomes := json.NewDecoder(bytes.NewReader(out))
	for _, p := range all {
		for i := range p.roundTrips {
			if err := outcomes.Decode(&p.roundTrips[i]); err != nil {
				t.Fatal(err)
			}
		}
		t.Run(p.name, p.verify)
	}
}

func (p *pair) verify(t *testing.T) {
	var happened []string
	compare := func(route string, before, after []byte, announced []loss.Count) {
		changes, err := jsondiff.Compare(before, after)
		if err != nil {
			t.Fatal(route, err)
		}
		for _, c := range changes {
			if i := slices.IndexFunc(announced, func(l loss.Count) bool { return covers(l.Path, c.Path) }); i >= 0 {
				happened = append(happened, announced[i].Path)
			} else {
				t.Errorf("%s: unannounced change %+v", route, c)
			}
		}
	}
	for _, roundTrip := range p.roundTrips {
		compare("JSON", roundTrip.JSON, roundTrip.ViaJSON, p.inGo.Counted)
		compare("MessagePack", roundTrip.ViaJSON, roundTrip.ViaMsgpack, nil)
		compare("Protobuf", roundTrip.JSON, roundTrip.ViaProto, p.inGo.Counted)
		compare("from convert to Go", roundTrip.JSON, roundTrip.FromWire, p.inGo.Counted)
		back, err := p.mapper.ToJSON(nil, roundTrip.GoWire)
		if err != nil {
			t.Fatal(err)
		}
		// Only what encoding/json drops may be missing from the bytes of Go.
		dropped := slices.DeleteFunc(slices.Clone(p.inGo.Counted), func(l loss.Count) bool { return strings.Contains(l.Reason, "from Protobuf") })
		compare("from Go to convert", roundTrip.JSON, back, append(dropped, p.inProto.Counted...))
	}
	for _, l := range p.inGo.Counted {
		if !slices.Contains(happened, l.Path) {
			t.Errorf("%+v was announced and did not happen", l)
		}
	}
}

func covers(pattern, path string) bool {
	anyKey := `(\.[^.\[]+|\["([^"\\]|\\.)*"\])`
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\*`, anyKey) + "$").MatchString(path)
}
