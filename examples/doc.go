// Package examples holds sample data to try the command on. The data is made
// up by the generators of the standard workloads and describes nobody.
package examples

//go:generate go run generate.go
