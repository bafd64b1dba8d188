package mem

// A Bit is one bit within a value, such as that of a bool or one of a bitmap. The zero Bit
// is never set.
type Bit struct {
	Offset uintptr // of its byte
	Mask   uint8
}

// IsSet reports whether the bit is set in the value at p.
func (b Bit) IsSet(p Pointer) bool { return *As[uint8](p.Add(b.Offset))&b.Mask != 0 }

// Set sets the bit in the value at p.
func (b Bit) Set(p Pointer) { *As[uint8](p.Add(b.Offset)) |= b.Mask }
