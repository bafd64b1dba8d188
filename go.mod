module github.com/wirefit/wirefit

go 1.26.0

// These are the oldest versions that pass the tests. protobuf counts the depth of maps
// differently before v1.36.11.
require (
	golang.org/x/sys v0.1.0
	google.golang.org/protobuf v1.36.11
)
