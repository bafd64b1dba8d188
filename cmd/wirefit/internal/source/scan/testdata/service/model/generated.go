// Code generated for a test. DO NOT EDIT.

package model

func (*Order) ProtoMessage()                      {}
func (*Order) Unmarshal([]byte) error             { return nil }
func (*Order) MarshalVT() ([]byte, error)         { return new(User).MarshalVT() }
func (*User) MarshalVT() ([]byte, error)          { return nil, nil }
func (*User) MarshalMsg(b []byte) ([]byte, error) { return b, nil }
func (*Event) Unmarshal([]byte) error             { return nil }
