// Package protojson writes and reads Protobuf messages as JSON.
package protojson
