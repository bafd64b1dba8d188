// Package rpctest tests the codecs within grpc-go and connect-go, with each framework's own
// codec at the other end.
package rpctest
