package jsondiff

import "github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"

// A node is one value of a parsed text.
type node struct {
	kind     jsonwalk.Kind
	key      string // if the value is a member of an object
	keyText  []byte // the key as written
	text     []byte
	children []node
}

func parse(c *jsonwalk.Cursor) *node {
	n := new(node)
	n.read(c)
	return n
}

func (n *node) read(c *jsonwalk.Cursor) {
	n.kind = c.Kind()
	n.text = c.Spanning(func() {
		switch n.kind {
		case jsonwalk.Array:
			for range c.Elements() {
				n.readChild(c, node{})
			}
		case jsonwalk.Object:
			for key := range c.QuotedMembers() {
				n.readChild(c, node{key: string(jsonwalk.Unquote(key)), keyText: key})
			}
		default:
			c.Value()
		}
	})
}

func (n *node) readChild(c *jsonwalk.Cursor, child node) {
	n.children = append(n.children, child)
	n.children[len(n.children)-1].read(c)
}

// members returns an object's members in order and by key. Of a repeated key only
// the last is among them.
func (n *node) members() ([]*node, map[string]*node) {
	byKey := make(map[string]*node, len(n.children))
	for i := range n.children {
		byKey[n.children[i].key] = &n.children[i]
	}
	list := make([]*node, 0, len(byKey))
	for i := range n.children {
		if m := &n.children[i]; len(byKey) == len(n.children) || byKey[m.key] == m {
			list = append(list, m)
		}
	}
	return list, byKey
}

// isEmpty reports whether the value is [], {} or "".
func (n *node) isEmpty() bool {
	if n.kind == jsonwalk.Array || n.kind == jsonwalk.Object {
		return len(n.children) == 0
	}
	return string(n.text) == `""`
}
