"""Protobuf through Google's library, with the values of proto_test.go."""

import io
import sys
from collections.abc import Iterable, Iterator
from math import inf, nan

from google.protobuf import proto
from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp
from google.protobuf.wrappers_pb2 import StringValue
from sample_pb2 import (
    Int64List,
    Item,
    NullableInt64,
    NullableItem,
    Sample,
    StringInt64Map,
    StringValueMap,
    Value,
    ValueList,
)


class ProtoFormat:
    def cases(self) -> dict[str, Sample]:
        return CASES

    def encode(self, value: Sample) -> bytes:
        return value.SerializeToString()

    def decode(self, data: bytes) -> Sample:
        return Sample.FromString(data)

    def encode_stream(self, values: Iterable[Sample]) -> bytes:
        stream = io.BytesIO()
        for value in values:
            proto.serialize_length_prefixed(value, stream)
        return stream.getvalue()

    def decode_stream(self, data: bytes) -> Iterator[Sample]:
        stream = io.BytesIO(data)
        while (value := proto.parse_length_prefixed(Sample, stream)) is not None:
            yield value

    def same(self, got: Sample, want: Sample) -> bool:
        """Compares canonical bytes, which also covers -0.0, NaN and unknown fields."""
        return got.SerializeToString(deterministic=True) == want.SerializeToString(deterministic=True)


# fmt: off
CASES = {
    "empty": Sample(),
    "highest": Sample(
        flag=True, f32=3.4028234663852886e38, f64=sys.float_info.max,
        i=2**63 - 1, i8=127, i16=32767, i32=2**31 - 1, i64=2**63 - 1,
        u=2**64 - 1, u8=255, u16=65535, u32=2**32 - 1, u64=2**64 - 1,
        z32=2**31 - 1, z64=2**63 - 1, x32=2**32 - 1, x64=2**64 - 1, sx32=2**31 - 1, sx64=2**63 - 1,
        color=2**31 - 1, serial=2**63 - 1,  # type: ignore[arg-type]  # the stubs omit open enums
        at=Timestamp(seconds=253402300799, nanos=999_999_999),
        took=Duration(seconds=9223372036, nanos=854_775_807),
        last=1,
    ),
    "lowest": Sample(
        f32=2.0**-149, f64=5e-324,
        i=-2**63, i8=-128, i16=-32768, i32=-2**31, i64=-2**63,
        z32=-2**31, z64=-2**63, sx32=-2**31, sx64=-2**63,
        color=-2**31, serial=-2**63,  # type: ignore[arg-type]
        at=Timestamp(seconds=-62135596800, nanos=1),
        took=Duration(seconds=-9223372036, nanos=-854_775_808),
    ),
    "floats": Sample(f32=-0.0, f64=-0.0, reals=[0.0, -0.0, 0.1, inf, -inf, nan]),
    "bytes": Sample(
        text="aé中😀\0", blob=b"\0\xff", raw=b'{"a":1}', digest=b"\1\2\3\0",
        texts=["", "中" * 6000], blobs=[b"", b"\x80"],
    ),
    "messages": Sample(
        item=Item(name="a"), next=Sample(next=Sample()), generated=StringValue(value="b"),
        items=[Item(), Item(name="c")], refs=[Item(name="d"), Item()], part=Item(),
        at=Timestamp(seconds=-1, nanos=500_000_000), took=Duration(seconds=-1, nanos=-500_000_000),
    ),
    "present-zeros": Sample(
        opt_int=0, opt_text="", code=0, at=Timestamp(), null_text="", null_real=0.0, null_time=Timestamp(),
    ),
    "present-values": Sample(opt_int=-1, opt_text="a", code=2, null_text="b", null_real=0.5),
    "lists": Sample(
        ints=[0, 127, 128, 16383, 16384, -1, 2**63 - 1, -2**63],
        deltas=[0, -1, 63, -64, 64, -65], unpacked=[0, -1, 300],
        colors=[0, 7, -1],  # type: ignore[list-item]
    ),
    "maps": Sample(
        by_name={"": 0, "中": -1}, by_id={0: Item(), -1: Item(name="a")}, by_flag={False: "", True: "b"},
    ),
    "open": Sample(
        open=Value(list_value=ValueList(values=[
            Value(), Value(bool_value=False), Value(string_value=""), Value(double_value=0.5),
            Value(int_value=-2**63), Value(uint_value=2**64 - 1), Value(number_value="1e400"),
            Value(bytes_value=b"\xff"), Value(list_value=ValueList()), Value(list_value=ValueList(null=True)),
            Value(object_value=StringValueMap(values={"a": Value()})),
        ])),
        number=Value(number_value="0.10000000000000000000001"),
    ),
    "wrappers": Sample(
        grid=[Int64List(values=[1, -1]), Int64List(), Int64List(null=True)],
        holes=[NullableInt64(), NullableInt64(value=0)],
        sparse=[NullableItem(), NullableItem(value=Item())],
        tables={
            "full": StringInt64Map(values={"a": 1}), "empty": StringInt64Map(),
            "nil": StringInt64Map(null=True),
        },
    ),
    "unknown": Sample(flag=True),
}
# fmt: on
CASES["unknown"].MergeFromString(b"\xa0\x06\x07")  # field 100 is 7
