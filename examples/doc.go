// Package examples holds sample data to try the command on. The data is synthetic: the
// generators of the standard workloads produce it.
package examples

//go:generate go run generate.go
