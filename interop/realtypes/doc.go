// Package realtypes tests the library on third-party types that are common in services:
// UUIDs, decimals, and the messages of gogo/protobuf and Kubernetes.
package realtypes
