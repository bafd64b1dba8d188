package protojson_test

import (
	"slices"
	"strings"
)

// These are values at the edges of what each kind of field takes, on both sides.
var (
	numberLiterals = strings.Fields(`
		0 -0 -0.0 0e0 0E+5 0.0e-7 0e99999999999 1 -1 1.0 1.000000000000000000000 1.5 -0.5 1e0 1e2 1E+2 1e002 100e-2 101e-2 1e-1 1.25e2 1.25e1
		0.001e3 0.00000000000000000001e20 0.000000000000000000001e21 100000000000000000000000e-10 1.0e-0 10.0e-1 10.5e-1 1e19 1e20 1e2147483648
		2147483647 2147483648 -2147483648 -2147483649 4294967295 4294967296 2.147483647e9 9007199254740993
		9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 9.223372036854775807e18
		18446744073709551615 18446744073709551616 1.8446744073709551615e19 36893488147419103233 99999999999999999999
		3.4028235e38 3.4028235677973366e38 3.4028235677973367e38 -3.5e38 1e-46 1.00000005960464477539062500000000001 16777217
		1.7976931348623157e308 1.7976931348623159e308 -1e309 4.9e-324 2e-324 1e-999
		1e 0e 1e+ 1.5e- 01 -01 00 +1 - .5 1. 1.e2 0x10 1_0 1f NaN Infinity -Infinity`)
	quotedNumbers = []string{`" 1"`, `"1 "`, `"1 2"`, `"1,"`, `"1]"`, `"1e,"`, `"1\n"`, `"\u00a01"`, `"\u0031"`, `"\"1\""`, `"nan"`, `"Inf"`, `"+Infinity"`, `"N\u0061N"`}
	bytesLiterals = strings.Fields(`
		"AA" "AA==" "AA=" "AB==" "AAB" "AAB=" "A" "A===" "====" "AAAA" "AAAA=" "AAAAA" "+/+/" "-_-_" "+/-_" "_w" "_w==" "/w" "\/w==" "AA==AA=="
		"AAAA\n" "AA\r\n==" "AA\r\n\r\n==" "\nAAA" "AAAA\n\n\n\n" "\u0041A" "A\u0020AA" "éé"`)
	stringLiterals = []string{
		`""`, `"x"`, `"\u0000"`, `"\ud83d\ude00"`, `"\uD83D\uDE00"`, `"\ud83d"`, `"\ude00"`, `"\ud83dx"`, `"\ud83d\u0041"`, `"\ud83d\ud83d"`, `"\ude00\ud83d"`,
		`"\ufffd"`, "\"\ufffd\"", "\"\u2028\"", "\"\xff\"", "\"\xed\xa0\x80\"", "\"\\n\xc0\x80\"", "\"\t\"", "\"\x7f\"", `"\x"`, `"\u12"`, `"\u+123"`, `"\'"`, `'x'`,
	}
	enumLiterals = strings.Fields(`
		"COLOUR_RED" "colour_red" "COLOUR_" "C\u004fLOUR_RED" "CLOSED_FIVE" "ALIASED_SECOND" "lower_case" "NULL_VALUE" "ONE" "RENAMED_ONE" "one\u0020\"1\"" 5 7`)
	timeLiterals = strings.Fields(`
		"1970-01-01T00:00:00Z" "0001-01-01T00:00:00Z" "0000-12-31T23:59:59Z" "0000-12-31T23:59:59-00:01" "0001-01-01T00:00:00+00:01"
		"9999-12-31T23:59:59.999999999Z" "9999-12-31T23:59:59-00:01" "10000-01-01T00:00:00Z" "1969-12-31T23:59:59.5Z"
		"2024-02-29T12:00:00Z" "2023-02-29T12:00:00Z" "1900-02-29T12:00:00Z" "2024-04-31T12:00:00Z" "2024-00-10T12:00:00Z" "2024-13-10T12:00:00Z"
		"2024-01-00T12:00:00Z" "2024-01-02T24:00:00Z" "2024-01-02T23:60:00Z" "2024-01-02T23:59:60Z" "2024-01-02T3:04:05Z" "2024-1-02T03:04:05Z"
		"2024-01-02t03:04:05Z" "2024-01-02T03:04:05z" "2024-01-02T03:04:05" "2024-01-02\u002003:04:05Z" "2024-01-02T03:04:05\u005a"
		"2024-01-02T03:04:05.Z" "2024-01-02T03:04:05.1Z" "2024-01-02T03:04:05.1234567890Z" "2024-01-02T03:04:05,5Z" "2024-01-02T03:04:05,1234567891Z"
		"2024-01-02T03:04:05+05:30" "2024-01-02T03:04:05.123456789-00:00" "2024-01-02T03:04:05+24:00" "2024-01-02T03:04:05+25:00"
		"2024-01-02T03:04:05+00:60" "2024-01-02T03:04:05+0530" "2024-01-02T03:04:05ZZ"`)
	durationLiterals = strings.Fields(`
		"0s" "-0s" "+1s" "1" "s" "-s" ".s" "-.s" ".5s" "-.5s" "1.s" "01s" "00s" "-0.000000001s" "1.000000000s" "1.0000000000s" "1e2s" "1S" "1ms" "1\u0073" "--1s"
		"315576000000.999999999s" "315576000001s" "-315576000000.999999999s" "-315576000001s" "9223372036854775808s" "18446744073709551617s"`)
	maskLiterals = []string{`"a,b"`, `"userId.homeAddress"`, `"user_id"`, `"A"`, `"aBC"`, `" a "`, `" "`, `"\u2003a"`, `"a, b"`, `"a,"`, `",a"`, `"a..b"`, `"a.9"`, `"é"`}
	anyLiterals  = []string{
		`{"@type":""}`, `{"@type":null}`, `{"@type":1}`, `{"@type":"nothing"}`, `{"value":1}`,
		`{"@type":"wirefit.test.Tree"}`, `{"count":1,"\u0040type":"/wirefit.test.Tree"}`, `{"@type":"wirefit.test.Tree","value":{}}`,
		`{"@type":"wirefit.test.Tree","@type":"wirefit.test.Tree"}`, `{"@type":"wirefit.test.Tree","child":{"@type":"x"}}`,
		`{"@type":"wirefit.test.Needy"}`, `{"@type":"wirefit.test.Colour"}`, `{"@type":"wirefit.test.Names","type":"x","value":1}`,
		`{"@type":"wirefit.test.Kinds3","mapString":{"b":"","a":""},"oneFloat":-0,"oneInt32":0,"pickBytes":""}`,
		`{"@type":"google.protobuf.Empty"}`, `{"@type":"google.protobuf.Empty","value":{}}`, `{"@type":"google.protobuf.Empty","value":{"a":1}}`,
		`{"@type":"google.protobuf.Empty","value":null}`, `{"@type":"google.protobuf.Value"}`, `{"@type":"google.protobuf.Value","value":null}`,
		`{"value":"1s","@type":"google.protobuf.Duration","more":[]}`, `{"@type":"google.protobuf.Duration","value":"1s","value":"1s"}`,
		`{"@type":"google.protobuf.Int32Value","value":null}`, `{"@type":"google.protobuf.Any","value":{}}`, `{"@type":"google.protobuf.Any","value":{"a":1}}`,
	}
	otherLiterals = strings.Fields(`
		null true false "true" "null" True nul nullx {} [] [null] [[]] [1,] [,] {"a":null} {"a":1,"a":2} {"a":1,"\u0061":2} {"":[{}]} {"a":1,} {"a"} {1:2}
		{"a":"\ud800"} {"\ud800":1} [1e999] [1e]`)

	literals = slices.Concat(numberLiterals, quoted(numberLiterals), quotedNumbers, bytesLiterals, stringLiterals, enumLiterals,
		timeLiterals, durationLiterals, maskLiterals, anyLiterals, otherLiterals)

	keyLiterals = slices.Concat(stringLiterals, quotedNumbers, quoted(strings.Fields(`
		true false True tru\u0065 0 -0 +0 1 +1 -1 01 000000000000000000000001 1.0 1e0 0x1 1_0 - + 2147483647 2147483648 -2147483648 -2147483649 4294967295 4294967296
		9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616`)))
)

// damageTokens are put into text to damage it.
var damageTokens = []string{
	"{", "}", "[", "]", ",", ":", `"`, `\`, `\u`, `\ud800`, "null", "e", "E-", ".", "-", "0", "9", " ", "\n", "\x00", "\f", "\xff", "\xc2", "\ufeff", "=", "_", "/",
}

func quoted(texts []string) (list []string) {
	for _, text := range texts {
		list = append(list, `"`+text+`"`)
	}
	return list
}
