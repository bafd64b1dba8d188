package httpcodec

import (
	"mime"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	asJSON    = "application/json"
	asMsgpack = "application/msgpack"
	asProto   = "application/protobuf"
)

// In these cases a newline separates the lines of a header, and no answer means 406.
var negotiations = []struct {
	name, accept, sent, want string
	formats                  []Format
}{
	{name: "no header", want: asJSON},
	{name: "curl", accept: "*/*", want: asJSON},
	{name: "browser", accept: "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7", want: asJSON},
	{name: "axios", accept: "application/json, text/plain, */*", sent: asMsgpack, want: asJSON},
	{name: "HttpURLConnection", accept: "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", want: asJSON},
	{name: "Spring", accept: "application/json, application/*+json", want: asJSON},
	{name: "Prometheus", accept: "application/vnd.google.protobuf;proto=io.Family;encoding=delimited;q=0.7,*/*;q=0.1", want: asJSON},

	{name: "highest weight", accept: "application/json;q=0.5, application/msgpack;q=0.501", want: asMsgpack},
	{name: "weight over specificity", accept: "application/json;q=0.5, */*", want: asProto},
	{name: "specific over wildcard", accept: "*/*, application/msgpack", want: asMsgpack},
	{name: "type over any", accept: "*/*, application/*;q=0"},
	{name: "name over type", accept: "application/*;q=0, application/msgpack;q=0.1", want: asMsgpack},
	{name: "refused", accept: "application/json;q=0"},
	{name: "refused under a wildcard", accept: "*/*, application/json;q=0.000", want: asProto},
	{name: "refused by an alias", accept: "*/*, application/json;q=0, application/protobuf;q=0", want: asMsgpack},
	{name: "one alias for another", accept: "application/json;q=0, text/json", want: "text/json"},
	{name: "all refused", accept: "*/*;q=0"},
	{name: "none known", accept: "text/html, text/*, application/xml"},
	{name: "several lines", accept: "text/html\napplication/json;q=0.1\napplication/msgpack;q=0.2", want: asMsgpack},

	{name: "tie", accept: "application/x-protobuf, application/json", want: asJSON},
	{name: "tie with a body", accept: "application/json, application/msgpack", sent: asMsgpack, want: asMsgpack},
	{name: "tie of binaries", accept: "application/msgpack, application/protobuf", want: asProto},
	{name: "tie by Formats", accept: "application/x-protobuf, application/msgpack", formats: []Format{MessagePack, Protobuf}, want: asMsgpack},
	{name: "JSON listed last", accept: "*/*", formats: []Format{Protobuf, JSON}, want: asJSON},
	{name: "JSON not listed", formats: []Format{MessagePack}, want: asMsgpack},
	{name: "format not listed", accept: "application/json, application/a+json", formats: []Format{Protobuf}},
	{name: "own alias", accept: "*/*", sent: "Application/X-Msgpack; a=b", want: "application/x-msgpack"},
	{name: "own alias not covered", accept: "application/*", sent: "text/json", want: asJSON},
	{name: "own suffix", sent: "application/merge-patch+json", want: asJSON},
	{name: "own format not listed", sent: asProto, formats: []Format{JSON}, want: asJSON},

	{name: "case and space", accept: " APPLICATION/Vnd.MsgPack ;\tQ=0.9 , application/json; q=0.8", want: "application/vnd.msgpack"},
	{name: "first alias", accept: "application/protobuf, application/x-protobuf", want: "application/protobuf"},
	{name: "parameters", accept: "application/json; charset=UTF-8; version=2", want: asJSON},
	{name: "quoted comma", accept: `text/html;a="x\", application/json, y", application/msgpack;q=0.1`, want: asMsgpack},
	{name: "quoted weight", accept: `application/msgpack;a=";q=0"`, want: asMsgpack},

	{name: "suffix", accept: "application/vnd.shop.v2+json", want: "application/vnd.shop.v2+json"},
	{name: "suffix over wildcard", accept: "application/hal+json, */*", sent: asProto, want: "application/hal+json"},
	{name: "suffix beside JSON", accept: "application/hal+json, application/json", want: asJSON},
	{name: "suffix refused", accept: "application/hal+json;q=0, */*", want: asJSON},
	{name: "suffix wildcard", accept: "application/*+json", want: asJSON},
	{name: "problem", accept: "application/problem+json, application/json;q=0.1", want: asJSON},
	{name: "protojson", accept: "application/protobuf+json; encoding=json", want: "application/protobuf+json"},
	{name: "protojson of another version", accept: "application/protobuf+json; version=2"},

	{name: "empty entries", accept: ", ,application/msgpack,,", want: asMsgpack},
	{name: "bad entries", accept: "json, a/b/c, /, application/msgpack", want: asMsgpack},
	{name: "bad weights", accept: "text/json;q=2, text/json;q=-1, text/json;q=NaN, text/json;q=1e-1, text/json;q, application/msgpack;q=0.01", want: asMsgpack},
	{name: "only bad entries", accept: "json, application/<b>+json", want: asJSON},
	{name: "open quote", accept: `application/msgpack;a="\`, want: asMsgpack},
}

func requestHeader(accept, sent string) http.Header {
	return http.Header{"Accept": strings.Split(accept, "\n"), "Content-Type": {sent}}
}

func posted(header http.Header) *http.Request {
	return &http.Request{Method: http.MethodPost, Header: header}
}

func (c *Codec) negotiate(r *http.Request) (offer, bool) {
	return choose(c.config.Formats, r.Header["Accept"], sentType(r), c.mayHaveMessages)
}

func TestNegotiation(t *testing.T) {
	for _, test := range negotiations {
		got, ok := newCodec(Config{Formats: test.formats}).negotiate(posted(requestHeader(test.accept, test.sent)))
		if got.name != test.want || ok != (test.want != "") {
			t.Errorf("%s: Accept %q gives %q, %t, want %q", test.name, test.accept, got.name, ok, test.want)
		}
	}
}

func TestNegotiationDoesNotAllocate(t *testing.T) {
	header := requestHeader("application/x-protobuf, application/json;q=0.5", "application/json; charset=utf-8")
	if n := testing.AllocsPerRun(100, func() { standard.negotiate(posted(header)) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzNegotiation(f *testing.F) {
	for i, test := range negotiations {
		f.Add(test.accept, test.sent, uint8(i))
	}
	f.Fuzz(func(t *testing.T, accept, sent string, set uint8) {
		var formats []Format
		for i, format := range standard.config.Formats {
			if set>>i&1 == 0 {
				formats = append(formats, format)
			}
		}
		c, header := newCodec(Config{Formats: formats}), requestHeader(accept, sent)
		got, ok := c.negotiate(posted(header))

		slices.Reverse(header["Accept"])
		if reversed, _ := c.negotiate(posted(header)); reversed.format != got.format {
			t.Errorf("%q, but %q with the lines reversed", got.format, reversed.format)
		}
		if !ok {
			return
		}
		name, parameters, err := mime.ParseMediaType(got.name)
		if err != nil || name != got.name || len(parameters) > 0 || strings.Contains(name, "*") {
			t.Errorf("%q is no plain media type: %v", got.name, err)
		}
		if !c.has(got.format) || (mediaType{name: got.name}).format() != got.format {
			t.Errorf("%+v is not among %q", got, formats)
		}
		if again, _ := c.negotiate(posted(requestHeader(got.name, sent))); again.name != got.name {
			t.Errorf("asking for %q gives %q", got.name, again.name)
		}
		said := strings.ToLower(accept + sent)
		if got.format != JSON && c.has(JSON) && !strings.Contains(said, string(got.format)) && !strings.Contains(said, "json") {
			t.Errorf("%q for a client that neither named it nor spoke of JSON", got.format)
		}
	})
}
