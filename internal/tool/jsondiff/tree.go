package jsondiff

import "github.com/wirefit/wirefit/internal/tool/jsonwalk"

// A node is one value of a parsed text.
type node struct {
	kind     jsonwalk.Kind
	key      *string // nil unless the value is a member of an object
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
				n.readChild(c, nil)
			}
		case jsonwalk.Object:
			for key := range c.Members() {
				n.readChild(c, new(string(key)))
			}
		default:
			c.Value()
		}
	})
}

func (n *node) readChild(c *jsonwalk.Cursor, key *string) {
	n.children = append(n.children, node{key: key})
	n.children[len(n.children)-1].read(c)
}

// byKey indexes an object's members. The last of a repeated key wins.
func (n *node) byKey() map[string]*node {
	members := make(map[string]*node, len(n.children))
	for i := range n.children {
		members[*n.children[i].key] = &n.children[i]
	}
	return members
}

// step returns the path step from the node's parent to it.
func (n *node) step() string {
	if n.key == nil {
		return jsonwalk.Element
	}
	return jsonwalk.KeyStep(*n.key)
}
