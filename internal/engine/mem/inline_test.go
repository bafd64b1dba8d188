package mem

import (
	"os/exec"
	"regexp"
	"testing"
	"unsafe"
)

func TestPointerIsOneWord(t *testing.T) {
	if size := unsafe.Sizeof(Pointer{}); (size == WordSize) == CheckBounds {
		t.Errorf("a Pointer has %d bytes, and CheckBounds is %v", size, CheckBounds)
	}
}

// The hot loops use these for each field, where a call would spill their registers.
func TestAccessorsInline(t *testing.T) {
	// Generic functions are compiled where they are used, so the codecs are built too.
	out, err := exec.Command("go", "build", "-tags=", "-gcflags=-m", ".", "../keys", "../typeinfo", "../../../msgpack", "../../../proto").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	inlined := map[string]bool{}
	for _, m := range regexp.MustCompile(`can inline (?:mem\.)?([\w.(*)]+)(?:\[go\.shape|\n)`).FindAllSubmatch(out, -1) {
		inlined[string(m[1])] = true
	}
	for _, name := range []string{
		"PointerTo", "StringData", "As", "AsSlice", "StringAt", "Load64", "Load32", "Target", "Box", "Unpack",
		"Pointer.IsNil", "Pointer.Add", "Pointer.Index", "Pointer.Raw", "Pointer.HoldsNil", "Pointer.Deref", "Pointer.SetPointer",
		"(*Slice).IsNil", "(*Slice).Elems", "(*Slice).Spare", "(*Interface).DataWord", "(*Type).Within", "(*List).At",
		"(*Buffer).Reserve", "(*Buffer).ReserveFront", "(*Buffer).At", "(*Buffer).Last",
		"(*Allocator).Take", "(*Allocator).TryAllocScalar", "Reader.At", "Reader.Byte", "Reader.Word",
		"CopyEnds", "Copy32", "CopyLong", "CopyBytes", "Fill",
		"(*Pattern).StartsAt", "(*Encoded).PutHead", "(*Source).IsEmpty", "Footprint.IsClear",
		"hashKey", "(*shortKey).startsAt", "(*shortKey).endsAt", "gatherBits", "(*encoder).code", "(*encoder).sized", "(*encoder).put",
	} {
		if !inlined[name] {
			t.Errorf("%s cannot be inlined", name)
		}
	}
}
