package testpb

// Legacy is a message as protoc-gen-go wrote them before it had descriptors.
type Legacy struct {
	ID               *int32    `protobuf:"varint,1,req,name=id"`
	Deltas           []int64   `protobuf:"zigzag64,2,rep,name=deltas"`
	Name             *string   `protobuf:"bytes,3,opt,name=name,def=none"`
	Children         []*Legacy `protobuf:"bytes,4,rep,name=children"`
	XXX_unrecognized []byte    //nolint:revive // The name is that generator's.
}

// Reset clears m.
func (m *Legacy) Reset() { *m = Legacy{} }

func (*Legacy) String() string { return "legacy" }

// ProtoMessage marks a message.
func (*Legacy) ProtoMessage() {}
