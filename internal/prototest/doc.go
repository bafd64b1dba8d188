// Package prototest holds what the tests of packages proto and protojson share: random
// schemas, the means to run a test on the Go code generated from them, and random
// messages of any generated type. It imports neither codec.
package prototest
