module github.com/wirefit/wirefit/examples/orders

go 1.26.0

replace github.com/wirefit/wirefit => ../..

require (
	github.com/bufbuild/protocompile v0.14.1
	github.com/wirefit/wirefit v0.0.0
	google.golang.org/grpc v1.86.0
	google.golang.org/protobuf v1.36.12
)

require (
	golang.org/x/net v0.60.0 // indirect
	golang.org/x/sync v0.23.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.42.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20260921155816-b14227669459 // indirect
)
