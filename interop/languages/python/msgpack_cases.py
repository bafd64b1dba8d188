"""MessagePack through the msgpack package, with the values of msgpack_test.go."""

import io
import sys
from collections.abc import Iterable
from math import inf, nan

import msgpack
from msgpack import ExtType, Timestamp

# Python has one float type, so this value is marked to be written as float 32.
FLOAT32 = (0.0, -0.0, 1.5, 2.0**-149, 3.4028234663852886e38, inf, nan)


class MsgpackFormat:
    """Arrays are read as tuples, so that they can be keys."""

    def cases(self) -> dict[str, object]:
        cases = dict(CASES)
        for n in 0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 255, 256, 65535, 65536:
            cases[f"str-{n}"] = "s" * n
            cases[f"bin-{n}"] = b"\xff" * n
            cases[f"ext-{n}"] = ExtType(42, b"\xff" * n)
            cases[f"array-{n}"] = (-1,) * n
            cases[f"map-{n}"] = dict.fromkeys(range(n), True)
        return cases

    def encode(self, value: object) -> bytes:
        return msgpack.packb(value, use_single_float=value is FLOAT32)

    def decode(self, data: bytes) -> object:
        return msgpack.unpackb(data, use_list=False, strict_map_key=False)

    def encode_stream(self, values: Iterable[object]) -> bytes:
        return b"".join(map(self.encode, values))

    def decode_stream(self, data: bytes) -> Iterable[object]:
        return msgpack.Unpacker(io.BytesIO(data), use_list=False, strict_map_key=False)

    def same(self, got: object, want: object) -> bool:
        """Compares texts, since == treats 1, True and 1.0 as equal, and NaN as unequal to itself."""
        return repr(got) == repr(want)


# fmt: off
CASES: dict[str, object] = {
    "nil": None,
    "bools": (False, True),
    "unsigned": (0, 127, 128, 255, 256, 65535, 65536, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**64 - 1),
    "signed": (
        -2**63, -2**31 - 1, -2**31, -32769, -32768, -129, -128, -33, -32, -1,
        0, 127, 128, 255, 256, 65535, 65536, 2**32 - 1, 2**32, 2**63 - 1,
    ),
    "float32": FLOAT32,
    "float64": (0.0, -0.0, 0.1, 5e-324, sys.float_info.max, inf, -inf, nan),
    "unicode": "aé中😀\0",
    "keys-int": {-2**63: "a", -1: "b", 300: "c"},
    "keys-bool": {False: 0, True: 1},
    "keys-float": {0.5: 0, 2.5: 1},
    "keys-array": {(1, 2): 3},
    "timestamps": (
        Timestamp(0), Timestamp(2**32 - 1), Timestamp(2**32), Timestamp(0, 1),
        Timestamp(2**34 - 1, 999_999_999), Timestamp(2**34), Timestamp(-1, 999_999_999),
        Timestamp(-62135596800), Timestamp(253402300799, 999_999_999),
    ),
    "struct-map": {"id": 300, "note": None, "tags": (), "price": ExtType(7, b"EUR"), "Path": ((1, -1),)},
    "struct-array": (0, -200),
    "open": (
        None, True, -1, 2**63, 2.0, "a", b"a", Timestamp(1), ExtType(7, b"CNY"),
        ExtType(127, b"\1"), {"a": ()}, {1: None},
    ),
}
# fmt: on
