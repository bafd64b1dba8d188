package httpcodec

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// An offer is a way to answer, with what the Accept header says of it.
type offer struct {
	format      Format
	name        string // for the Content-Type
	q           float64
	specificity specificity
}

// A specificity says how closely an entry of Accept names a format.
type specificity int

const (
	anyType        specificity = iota + 1 // */*
	anyApplication                        // application/*
	anyJSON                               // application/*+json
	suffixed                              // application/NAME+json
	named                                 // an alias
)

// choose picks among formats the answer to a request, by RFC 9110, section 12.5.1. IsMessage
// is asked only if the request would take application/protobuf+json.
func choose(formats []Format, accept []string, contentType string, isMessage func() bool) (best offer, ok bool) {
	sent, _ := parseMediaType(contentType)
	offers := make([]offer, 0, 4)
	for _, f := range formats {
		offers = append(offers, offer{format: f, name: f.MediaType()})
		if aliasOf(sent.name) == f {
			offers[len(offers)-1].name = sent.name
		}
	}
	// A +json type has a weight of its own: refusing one does not refuse JSON.
	var dialect offer
	stated := false
	for element := range elements(accept) {
		entry, ok := parseMediaType(element)
		if !ok {
			continue
		}
		stated = true
		for i := range offers {
			offers[i].weigh(entry)
		}
		if entry.q > dialect.q && isDialect(entry) && slices.Contains(formats, JSON) && (!namesProtojson(entry.name) || isMessage()) {
			dialect = offer{JSON, entry.name, entry.q, suffixed}
		}
	}
	own := sent.format()
	for _, o := range append(offers, dialect) {
		if !stated && o.format != "" {
			o.q = 1
		}
		if o.q > 0 && o.beats(best, own) {
			best = o
		}
	}
	return best, best.q > 0
}

// weigh lets the most specific entry decide, and among those the highest q-value. The
// aliases of a format count as one name, so q=0 for any refuses them all, unless another
// is asked for.
func (o *offer) weigh(entry mediaType) {
	var s specificity
	switch {
	case entry.name == "*/*":
		s = anyType
	case entry.name == "application/*":
		s = anyApplication
	case entry.name == "application/*+json" && o.format == JSON:
		s = anyJSON
	case aliasOf(entry.name) == o.format && entry.format() == o.format:
		s = named
	default:
		return
	}
	if s > o.specificity || s == o.specificity && entry.q > o.q {
		o.q, o.specificity = entry.q, s
		if s == named {
			o.name = entry.name
		} else if strings.HasPrefix(o.name, "text/") {
			o.name = o.format.MediaType() // application/* does not cover text/json
		}
	}
}

const problemType = "application/problem+json"

// isDialect reports whether JSON may be sent under a +json name. Clients list
// problem+json for errors, and would take an answer of that type for one.
func isDialect(m mediaType) bool {
	return hasJSONSuffix(m.name) && m.format() == JSON && m.name != problemType && !strings.Contains(m.name, "*")
}

// contentType returns the header for the offer. RFC 9996 requires the charset.
func (o offer) contentType() string {
	if namesProtojson(o.name) {
		return o.name + "; charset=utf-8"
	}
	return o.name
}

// beats compares two offers for a request whose body has the format own.
func (o offer) beats(other offer, own Format) bool {
	return cmp.Or(
		cmp.Compare(o.q, other.q),
		cmp.Compare(min(o.specificity, suffixed), min(other.specificity, suffixed)),
		cmp.Compare(o.familiarity(own), other.familiarity(own)),
	) > 0
}

// familiarity ranks a format by how surely the client knows it.
func (o offer) familiarity(own Format) int {
	switch o.format {
	case own:
		return 2
	case JSON:
		return 1
	}
	return 0
}

// varyByAccept tells caches that the answer depends on Accept, unless they know.
func varyByAccept(header http.Header) {
	for name := range elements(header["Vary"]) {
		if name == "*" || strings.EqualFold(name, "Accept") {
			return
		}
	}
	header.Add("Vary", "Accept")
}
