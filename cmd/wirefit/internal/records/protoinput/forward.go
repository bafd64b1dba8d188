// Package protoinput has moved to protosource, protosample and protocheck.
package protoinput

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// Moved.
type (
	Schema = protosource.Schema
	Source = protosource.Source
	Set    = protosample.Set
)

// Moved.
var (
	Open      = protosource.Open
	Unmarshal = protocheck.Unmarshal
)
