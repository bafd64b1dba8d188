package mem

// Room returns how many elements lie in a row from element i on, for which [List.At] must
// have been called.
func (l *List) Room(i int) int { return l.slice.Cap - i }
