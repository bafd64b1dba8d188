package lab

import (
	"fmt"
	"slices"
	"strings"
)

// Names that the reports and the score refer to.
const (
	JSON     = "json"          // the one format so far
	Baseline = "encoding/json" // the referee, and the unit of speed
)

// A Codec is a library in one configuration.
type Codec struct {
	Name    string `json:"name"`
	Format  string `json:"format"`
	Package string `json:"package"`
	Ours    bool   `json:"ours"`
	// Strict codecs do the work of encoding/json: they escape HTML, sort map
	// keys and check strings. The others are shown, but cannot win.
	Strict bool   `json:"strict"`
	Note   string `json:"note,omitempty"` // what it skips or shares

	adapter   string // "package.Variable" beneath harness/peer
	generator string // a package beneath harness/peer whose Main prints code for the types
}

var codecs = []Codec{
	{
		Name: Baseline, Format: JSON, Package: "encoding/json", Strict: true,
		adapter: "stdjson.Codec",
	},
	{
		Name: "encoding/json/v2", Format: JSON, Package: "github.com/go-json-experiment/json", Strict: true,
		Note:    "set to escape HTML, sort map keys and write nil as null",
		adapter: "jsonv2.Codec",
	},
	{
		Name: "jsoniter", Format: JSON, Package: "github.com/json-iterator/go", Strict: true,
		Note:    "compatible configuration; checks no UTF-8 when decoding",
		adapter: "jsoniter.Codec",
	},
	{
		Name: "sonic", Format: JSON, Package: "github.com/bytedance/sonic", Strict: true,
		Note:    "ConfigStd; compiles machine code on the first call",
		adapter: "sonic.Codec",
	},
	{
		Name: "sonic-default", Format: JSON, Package: "github.com/bytedance/sonic",
		Note:    "no HTML escaping, key sorting or string checks; strings share a copy of the input",
		adapter: "sonic.Default",
	},
	{
		Name: "goccy", Format: JSON, Package: "github.com/goccy/go-json", Strict: true,
		adapter: "goccy.Codec",
	},
	{
		Name: "segmentio", Format: JSON, Package: "github.com/segmentio/encoding/json", Strict: true,
		adapter: "segmentio.Codec",
	},
	{
		Name: "easyjson", Format: JSON, Package: "github.com/mailru/easyjson", Strict: true,
		Note:    "generated code; sorts no map keys and checks no UTF-8 when decoding",
		adapter: "easyjson.Codec", generator: "easyjson/generator",
	},
	{
		Name: "wirefit/json", Format: JSON, Package: module + "/json", Strict: true, Ours: true,
		Note:    "the strings of one call share blocks of at most 4 KiB",
		adapter: "wirefitjson.Codec",
	},
}

// Codecs lists every codec.
func Codecs() []Codec { return slices.Clone(codecs) }

// Formats lists the formats that have codecs.
func Formats() []string {
	var formats []string
	for _, c := range codecs {
		if !slices.Contains(formats, c.Format) {
			formats = append(formats, c.Format)
		}
	}
	return formats
}

// Names lists the names of all codecs.
func Names() []string {
	var names []string
	for _, c := range codecs {
		names = append(names, c.Name)
	}
	return names
}

// Select returns the named codecs, or all of them if there are no names. A
// codec also answers to its import path, with or without "github.com/".
func Select(names []string) ([]Codec, error) {
	if len(names) == 0 {
		return Codecs(), nil
	}
	var selected []Codec
	for _, name := range names {
		c, ok := lookup(strings.ToLower(strings.TrimSpace(name)))
		if !ok {
			return nil, fmt.Errorf("unknown codec %q; the codecs are %s", name, strings.Join(Names(), ", "))
		}
		if !slices.Contains(selected, c) {
			selected = append(selected, c)
		}
	}
	return selected, nil
}

func lookup(name string) (Codec, bool) {
	for _, c := range codecs {
		if name == c.Name || name == c.Package || "github.com/"+name == c.Package {
			return c, true
		}
	}
	return Codec{}, false
}
