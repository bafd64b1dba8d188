"""Checks the files that Go wrote, and writes Python's own: peer.py proto|msgpack FROM_GO TO_GO."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

from msgpack_cases import MsgpackFormat
from proto_cases import ProtoFormat

T = TypeVar("T")
STREAM = "stream"


class Format(Protocol[T]):
    def cases(self) -> Mapping[str, T]: ...
    def encode(self, value: T) -> bytes: ...
    def decode(self, data: bytes) -> T: ...
    def encode_stream(self, values: Iterable[T]) -> bytes: ...
    def decode_stream(self, data: bytes) -> Iterable[T]: ...
    def same(self, got: T, want: T) -> bool: ...


def exchange(codec: Format[T], from_go: Path, to_go: Path) -> Iterator[str]:
    """Yields a line for each value from Go that differs from the one defined here."""
    cases = dict(sorted(codec.cases().items()))
    for name, value in cases.items():
        (to_go / name).write_bytes(codec.encode(value))
    (to_go / STREAM).write_bytes(codec.encode_stream(cases.values()))

    stream = codec.decode_stream((from_go / STREAM).read_bytes())
    for (name, want), streamed in zip(cases.items(), stream, strict=True):
        alone = codec.decode((from_go / name).read_bytes())
        for label, got in (name, alone), (f"{name} in the stream", streamed):
            if not codec.same(got, want):
                yield f"{label}: got {got!r:.2000}, want {want!r:.2000}"


def main() -> None:
    match sys.argv[1:]:
        case ["proto", from_go, to_go]:
            faults = exchange(ProtoFormat(), Path(from_go), Path(to_go))
        case ["msgpack", from_go, to_go]:
            faults = exchange(MsgpackFormat(), Path(from_go), Path(to_go))
        case _:
            sys.exit(__doc__)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
