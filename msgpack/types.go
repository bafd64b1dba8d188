package msgpack

// Marshaler is a type that encodes itself, as exactly one value.
type Marshaler interface {
	MarshalMsgpack() ([]byte, error)
}

// Unmarshaler is a type that decodes itself from one value, which is never
// nil. It may keep the bytes, which share memory as the [Ownership] says.
type Unmarshaler interface {
	UnmarshalMsgpack([]byte) error
}

// RawMessage is one encoded value, kept or written as it is. An empty one is nil.
type RawMessage []byte

// Ext is the value of an extension that has no Go type of its own.
type Ext struct {
	Type int8
	Data []byte
}
