package bytetext

import (
	"encoding/hex"
	"os"
	"strings"
	"testing"
)

// The text beside the last row looks like digits, and the length is odd.
var dumped = "\x0a\x03f'\xff|12| ab cd:" + strings.Repeat("\x00", 48) + "ab cd"

// dumps.txt has each tool's name after ##, and then its dump of those bytes.
func TestDumps(t *testing.T) {
	file, err := os.ReadFile("testdata/dumps.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(file)+"## hex.Dump\n"+hex.Dump([]byte(dumped)), "## ")[1:] {
		tool, text, _ := strings.Cut(section, "\n")
		if got, _, err := Hex(text); err != nil || string(got) != dumped {
			t.Errorf("%s: %q, %v", tool, got, err)
		}
		if kind := Resembles([]byte(text)); kind != HexText {
			t.Errorf("%s resembles %q", tool, kind)
		}
	}
}

func TestLengthsAreNotOffsets(t *testing.T) {
	for _, text := range []string{"0000 0002 0801", "0000  0002  0801", "00000002 08 01", "00000000 02 08 01", "00 01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 0e 0f"} {
		if got, _, err := Hex(text); err != nil || hex.EncodeToString(got) != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%q: %x, %v", text, got, err)
		}
	}
}
