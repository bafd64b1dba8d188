// Package ownership defines the type Ownership of the packages json, msgpack and
// proto. It is one type, so one value serves the Config of each. Those packages
// repeat its constants, and programs need not import this one.
package ownership

import "strconv"

// A Mode says what memory decoded values share.
type Mode uint8

const (
	// Shared lets the text of one call, and values of under 16 bytes without
	// pointers, share blocks of at most 512 bytes. All else has its own allocation.
	// So a kept value holds what it reaches and those blocks, and nothing more.
	Shared Mode = iota

	// Separate gives each value its own allocation. Choose it to keep one short
	// string from each of very many messages.
	Separate

	// Aliased lets decoded values point into the input of Unmarshal, which must then
	// never change. Each codec says which values do. A Decoder treats it as Shared.
	Aliased
)

// String returns the name of the constant, such as "Shared".
func (m Mode) String() string {
	if m > Aliased {
		return "Ownership(" + strconv.Itoa(int(m)) + ")"
	}
	return [...]string{Shared: "Shared", Separate: "Separate", Aliased: "Aliased"}[m]
}
