// Package defaults holds the codecs that behave as Connect's own do.
package defaults

import (
	"math"

	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

// Connect limits the size of a message itself. Without a MaxSize, UnmarshalRead would
// hold it to 4 MiB whatever the user has told Connect.
var (
	Proto = must.Get(proto.New(proto.Config{MaxSize: math.MaxInt}))
	JSON  = must.Get(protojson.New(protojson.Config{MaxSize: math.MaxInt, DiscardUnknown: true}))
)
