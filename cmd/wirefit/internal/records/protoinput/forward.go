// Package protoinput has moved to protosource, protosample and protocheck.
package protoinput

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// Schema has moved.
type Schema = protosource.Schema

// Source has moved.
type Source = protosource.Source

// Set has moved.
type Set = protosample.Set

// Moved.
var (
	Open      = protosource.Open
	Unmarshal = protocheck.Unmarshal
)
