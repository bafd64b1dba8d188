package zoo

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"time"

	other "github.com/wirefit/wirefit/zootest/other"
)

// sample: {"id":"7","items":[{"sku":"a"},null],"price":{"Units":3,"Currency":"EUR","Seal":{"Marks":[1]}},"box":{"held":[{"held":1}]},"created":"2020-01-02T03:04:05Z","note":"n","Level":-2,"Twice":1,"Wrong":"w"}
// sample: {}
type Order struct {
	ID    int64                       `json:"id,string"`
	Items []*Item                     `json:"items,omitempty"`
	Price other.Money                 `json:"price"`
	Box   other.Box[[]other.Box[int]] `json:"box"`
	Level int32                       `protobuf:"1,zigzag"`
	Twice int32                       `protobuf:"1"`
	Wrong string                      `protobuf:"9,fixed"`
	Audit
	mu   sync.Mutex
	Done chan bool `json:"-"`
}

type Item struct {
	SKU string `json:"sku"`
}

type Audit struct {
	Created time.Time `json:"created,omitzero"`
	Note    string    `json:"note,omitempty"`
}

// sample: {"Root":{"Kids":[{"Level":3,"Kids":[{"Tag":"x"}]}],"Next":{"On":true},"ByTag":{"a":{"Level":1}}},"Inline":[{"A":[{"B":1}],"Empty":{}}],"Forest":{"a":[{"b":[]}]},"Pair":[{"X":1},{"X":2}],"Only":{"k":{"Y":1}}}
type Private struct {
	Root   branch
	Inline []struct {
		A     []struct{ B level }
		Empty struct{}
	}
	Forest forest
	Pair   [2]struct{ X int }
	Only   map[tag]*struct{ Y int }
}

type (
	level  int8
	tag    string
	on     bool
	forest map[tag][]forest
	branch struct {
		Level level
		Tag   *tag
		On    on
		Kids  []branch
		Next  *branch
		ByTag map[tag]branch
	}
)

// sample: {"A":1,"Shadowed":2,"Tagged":3,"named":{"sku":"a"}}
// sample: {"Count":0,"At":"2020-01-01T00:00:00Z","List":[]}
// sample: {"Count":2,"Opt":"x","Ptr":1,"Open":[1],"List":[1],"Inner":{"sku":"s"},"Wait":5}
type Embedding struct {
	left
	right
	*Extra
	Item     `json:"named"`
	Shadowed int
}

type left struct{ A, Tie, Shadowed, Tagged int }

type right struct {
	Tie   int
	Other int `json:"Tagged"`
}

type Extra struct {
	Count int
	Opt   string        `json:",omitempty"`
	Ptr   *int          `json:",omitempty"`
	Open  Any           `json:",omitempty"`
	Wait  time.Duration `json:",omitempty"`
	At    time.Time
	List  []int
	Inner Item
}

// sample: {"Addr":"10.0.0.1","Color":"green","Colors":["red"],"ByAddr":{"::1":"red"},"Cents":"1.50","PCents":"0.01","Loud":"A","Defaults":{"N":2}}
// sample: {"Defaults":{}}
type Methods struct {
	Addr     netip.Addr `json:",omitzero"`
	Color    Color      `json:",omitempty"`
	Colors   []Color
	ByAddr   map[netip.Addr]Color
	Cents    cents
	PCents   *cents
	Loud     Loud
	Defaults Defaults
}

type Color uint8

func (c Color) MarshalText() ([]byte, error) {
	if c == 0 {
		return nil, fmt.Errorf("no color")
	}
	return []byte([]string{1: "red", 2: "green"}[c]), nil
}

func (c *Color) UnmarshalText(text []byte) error {
	if *c = map[string]Color{"red": 1, "green": 2}[string(text)]; *c == 0 {
		return fmt.Errorf("%s is no color", text)
	}
	return nil
}

type cents struct{ whole, part int }

func (c *cents) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `"%d.%02d"`, c.whole, c.part), nil
}

func (c *cents) UnmarshalJSON(text []byte) error {
	_, err := fmt.Sscanf(string(text), `"%d.%d"`, &c.whole, &c.part)
	return err
}

// Loud only writes itself.
type Loud string

func (l Loud) MarshalJSON() ([]byte, error) { return json.Marshal(strings.ToUpper(string(l))) }

// Defaults only reads itself.
type Defaults struct{ N int }

func (d *Defaults) UnmarshalJSON(text []byte) error {
	type plain Defaults
	d.N = 7
	return json.Unmarshal(text, (*plain)(d))
}

// sample: {"Rings":[[[1,2],[0,0]],null],"Cube":[[1,2],[3,4]],"Items":[{"sku":"a"},null]}
// sample: {}
type Arrays struct {
	Rings [][][2]float64
	Cube  [2][2]State `json:",omitzero"`
	Items [2]*Item
}

// sample: [{"sku":"a"},null]
// sample: null
type List []*Item

// sample: {"a":[{"Level":1}]}
type Alias = map[string][]branch

// sample: "x"
type Word string

// sample: {"a":[1]}
type Open = any

// sample: "2020-01-01T00:00:00Z"
type Instant = time.Time

// sample: {"sku":"a"}
// sample: null
type Pointer = *Item

// sample: {"a":{"b":{}}}
type Folder map[string]Folder

// sample: "2.50"
type Price = cents

// sample: {"X":[1]}
type Unnamed = struct{ X []level }
