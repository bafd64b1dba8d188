package json

// Name returns "json", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "json" }
