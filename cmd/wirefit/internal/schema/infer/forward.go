package infer

import "github.com/wirefit/wirefit/cmd/wirefit/internal/schema"

// Hint is [schema.Note].
type Hint = schema.Note
