package proto

// Name returns "proto", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "proto" }
