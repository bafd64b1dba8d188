// Package realtypes tests the library on the types of other projects that services have:
// UUIDs, decimals, and the messages of gogo/protobuf and Kubernetes.
package realtypes
