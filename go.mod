module github.com/wirefit/wirefit

go 1.26.0

require (
	golang.org/x/sys v0.51.0
	google.golang.org/protobuf v1.36.12
)
