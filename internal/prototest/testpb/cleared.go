package testpb

// Cleared returns an opaque message whose fields were set and then cleared or emptied. Only
// the bitmap says that those with a default are gone: they still hold their values.
func Cleared() *OpaqueKinds {
	m := OpaqueKinds_builder{
		Number: new(int32(1)), Text: new("x"), Blob: []byte("x"), Closed: Closed_CLOSED_ONE.Enum(), Ratio: new(2.5),
		OptBytes: []byte("x"), OptString: new("x"), Child: new(OpaqueKinds), Trees: []*OpaqueTree{{}}, PickInt32: new(int32(1)),
	}.Build()
	for _, clearField := range []func(){
		m.ClearNumber, m.ClearText, m.ClearBlob, m.ClearClosed, m.ClearRatio, m.ClearOptBytes, m.ClearOptString, m.ClearChild, m.ClearChoice,
	} {
		clearField()
	}
	m.SetTrees(nil)
	return m
}
