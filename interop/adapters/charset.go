package adapters

import "github.com/wirefit/wirefit/json"

// WithCharset serves connect-go v1's second name for JSON.
type WithCharset struct{ *json.Codec }

// Name implements connect.Codec.
func (WithCharset) Name() string { return "json; charset=utf-8" }
