package enginetest

import "slices"

// Damage returns a copy of data with one to three faults: bytes cut off,
// dropped, repeated or flipped, or one of tokens put in. The tokens should be
// pieces that mean something in the format.
func Damage(r Rand, data []byte, tokens ...string) []byte {
	data = slices.Clone(data)
	for range Pick(r, 1, 1, 1, 2, 3) {
		at := r.IntN(len(data) + 1)
		next := min(at+1, len(data))
		end := min(next+r.IntN(8), len(data))
		switch r.IntN(7) {
		case 0:
			data = data[:at]
		case 1:
			data = slices.Delete(data, at, Pick(r, next, end))
		case 2:
			data = slices.Insert(data, at, slices.Clone(data[at:end])...)
		case 3:
			if at < len(data) {
				data[at] ^= 1 << r.IntN(8)
			}
		case 4:
			data = slices.Replace(data, at, next, []byte(Pick(r, tokens...))...)
		case 5:
			data = slices.Insert(data, at, []byte(Pick(r, tokens...))...)
		default:
			data = append(data, Pick(r, tokens...)...)
		}
	}
	return data
}
