// Package tree reads one Protobuf or MessagePack message, whole or damaged, as a tree
// of nodes that accounts for every byte. The tree is handed to a [Visitor] and never
// built, since its nodes would take a hundred times the memory of the message.
package tree

import (
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// A Visitor sees each node before and after its children. A node is valid until Leave
// returns.
type Visitor interface {
	Enter(*Node)
	Leave(*Node)
}

// A Role is what a node is to its parent.
type Role uint8

// The roles.
const (
	Record   Role = iota // a message with its framing; the parent of all others
	Field                // of a Protobuf message or group
	Root                 // a MessagePack message
	Element              // of an array
	Entry                // of a map: the key and its value
	Key                  // a key that has children or is cut off; a KeyValue follows it
	KeyValue             // the value of a Key
	Unread               // bytes that damage left without meaning
)

// Marks say what is unusual about a node.
type Marks uint16

// The marks.
const (
	Unknown    Marks = 1 << iota // the schema lacks the field, key or enum value
	Mistyped                     // the wire type does not suit the declared type
	Invalid                      // the value is none of its type, as a string that is not UTF-8
	Overlong                     // a varint has more bytes than it needs
	Cut                          // part of the node is missing
	Compressed                   // a record whose children count offsets from its decompressed start
	Trailers                     // a record of gRPC-Web or Connect that holds text and no message
	Blank                        // a record that is a line with nothing on it
)

// Names returns a word for each mark.
func (m Marks) Names() (names []string) {
	for i, name := range [...]string{"unknown", "mistyped", "invalid", "overlong", "cut", "compressed", "trailers", "blank"} {
		if m&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A Node is a run of bytes with one meaning.
type Node struct {
	Role   Role
	Marks  Marks
	Branch bool  // all bytes but Tag and Head belong to children
	Offset int64 // of the first byte, which is that of the tag or key

	// Size counts all bytes, Tag those of the tags or the key, and Head those that give
	// a length or a count. Size and Tag may be short until Leave.
	Size, Tag, Head int

	Number   int    // of a Field; from 0 for an Element, and from 1 for a Record
	Name     string // of a Field, in the schema
	Key      Value  // of an Entry
	Wire     string // the wire type, or MessagePack's format
	Type     string // in the schema
	Singular bool   // the schema declares the Field, and not as repeated

	Confluent *records.ConfluentHeader // of a Record; may be nil

	IsExt   bool // the value is an extension of MessagePack
	ExtType int8

	Value Value
	Also  []Value // other readings of the same bytes, the likeliest first
	Note  string
}

// Step returns what the node adds to its parent's path.
func (n *Node) Step() string {
	switch {
	case n.Role == Field && n.Name != "":
		return jsonwalk.KeyStep(n.Name)
	case n.Role == Field:
		return "." + strconv.Itoa(n.Number)
	case n.Role == Element:
		return jsonwalk.Element
	case n.Role == Entry && len(n.Key.Bytes) > longestStep, n.Role == Key, n.Role == KeyValue:
		return jsonwalk.AnyKey
	case n.Role == Entry && n.Key.Kind == String:
		return jsonwalk.KeyStep(string(n.Key.Bytes))
	case n.Role == Entry:
		return "[" + n.Key.String() + "]"
	}
	return ""
}

// longestStep is the size past which a key is data, and not a name.
const longestStep = 200

// Damage is a place where the bytes break their format or pass a limit.
type Damage struct {
	Offset int64
	Path   string
	Cause  string
	Cut    bool // more bytes at the end could repair it
	Limit  bool
}
