package infer

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// An auditor reads the samples against the finished shape, so that a loss is
// listed at every path where it happens and at no other.
type auditor struct {
	c      *jsonwalk.Cursor
	path   []byte
	keys   [][]byte // of the objects being read
	listed map[Loss]bool
	losses []Loss
}

func findLosses(root *shape, messages []*jsonwalk.Cursor) []Loss {
	a := auditor{path: []byte(jsonwalk.Root), listed: map[Loss]bool{}}
	for _, a.c = range messages {
		a.value(root)
	}
	return a.losses
}

func (a *auditor) lose(reason string) {
	if loss := (Loss{string(a.path), reason}); !a.listed[loss] {
		a.listed[loss] = true
		a.losses = append(a.losses, loss)
	}
}

func (a *auditor) checkText(text []byte) {
	if !utf8.Valid(text) {
		a.lose("half a surrogate pair or invalid UTF-8 becomes U+FFFD")
	}
}

func (a *auditor) value(s *shape) {
	switch k := a.c.Kind(); {
	case s.isRaw():
		a.c.Value()
	case k == jsonwalk.String:
		a.checkText(jsonwalk.Unquote(a.c.Value()))
	case k == jsonwalk.Array:
		for range a.c.Elements() {
			a.inside(s, jsonwalk.Element)
		}
	case k == jsonwalk.Object:
		a.object(s)
	default:
		a.c.Value()
	}
}

// inside reads a value of a list or a map. All that an open value holds is
// reported at the open value's own path.
func (a *auditor) inside(s *shape, step string) {
	if s.kind == openKind {
		a.value(s)
		return
	}
	a.path = append(a.path, step...)
	a.value(s.elem)
	a.path = a.path[:len(a.path)-len(step)]
}

func (a *auditor) object(s *shape) {
	base := len(a.keys)
	for key := range a.c.Members() {
		a.keys = append(a.keys, key)
		if s.kind == recordKind {
			a.member(s.record.byKey[string(key)], jsonwalk.KeyStep(string(key)))
			continue
		}
		a.checkText(key)
		a.inside(s, jsonwalk.AnyKey)
	}
	keys := a.keys[base:]
	slices.SortFunc(keys, bytes.Compare)
	if len(slices.CompactFunc(keys, bytes.Equal)) < len(keys) {
		a.lose("a key is repeated, and only one value is kept")
	}
	a.keys = a.keys[:base]
}

func (a *auditor) member(m *member, step string) {
	a.path = append(a.path, step...)
	switch {
	case m == nil:
		a.lose("no Go struct tag can spell this key")
		a.c.Value()
	case m.optional && !m.isRaw() && a.c.Kind() == jsonwalk.Null:
		a.lose("both null and missing occur, and null comes back as missing")
		a.c.Value()
	default:
		a.value(m.shape)
	}
	a.path = a.path[:len(a.path)-len(step)]
}
