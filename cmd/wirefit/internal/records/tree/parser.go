package tree

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Parser reads the messages of one input. Its guesses at fields without a schema draw on
// all the messages that it has read.
type Parser struct {
	Schema   *protocheck.Type // may be nil
	Visitor  Visitor
	OnDamage func(Damage)

	root  protoreflect.MessageDescriptor // the type of the message, or nil
	data  []byte
	base  int64   // the offset of data
	nodes []*Node // one for each depth, used again and again
	depth int     // how many of them are open
	cuts  int     // damages so far that were Cut

	types       map[protoreflect.FieldDescriptor]string
	keys        map[protoreflect.MessageDescriptor]map[string]protoreflect.FieldDescriptor
	history     fieldHistory
	historySize int
	textEnd     int // data is text from the latest payload that was tried up to here
}

// Parse reads the message of a frame.
func (p *Parser) Parse(format records.Format, f *records.Frame) {
	if p.root = nil; p.Schema != nil {
		p.root = p.Schema.Message
	}
	if format == records.Msgpack {
		p.msgpack(f.Message, f.MessageOffset, f.Bounded())
		return
	}
	if p.Schema != nil && f.Confluent != nil {
		var err error
		if p.root, err = p.Schema.At(f.Confluent.Indexes); err != nil {
			p.start(f.Message, f.MessageOffset)
			p.report(0, Damage{Cause: err.Error()})
		}
	}
	p.proto(f.Message, f.MessageOffset, f.Bounded())
}

func (p *Parser) start(data []byte, base int64) {
	p.data, p.base, p.textEnd = data, base, -1
}

// open returns a node to fill in, hand to the Visitor, and close.
func (p *Parser) open(role Role, pos int) *Node {
	if p.depth == len(p.nodes) {
		p.nodes = append(p.nodes, new(Node))
	}
	n := p.nodes[p.depth]
	p.depth++
	*n = Node{Role: role, Offset: p.base + int64(pos), Also: n.Also[:0]}
	return n
}

func (p *Parser) close(n *Node, end int) {
	n.Size = int(p.base + int64(end) - n.Offset)
	p.Visitor.Leave(n)
	p.depth--
}

// unread accounts for bytes that follow damage.
func (p *Parser) unread(pos, end int) {
	if pos < end {
		n := p.open(Unread, pos)
		n.Value = Value{Kind: Bytes, Bytes: p.data[pos:end]}
		p.Visitor.Enter(n)
		p.close(n, end)
	}
}

// report completes d as damage at pos, within the open nodes.
func (p *Parser) report(pos int, d Damage) {
	var path strings.Builder
	path.WriteString(jsonwalk.Root)
	for i, n := range p.nodes[:p.depth] {
		switch {
		case i == pathEnds && p.depth > 2*pathEnds:
			path.WriteString("…")
		case i >= pathEnds && i < p.depth-pathEnds, n.Role == Key:
		case n.Role == Element:
			fmt.Fprintf(&path, "[%d]", n.Number)
		default:
			path.WriteString(n.Step())
		}
	}
	if d.Cut {
		p.cuts++
	}
	d.Offset, d.Path = p.base+int64(pos), path.String()
	p.OnDamage(d)
}

// pathEnds is how many steps are kept at each end of a long path.
const pathEnds = 10

// tooDeep reports whether the innermost open node may have no children.
func (p *Parser) tooDeep() bool { return p.depth > records.MaxDepth }

var depthLimit = Damage{Cause: fmt.Sprintf("the nesting passes the limit of %s", text.Count(records.MaxDepth, "level")), Limit: true}
