package msgpack

// Name returns "msgpack", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "msgpack" }
