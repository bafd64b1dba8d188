package study

import "github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"

type Format = result.Format
type Input = result.Input
type Limit = result.TypeLimit
type Study = result.Bench

const Version = result.Version
