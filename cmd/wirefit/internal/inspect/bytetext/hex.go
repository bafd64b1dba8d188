package bytetext

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	// listStart is how Go source and %#v open a slice of bytes.
	listStart = regexp.MustCompile(`^\s*\[\d*\](byte|uint8)\s*`)
	// cArray is what xxd -i prints around the digits.
	cArray      = regexp.MustCompile(`^[\w\s]+\[\d*\]\s*=\s*\{([^}]*)\};[\w\s=;]*$`)
	decimalList = regexp.MustCompile(`^\s*[\[{]\s*(-?(0|[1-9]\d{0,2})\b[\s,]*)+[\]}]\s*$`)
	decimal     = regexp.MustCompile(`-?\d+`)
	pythonBytes = regexp.MustCompile(`^\s*b(?:'(.*)'|"(.*)")\s*$`)
)

// Hex decodes pairs of hex digits, with or without 0x, \x and separators. It also takes a
// dump with offsets, a bytes literal of Python, and a list of decimal numbers in brackets,
// as Go prints a slice. For those, form names what it took the text for.
func Hex(text string) (data []byte, form string, err error) {
	start := len(listStart.FindString(text))
	if decimalList.MatchString(text[start:]) {
		data, err = decimals(text, start)
		return data, "a list of decimal bytes", err
	}
	if at := pythonBytes.FindStringSubmatchIndex(text); at != nil {
		data, err = literal(text, max(at[2], at[4]), max(at[3], at[5]))
		return data, "a bytes literal", err
	}
	if isDump(text) {
		data, err = dump(text)
		return data, "a hex dump", err
	}
	end := len(text)
	if at := cArray.FindStringSubmatchIndex(text); at != nil {
		start, end = at[2], at[3]
	}
	data, err = pairs(text, start, end)
	return data, "hex text", err
}

func decimals(text string, start int) (data []byte, err error) {
	for at := decimal.FindStringIndex(text[start:]); at != nil; at = decimal.FindStringIndex(text[start:]) {
		n, _ := strconv.Atoi(text[start+at[0] : start+at[1]]) // of three digits at most
		if n < -128 || n > 255 {                              // Java's bytes are signed
			return nil, errorAt(text, start+at[0], "%d is not a byte", n)
		}
		data, start = append(data, byte(n)), start+at[1]
	}
	return data, nil
}

func literal(text string, start, end int) (data []byte, err error) {
	for rest := text[start:end]; rest != ""; {
		if strings.HasPrefix(rest, `\'`) || strings.HasPrefix(rest, `\"`) {
			rest = rest[1:]
		}
		r, wide, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil || wide {
			return nil, errorAt(text, end-len(rest), "this is not a byte of a bytes literal")
		}
		data, rest = append(data, byte(r)), tail
	}
	return data, nil
}

// pairs returns the bytes that text spells from start to end.
func pairs(text string, start, end int) (data []byte, err error) {
	var digits []byte // of one word, which may go on in the next line
	for i := start; i < end; {
		prefixed := hasPrefix(text[i:end])
		if prefixed {
			i += 2
		}
		word := i
		for i < end && isHexDigit(text[i]) && !hasPrefix(text[i:end]) {
			i++
		}
		if prefixed && i-word == 1 {
			digits = append(digits, '0')
		}
		digits = append(digits, text[word:i]...)
		r, size := utf8.DecodeRuneInString(text[i:end])
		switch {
		case r == '*':
			return nil, errorAt(text, i, "a star stands for repeated rows, and no offset tells how many; make the dump with -v")
		case i < end && !hasPrefix(text[i:end]) && !isSpace(r) && !strings.ContainsRune(`,:;-[]{}"'`, r):
			return nil, errorAt(text, i, "%s is not a hex digit", characterAt(text, i))
		case prefixed && i == word:
			return nil, errorAt(text, i, "no digit follows %s", text[word-2:word])
		case len(digits)%2 == 0:
			data, _ = hex.AppendDecode(data, digits) // checked above
			digits = digits[:0]
		case r != '\n' && r != '\r' || strings.TrimSpace(text[i:end]) == "":
			return nil, errorAt(text, word, "an odd number of hex digits; each byte takes two")
		}
		if !hasPrefix(text[i:end]) {
			i += size
		}
	}
	return data, nil
}

func hasPrefix(s string) bool {
	return len(s) >= 2 && (s[0] == '0' || s[0] == '\\') && (s[1] == 'x' || s[1] == 'X')
}

func isHexDigit(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
}
