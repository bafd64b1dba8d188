package bytetext

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
)

func TestHex(t *testing.T) {
	const want = "\x0a\x03f'\xff"
	for _, text := range []string{
		"0a036627ff", "0A 03 66 27 FF\r\n", "0x0a036627ff", "0xa, 0x3, 0x66, 0x27, 0xff,", `\x0a\x03\x66\x27\xff`, `"\x0a036627ff"`,
		"0a:03:66:27:ff", "0A-03-66-27-FF", "0a0\r\n366\r\n27ff", "0x0a0x030x660x270xff", "[0a 03 66 27 ff]", "[]byte{0xa, 0x3, 0x66, 0x27, 0xff}",
		"[10 3 102 39 255]\n", "[10, 3, 102, 39, -1]", "[]uint8{10, 3, 102, 39, 255}", `b'\n\x03f\'\xff'`, `b"\n\x03f'\xff"`,
		"00000000: 0a03 6627 ff                             ..f'.\r\n",
		"00000000  0a 03 66 27 ff                                    |..f'.|\n00000005\n",
	} {
		if got, _, err := Hex(text); err != nil || string(got) != want {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}

func TestBase64(t *testing.T) {
	const want = "\xfb\xff\xfe\x01"
	for _, text := range []string{"+//+AQ==", "+//+AQ", "-__-AQ==\n", "+//\r\n+AQ=\r\n=", `"+//+AQ=="`, "+w==//4B"} {
		if got, err := Base64(text); err != nil || string(got) != want {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	fromHex := func(text string) ([]byte, error) { b, _, err := Hex(text); return b, err }
	for _, c := range []struct {
		decode     func(string) ([]byte, error)
		text, want string
	}{
		{fromHex, "0a 03\n66 g1", `line 2, column 4: "g" is not a hex digit`},
		{fromHex, "0a \x1b", `"\x1b" is not`},
		{fromHex, "0a 3 66", "column 4: an odd number"},
		{fromHex, "0a036\n", "an odd number"},
		{fromHex, "0a 0x", "no digit follows 0x"},
		{fromHex, "[10 300]", "300 is not a byte"},
		{fromHex, "0000000 001412 023546\n0000004\n", "column 9: this dump does not list bytes"},
		{fromHex, "0000000  10   3 102\n0000003\n", "this dump does not list bytes"},
		{fromHex, "00000000: 2766030a 203231ff  ..f'.12 \n", "this dump does not list bytes"},
		{fromHex, "00000000: 00001010 01100110  .f\n", "this dump does not list bytes"},
		{fromHex, " 00 00\n*\n 01\n", "line 2, column 1: a star stands for"},
		{fromHex, "0000000" + strings.Repeat(" 0000", 8) + "\n*\n0000100\n", "line 2, column 1: the offsets do not tell"},
		{fromHex, "0000   0a 03\nno row\n", "line 2, column 1: this is not a row"},
		{fromHex, "00000000: 0a03  ..\n00000010: 66  f\n", "line 2, column 1: the offset should be 00000002"},
		{fromHex, "00000000: 0a03  ..\n*\nffffffff: 66  f\n", "limit of 64 MiB"},
		{Base64, "CgNm\nb2*8", `line 2, column 3: "*" is not base64`},
		{Base64, "CgNmb", "cut off"},
		{Base64, "CgNmb=", "before this padding"},
	} {
		if _, err := c.decode(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v; want %q", c.text, err, c.want)
		}
	}
}

func TestRead(t *testing.T) {
	for _, raw := range []string{"0a", "\xef\xbb\xbf0a", "\xff\xfe0\x00a\x00", "\xfe\xff\x000\x00a", "0\x00a\x00"} {
		if text, err := Read(strings.NewReader(raw)); err != nil || text != "0a" {
			t.Errorf("%q: %q, %v", raw, text, err)
		}
	}
}

func TestReadEndsLinesAlike(t *testing.T) {
	if text, err := Read(strings.NewReader("a\rb\r\nc\n")); err != nil || text != "a\nb\nc\n" {
		t.Errorf("%q, %v", text, err)
	}
}

func TestResembles(t *testing.T) {
	long := bytes.Repeat([]byte("\x0a\xfbxyz"), 3000)
	for text, want := range map[string]Kind{
		"08 96 01\n": HexText, "\xff\xfe0\x008\x00": HexText, "CJYB\n": Base64Text, ` {"a":1}`: JSONText, `[{"a":1}]`: JSONText,
		hex.EncodeToString(long): HexText, hex.Dump(long): HexText, fmt.Sprintf("% #x", long): HexText, base64.StdEncoding.EncodeToString(long): Base64Text,
		"": "", "\x08\x96\x01": "", "\x0a\x03abc": "", "\x81\xa1a\x01": "", "hi": "", "some words": "",
	} {
		if got := Resembles([]byte(text)); got != want {
			t.Errorf("%.40q: %q, want %q", text, got, want)
		}
	}
}
