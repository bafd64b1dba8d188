//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

const ledgerSource = `package ledger

import (
	"encoding/hex"
	"encoding/json"
	"math/big"
	"strconv"
)

type ID [4]byte

func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

func (id *ID) UnmarshalText(text []byte) error {
	_, err := hex.Decode(id[:], text)
	return err
}

type Entry struct {
	ID     ID
	Amount *big.Int
}

type Page[T any] struct{ Items []T }

// Only JSON's methods see the state of a Secret, so Protobuf has no form for it.
type Secret struct{ n int }

func (s Secret) MarshalJSON() ([]byte, error)     { return []byte(strconv.Itoa(s.n)), nil }
func (s *Secret) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &s.n) }

type Vault struct{ Key Secret }
`

// An Api of either generator, named "a" and of version "v1", after its length.
const delimitedAPI = "\x07\x0a\x01a\x22\x02v1"

func TestBenchRealTypes(t *testing.T) {
	u := newUser(t)
	sums, err := os.ReadFile("interop/realtypes/go.sum")
	if err != nil {
		t.Fatal(err)
	}
	const page = "example.com/app/ledger.Page[example.com/app/ledger.Entry]"
	err = os.CopyFS(u.home, fstest.MapFS{
		"go.mod":               {Data: []byte("module example.com/app\ngo 1.26\nrequire (\ngithub.com/gogo/protobuf v1.3.2\ngoogle.golang.org/protobuf v1.36.12\n)\n")},
		"go.sum":               {Data: sums},
		"ledger/ledger.go":     {Data: []byte(ledgerSource)},
		"vault.json":           {Data: []byte(`{"Key":7}`)},
		"api.bin":              {Data: []byte(strings.Repeat(delimitedAPI, 3))},
		"api.json":             {Data: []byte(`{"name":"a","version":"v1"}`)},
		"capture/page.ndjson":  {Data: []byte(`{"Items":[{"ID":"0a0b0c0d","Amount":12}]}`)},
		"capture/other.ndjson": {Data: []byte(`[1]`)},
		"capture/index.wirefit": {Data: []byte(`{"dir":".","files":[{"name":"page.ndjson","go_type":"ledger.Page[ledger.Entry]","type":"` + page +
			`","codec":"encoding/json"},{"name":"other.ndjson","go_type":"[]int"}]}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args, current, rows string
		bytes               float64 // in each of the rows
		standIn             bool
	}{
		// Items holds ID as 2+4 bytes and Amount as 2+2. As JSON's text, ID would take 4 more.
		{"capture", "encoding/json", "protobuf-go,wirefit/proto", 12, false},
		{"--type=./ledger.Vault vault.json", "encoding/json", "wirefit/proto", 3, true},
		{"--type=google.golang.org/protobuf/types/known/apipb.Api api.json", "protojson", "wirefit/proto-generated", 7, false},
		{"--type=github.com/gogo/protobuf/types.Api api.bin", "gogo", "gogo,wirefit/proto-generated", 7, false},
	} {
		cmd := u.command(t, append(strings.Fields(c.args), "--codecs="+c.rows)...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		var got struct {
			result.Bench
			Verdict struct {
				Excluded []struct{ Codec, Reason string }
			}
		}
		if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &got) != nil || got.Current != c.current {
			t.Errorf("%s: the current codec is %q: %v\n%s", c.args, got.Current, err, &stderr)
			continue
		}
		for name := range strings.SplitSeq(c.rows, ",") {
			m, _ := got.Codec(name)
			excluded := slices.ContainsFunc(got.Verdict.Excluded, func(e struct{ Codec, Reason string }) bool {
				return e.Codec == name && strings.Contains(e.Reason, "stand-in")
			})
			if m.Status != result.OK || m.EncodedBytes != c.bytes || (m.StandIn != "") != c.standIn || excluded != c.standIn {
				t.Errorf("%s: %s is %s (%s), with %v bytes and the stand-in %q", c.args, name, m.Status, m.Reason, m.EncodedBytes, m.StandIn)
			}
		}
	}
}
