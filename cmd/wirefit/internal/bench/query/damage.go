package query

import "fmt"

// A Place is where a fault lies, seen from the value that is wanted.
type Place string

// The places, in the order of the text.
const (
	Before Place = "before"
	Within Place = "within"
	After  Place = "after"
)

// Places lists them all.
func Places() []Place { return []Place{Before, Within, After} }

// DamagedKey is the path that is wanted of a [Damaged] message.
const DamagedKey = "wanted"

// A Damaged message has one fault, for which encoding/json refuses it.
type Damaged struct {
	Fault   string
	Place   Place
	Message []byte
}

var faults = []struct{ name, text string }{
	{"a misspelt literal", `[1,ture]`},
	{"a malformed number", `[1,1.e5]`},
	{"a missing comma", `[1 2]`},
	{"a trailing comma", `{"a":1,}`},
	{"a wrong bracket", `[{"a":1]}`},
	{"a bad escape", `["a\x"]`},
	{"a raw line break in a string", "[\"a\nb\"]"},
}

// Damage returns a message for each fault in each place.
func Damage() []Damaged {
	const sound = `["long enough to fill the vectors of a scan",1.5,true]`
	var all []Damaged
	for i, place := range Places() {
		for _, f := range faults {
			parts := [3]string{sound, sound, sound}
			parts[i] = f.text
			message := fmt.Appendf(nil, `{"first":%s,"before":%s,%q:%s,"after":%s,"last":%[1]s}`, sound, parts[0], DamagedKey, parts[1], parts[2])
			all = append(all, Damaged{f.name, place, message})
		}
	}
	return all
}
