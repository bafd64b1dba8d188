package tagform

import "testing"

func TestIsShort(t *testing.T) {
	for text, want := range map[string]bool{"1": true, "9,zigzag": true, ",unknown": true, "": false, "-": false, "varint,1,opt": false} {
		if IsShort(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestCutLong(t *testing.T) {
	for text, want := range map[string]bool{"group,4": true, "group,4,opt,name=a": true, "4": false, "": false} {
		if wire, number, ok := CutLong(text); ok != want || ok && (wire != "group" || number != "4") {
			t.Errorf("%q: got %q, %q, %v", text, wire, number, ok)
		}
	}
}
