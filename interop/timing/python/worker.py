"""Runs one library as ../process.go describes: worker.py LIBRARY FORMAT DIR."""

import gc
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fields import flatten
from libraries import bind, versions


def read_messages(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while length := file.read(4):
            yield file.read(int.from_bytes(length))


def write_messages(path: Path, messages: Iterable[bytes]) -> None:
    path.write_bytes(b"".join(len(data).to_bytes(4) + data for data in messages))


class Work:
    """A library and the messages of one workload."""

    def __init__(self, library: str, wire: Path) -> None:
        codec = bind(library, wire.stem)
        self.path = wire
        messages = list(read_messages(wire))
        self.count = len(messages)
        # Each operation is one lazy pass. With map, no loop of the interpreter's is timed with it.
        self.operations: dict[str, Callable[[], Iterable[object]]] = {
            "decode": lambda: map(codec.decode, messages),
            "decode+read": lambda: map(codec.read, map(codec.decode, messages)),
        }
        if build := codec.build:
            plain = [json.loads(data) for data in read_messages(wire.with_suffix(".json"))]
            values = [build(value) for value in plain]
            self.operations["build+encode"] = lambda: map(codec.encode, map(build, plain))
        else:
            values = [codec.decode(data) for data in messages]
        self.encode: Callable[[], Iterable[bytes]] = lambda: map(codec.encode, values)
        self.operations["encode"] = self.encode

    def check(self) -> int:
        fields = self.operations["decode+read"]()
        write_messages(self.path.with_suffix(".read"), (json.dumps(flatten(f)).encode() for f in fields))
        write_messages(self.path.with_suffix(".written"), self.encode())
        return self.count

    def repeat(self, operation: str, nanoseconds: int) -> int:
        count, end = 0, time.perf_counter_ns() + nanoseconds
        while count == 0 or time.perf_counter_ns() < end:
            deque(self.operations[operation](), maxlen=0)
            count += self.count
        return count


def main() -> None:
    library, extension, folder = sys.argv[1:]
    print(versions(library), flush=True)
    work = None
    for line in sys.stdin:
        workload, operation, nanoseconds = line.split()
        if work is None or work.path.stem != workload:
            work = Work(library, Path(folder, f"{workload}.{extension}"))
            # The collector stays on, but is not charged for the inputs, which differ by library.
            gc.collect()
            gc.freeze()
        count = work.check() if operation == "check" else work.repeat(operation, int(nanoseconds))
        print(count, 0, flush=True)


if __name__ == "__main__":
    main()
