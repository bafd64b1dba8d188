package codecs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryEntryIsComplete(t *testing.T) {
	imports, ranks := regexp.MustCompile(`(?m)^import .*`), map[int]string{}
	for _, c := range slices.Concat(All(), Getters()) {
		e := EntryOf(c)
		adapter, _, _ := strings.Cut(e.Adapter, ".")
		if _, err := os.Stat(filepath.Join("../../../harness/peer", adapter)); err != nil || adapter == "" || e.Codec != c {
			t.Errorf("%s has the entry %+v: %v", c.Name, e, err)
		}
		if c.Gets {
			continue // the advice does not cover it
		}
		if other, taken := ranks[e.Rank]; taken || e.Rank == 0 || c.Ours != (e.Rank > unknownRank) {
			t.Errorf("%s has the rank %d, which is missing, misplaced or that of %q", c.Name, e.Rank, other)
		}
		ranks[e.Rank] = c.Name
		if !strings.Contains(imports.FindString(e.Example), c.Package) && imports.MatchString(e.Example) {
			t.Errorf("%s imports another package:\n%s", c.Name, e.Example)
		}
	}
}

func TestAnUnknownCodecRanksAfterThePeers(t *testing.T) {
	rank := func(name string, ours bool) int { return EntryOf(Codec{Name: name, Ours: ours}).Rank }
	ranks := []int{rank("vtprotobuf", false), rank("new", false), rank("wirefit/json", true), rank("wirefit/new", true)}
	if !slices.IsSorted(ranks) || EntryOf(Codec{Name: "new"}).Safe {
		t.Errorf("the ranks are %v", ranks)
	}
}

func TestReferenceImplementationsAreNeverOurs(t *testing.T) {
	for _, format := range append(FormatsOf(All()), Opaque) {
		if e := Reference(format); e.Ours || e.Format != format {
			t.Errorf("%s has the reference implementation %s", format, e.Name)
		}
	}
}

func TestTransportsStartWithTheUsualCodec(t *testing.T) {
	for _, test := range []struct {
		filter          Filter
		transport, want string
	}{
		{Filter{}, HTTP, "encoding/json wirefit/json wirefit/msgpack wirefit/proto"},
		{Filter{}, GRPC, "protobuf-go wirefit/proto"},
		{Filter{}, Connect, "protojson wirefit/protojson"},
		{Filter{}, Kafka, "encoding/json wirefit/json wirefit/msgpack protobuf-go wirefit/proto"},
		{Filter{Generated: true}, Redis, "encoding/json wirefit/json wirefit/msgpack protobuf-go wirefit/proto-generated"},
	} {
		if got := strings.Join(Names(test.filter.On(test.transport)), " "); got != test.want {
			t.Errorf("%s has %s, want %s", test.transport, got, test.want)
		}
	}
}

func TestCodecsForGeneratedMessages(t *testing.T) {
	has := func(list []Codec, name string) bool { return slices.Contains(Names(list), name) }
	if !has(Filter{Generated: true}.Codecs(), "wirefit/protojson") || has(Filter{}.Codecs(), "wirefit/protojson") {
		t.Error("wirefit/protojson must race where there is a schema, and otherwise only if asked for")
	}
	everything := Filter{Secondary: true, Untyped: true, Generated: true}.Codecs()
	for _, name := range Names(Suite(Opaque)) {
		if _, err := Select(Suite(SuiteFormats()...), name); err != nil || has(everything, name) || has(Suite(Protobuf), name) {
			t.Errorf("%s must be in the suite, and only under its own format: %v", name, err)
		}
	}
}
