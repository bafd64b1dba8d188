// The path lies below the command's, so that these tests may import its internal
// packages. All that they need comes from the other modules of go.work.
module github.com/wirefit/wirefit/cmd/wirefit/interop

go 1.26.0
