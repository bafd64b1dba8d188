package msgwalk

import "fmt"

// heads has what each first byte says about its value, and names has the specification's name for it.
var heads, names = formats()

func formats() (heads [256]Head, names [256]string) {
	add := func(code int, name string, kind Kind, size, n int) {
		heads[code], names[code] = Head{Kind: kind, Code: byte(code), Size: uint8(size), N: uint64(n)}, name
	}
	fixed := func(first, count int, name string, kind Kind, lowest int) {
		for i := range count {
			add(first+i, name, kind, 1, lowest+i)
		}
	}
	fixed(0x00, 128, "positive fixint", Uint, 0)
	fixed(0x80, 16, "fixmap", Map, 0)
	fixed(0x90, 16, "fixarray", Array, 0)
	fixed(0xa0, 32, "fixstr", Str, 0)
	fixed(0xc0, 1, "nil", Nil, 0)
	fixed(0xc1, 1, "never used", Invalid, 0)
	fixed(0xc2, 1, "false", Bool, 0)
	fixed(0xc3, 1, "true", Bool, 1)
	fixed(0xe0, 32, "negative fixint", Int, -32)

	sized := func(first int, name string, kind Kind, widths ...int) {
		for i, width := range widths {
			size := 1 + width
			if kind == Ext {
				size++ // for the type
			}
			add(first+i, fmt.Sprint(name, " ", 8*width), kind, size, 0)
		}
	}
	sized(0xc4, "bin", Bin, 1, 2, 4)
	sized(0xc7, "ext", Ext, 1, 2, 4)
	sized(0xca, "float", Float32, 4)
	sized(0xcb, "float", Float64, 8)
	sized(0xcc, "uint", Uint, 1, 2, 4, 8)
	sized(0xd0, "int", Int, 1, 2, 4, 8)
	sized(0xd9, "str", Str, 1, 2, 4)
	sized(0xdc, "array", Array, 2, 4)
	sized(0xde, "map", Map, 2, 4)
	for i := range 5 {
		add(0xd4+i, fmt.Sprint("fixext ", 1<<i), Ext, 2, 1<<i)
	}
	return heads, names
}
