// Package time has types for another package to hold, and a misleading name.
package time

import "github.com/wirefit/wirefit/zootest/other/internal/secret"

type Money struct {
	Units    int64
	Currency Currency
	Seal     secret.Seal
}

type Currency string

type Box[T any] struct {
	Held T `json:"held"`
}
