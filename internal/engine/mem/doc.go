// Package mem turns addresses into typed values and decides where decoded
// values live. No other package of the library imports unsafe, outside tests.
//
// It assumes three things of Go's memory, each pinned by a test: a slice is a
// pointer, a length and a capacity; an interface is a type word and a data
// word; and the data word is the value itself for pointer-shaped types and
// points to it for all others. Whatever holds pointers is allocated, copied and
// cleared through package reflect, so the collector sees all that it must.
//
// Each unchecked operation states its precondition. Under the build tag
// checkbounds, one that would reach outside its object or buffer panics.
package mem
