module github.com/wirefit/wirefit/examples/orders

go 1.26.0

replace (
	github.com/wirefit/wirefit => ../..
	github.com/wirefit/wirefit/rpc => ../../rpc
)

require (
	github.com/bufbuild/protocompile v0.14.1
	github.com/wirefit/wirefit v0.0.0
	github.com/wirefit/wirefit/rpc v0.0.0
	google.golang.org/grpc v1.86.0
	google.golang.org/protobuf v1.36.12
)

require (
	golang.org/x/net v0.63.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20261208174415-ec42e8b014cb // indirect
)
