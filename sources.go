// Package wirefit holds the library's source files for the wirefit command, which
// compiles them on the user's machine. Programs have no use for it: the codecs are in
// the packages [github.com/wirefit/wirefit/json], [github.com/wirefit/wirefit/msgpack],
// [github.com/wirefit/wirefit/proto], [github.com/wirefit/wirefit/protojson] and
// [github.com/wirefit/wirefit/httpcodec].
package wirefit

import "io/fs"

//go:generate go run ./internal/listsources

// Sources returns the files that the library is built from, on any system, without
// tests. It exists because go:embed cannot reach from the command's module into this one.
func Sources() fs.FS { return sources }
