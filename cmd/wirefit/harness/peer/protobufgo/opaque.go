package protobufgo

import (
	"errors"

	"google.golang.org/protobuf/proto"
)

// A message is a pointer to the generated struct T.
type message[T any] interface {
	*T
	proto.Message
}

// ToOpaque continues a conversion to a message of the open API, so that it ends in the same
// message of the opaque API. Values go through protobuf-go's bytes, and that is never timed.
func ToOpaque[Opaque, User, Open any, P message[Opaque], Q message[Open]](to func(*User) (*Open, error)) func(*User) (*Opaque, error) {
	return func(user *User) (*Opaque, error) {
		open, err := to(user)
		if err != nil {
			return nil, err
		}
		opaque := new(Opaque)
		return opaque, transfer(Q(open), P(opaque))
	}
}

// FromOpaque is the reverse of [ToOpaque]. Since that marks no zero scalar as present, one
// that is present is an error, which the user's type would not show.
func FromOpaque[Opaque, User, Open any, P message[Opaque], Q message[Open]](from func(*Open, *User) error) func(*Opaque, *User) error {
	return func(opaque *Opaque, user *User) error {
		open := new(Open)
		if err := transfer(P(opaque), Q(open)); err != nil {
			return err
		}
		if proto.Size(P(opaque)) != proto.Size(Q(open)) {
			return errors.New("a field that was absent is present")
		}
		return from(open, user)
	}
}

func transfer(from, to proto.Message) error {
	data, err := proto.Marshal(from)
	if err != nil {
		return err
	}
	return proto.Unmarshal(data, to)
}
