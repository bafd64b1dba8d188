package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

var (
	// dataKey matches ids, hashes, dates, hosts, paths, addresses and headers.
	dataKey = regexp.MustCompile(`^\d+$|\d{3}$|^[0-9a-fA-F-]{16,}$|^\d{4}-\d\d|\w[./:@]\w|^/|^[A-Z]\w*(-[A-Z]\w*)+$`)
	// plainKey matches what programmers call a field.
	plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// mapName matches keys that by custom hold a map of strings.
	mapName = regexp.MustCompile(`(?i)(labels|annotations|headers|tags|parameters|params|variables|cookies|selector|attributes|^env|^limits|^requests)$`)
)

// findMaps decides top down, so that a map's values are examined together.
// mapKeys holds the keys under which a map has been found.
func findMaps(v *value, key string, mapKeys map[string]bool) {
	if v == nil {
		return
	}
	findMaps(v.elem, "", mapKeys)
	o := v.object()
	if o == nil {
		return
	}
	if o.form == undecided && o.isMap(key, mapKeys[key]) {
		o.becomeMap()
		mapKeys[key] = key != ""
	}
	findMaps(o.entry, "", mapKeys)
	for _, f := range o.fields {
		findMaps(&f.value, f.key, mapKeys)
	}
}

func (o *object) isMap(key string, mapElsewhere bool) bool {
	n := len(o.fields)
	switch {
	case n == 0:
		return false
	case o.share(naming.FitsTag) < 1:
		return true
	case !o.uniform(2):
		return n >= 16 && o.keyedByData() && o.sparse()
	case mapElsewhere || o.sparse():
		return true
	}
	first := o.typedFields()[0]
	if !first.has(sawArray | sawObject) {
		// Records such as log lines have dotted keys too, but always the same ones.
		return o.keyedByData() && (key != "" || !o.steady()) ||
			first.has(sawString) && (mapName.MatchString(key) || strings.EqualFold(key, "options") && !o.steady())
	}
	if o.keyedByData() || n >= 16 || n >= 3 && o.share(plainKey.MatchString) < 0.5 {
		return true
	}
	if first.elem != nil {
		return first.elem.has(sawString) && mapName.MatchString(key)
	}
	one := singular(key)
	return one != key && len(first.object().fields) >= 3 && (n > 1 || strings.HasSuffix(first.key, one))
}

func (o *object) keyedByData() bool { return o.share(dataKey.MatchString) >= 0.5 }

// share returns the fraction of keys that pass a test.
func (o *object) share(test func(key string) bool) float64 {
	n := 0
	for _, f := range o.fields {
		if test(f.key) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(o.fields)))
}

// steady reports whether several objects all had the same keys.
func (o *object) steady() bool {
	return o.count > 2 && !slices.ContainsFunc(o.fields, func(f *field) bool { return f.count < o.count })
}

// sparse reports whether keys seldom recur from one object to the next.
func (o *object) sparse() bool {
	total := 0
	for _, f := range o.fields {
		if 2*f.count > o.count {
			return false
		}
		total += f.count
	}
	n := len(o.fields)
	return n >= 4 && total == n || n >= 16 && 5*total < n*o.count
}

// uniform reports whether all values look alike, down to the given depth.
func (o *object) uniform(depth int) bool {
	typed := o.typedFields()
	return len(typed) > 0 && (2*len(typed) >= len(o.fields) || o.keyedByData()) &&
		!slices.ContainsFunc(typed, func(f *field) bool { return !alike(&typed[0].value, &f.value, depth) })
}

// typedFields returns the fields that were ever anything but null.
func (o *object) typedFields() []*field {
	return slices.DeleteFunc(slices.Clone(o.fields), func(f *field) bool { return !f.has(kinds) })
}

func alike(a, b *value, depth int) bool {
	if a == nil || b == nil || !a.has(kinds) || !b.has(kinds) {
		return true
	}
	if a.traits&kinds != b.traits&kinds {
		return false
	}
	if depth == 0 {
		return true
	}
	x, y := a.object(), b.object()
	if x == nil || len(x.fields) == 0 || len(y.fields) == 0 {
		return alike(a.elem, b.elem, depth-1)
	}
	return 3*commonKeys(x, y) >= 2*min(len(x.fields), len(y.fields)) ||
		y.share(plainKey.MatchString) < 0.5 && y.uniform(depth-1) && alike(&x.fields[0].value, &y.fields[0].value, depth-1)
}
