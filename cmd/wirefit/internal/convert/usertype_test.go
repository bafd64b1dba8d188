package convert

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const account = `package bank

import (
	"fmt"
	"math/big"
	"os"
	"time"
)

// A Token is masked in JSON.
type Token string

func (Token) MarshalJSON() ([]byte, error) {
	fmt.Println("masking")
	return []byte("\"***\""), nil
}

type Fuse bool

func (f *Fuse) UnmarshalJSON(data []byte) error {
	if string(data) == "true" {
		os.Exit(3)
	}
	panic("a bad fuse")
}

type Stamp int

func (Stamp) MarshalBinary() ([]byte, error) { return []byte{1}, nil }
func (*Stamp) UnmarshalBinary([]byte) error  { return os.ErrInvalid }

type Account struct {
	Share *big.Float ~json:"share,omitempty"~
	Since time.Time  ~json:"since,omitzero"~
	Tags  []string   ~json:"tags"~
	Token Token      ~json:"token,omitempty"~
	Open  any        ~json:"open,omitempty"~
	Fuse  Fuse       ~json:"fuse,omitempty"~
	Stamp Stamp      ~json:"stamp,omitempty"~
	Rate  float32    ~json:"rate,omitempty"~
}
`

func bank(t *testing.T) (goType string) {
	dir := t.TempDir()
	if err := (protofile.Output{"go.mod": "module example.com/bank\ngo 1.26\n", "bank.go": strings.ReplaceAll(account, "~", "`")}).Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir + ".Account"
}

func TestLossesThroughAType(t *testing.T) {
	t.Parallel()
	o := Options{GoType: bank(t), From: records.JSON, To: records.Proto, Notice: func(string) {}}
	if err := o.openType(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer o.user.Close()
	const json, msgpack, proto = typeserver.JSON, typeserver.Msgpack, typeserver.Proto
	for _, test := range []struct {
		from, to      typeserver.Format
		in, out, lost string // binary formats are in hex
	}{
		{json, proto, `{"share":"1.5","tags":["a"]}`, "0a03312e351a0161", ""},
		{proto, json, "0a03312e351a0161", `{"share":"1.5","tags":["a"]}`, ""},
		{proto, msgpack, "1a0161", "81a47461677391a161", ""},
		{proto, json, "1a01612200", `{"tags":["a"]}`, ""}, // a zero that is written
		{proto, proto, "7801", "7801", ""},
		{json, proto, `{"share":"1.50","tags":null}`, "0a03312e35", "spelling $.share"},
		{json, proto, `{"since":"1970-01-01T01:00:01+01:00","tags":null}`, "12020801", "time-zone $.since"},
		{json, proto, `{"tags":[]}`, "", "presence $.tags"},
		{json, msgpack, `{"tags":[],"colour":1}`, "81a47461677390", "field $.colour"},
		{json, msgpack, `{"tags":null,"open":9007199254740993}`, "82a474616773c0a46f70656ecb4340000000000000", "precision $.open"},
		{proto, json, "220173", `{"tags":null,"token":"***"}`, "value $.token"},
		{proto, json, "12027801", `{"since":"1970-01-01T00:00:00Z","tags":null}`, "field $.since"},
		{proto, json, "1801", `{"tags":null}`, "field $"}, // the wrong wire type
		{msgpack, json, "81a46f70656e07", `{"tags":null,"open":7}`, ""},
		{msgpack, json, "81a46f70656ec40173", `{"tags":null,"open":"cw=="}`, "value $.open"},
		{msgpack, json, "81a17801", `{"tags":null}`, `field $["x"]`},
		{msgpack, json, "81a472617465cb3fb999999999999a", `{"tags":null,"rate":0.1}`, ""},
		{msgpack, json, "82a472617465cb400921fb54442d18a46f70656ecb400921fb54442d18", `{"tags":null,"open":3.141592653589793,"rate":3.1415927}`, "precision $.rate"},
		{msgpack, proto, "81a47461677390", "", "presence $.tags"},
	} {
		in := []byte(test.in)
		if test.from != json {
			in, _ = hex.DecodeString(test.in)
		}
		c := mapping.Conversion{Program: o.user.Program, From: test.from, To: test.to, Message: o.Schema.Message}
		out, losses, err := c.Convert(t.Context(), in)
		if test.to != json {
			out = hex.AppendEncode(nil, out)
		}
		var lost []string
		for _, l := range losses {
			lost = append(lost, string(l.Kind)+" "+l.Path)
		}
		if err != nil || string(out) != test.out || strings.Join(lost, ", ") != test.lost {
			t.Errorf("%s: got %s, losing %q (%v); want %s, losing %q", test.in, out, lost, err, test.out, test.lost)
		}
	}
	unreadable := mapping.Conversion{Program: o.user.Program, From: json, To: msgpack}
	if _, _, err := unreadable.Convert(t.Context(), []byte(`{"stamp":1}`)); err == nil || !strings.Contains(err.Error(), "cannot read what it writes") {
		t.Errorf("a value that cannot be read back: %v", err)
	}
	if _, err := o.user.conversion(nil)(nil, []byte(`{"tags":[]}`)); !errors.As(err, new(*loss.Error)) {
		t.Errorf("a loss that is not accepted: %v", err)
	}
}

// A method's panic spoils one record. The end of its program must not pass for bad records.
func TestATypeThatEndsItsProgram(t *testing.T) {
	t.Parallel()
	output := filepath.Join(t.TempDir(), "out")
	var notices bytes.Buffer
	err := Run(t.Context(), Options{
		Inputs: []string{"-"}, Output: output, GoType: bank(t), From: records.JSON, To: records.Msgpack, SkipBad: true,
		Stdin:  strings.NewReader(`{"tags":null} {"fuse":false} {"fuse":true} {"tags":null}`),
		Notice: func(line string) { notices.WriteString(line) },
	})
	if err == nil || !strings.Contains(err.Error(), "record 3") || !strings.Contains(notices.String(), "a bad fuse") {
		t.Errorf("got %v, after %q", err, &notices)
	}
	if _, err := os.Stat(output); err == nil {
		t.Error("the output was written")
	}
}
