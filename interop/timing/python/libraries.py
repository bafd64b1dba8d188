"""The libraries that are timed, each called as a careful user would."""

import json
import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import fields
import msgpack
import orjson
from google.protobuf.internal import api_implementation
from standard_pb2 import Order, Users


@dataclass(frozen=True)
class Codec:
    """A library bound to a workload. Only generated classes have to be built."""

    decode: Callable[[bytes], Any]
    encode: Callable[[Any], bytes]
    read: Callable[[Any], fields.Fields]
    build: Callable[[fields.Plain], Any] | None = None


def bind(library: str, workload: str) -> Codec:
    read = fields.plain_order if workload == "order" else fields.plain_users
    match library, workload:
        case "json", _:
            # Minified UTF-8, as the others write it. With options, dumps would make an encoder per call.
            encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
            return Codec(json.loads, lambda value: encode(value).encode(), read)
        case "orjson", _:
            return Codec(orjson.loads, orjson.dumps, read)
        case "msgpack", _:
            return Codec(msgpack.unpackb, msgpack.Packer().pack, read)
        case "protobuf", "order":
            return Codec(Order.FromString, Order.SerializeToString, fields.proto_order, lambda v: Order(**v))
        case "protobuf", "users":
            return Codec(Users.FromString, Users.SerializeToString, fields.proto_users, lambda v: Users(**v))
    raise ValueError(f"no codec for {workload} in {library}")


def versions(library: str) -> str:
    runtime = f"{platform.python_implementation()} {platform.python_version()}"
    if library == "json":
        return runtime
    backends = {"protobuf": api_implementation.Type(), "msgpack": msgpack.Packer.__module__}
    backend = f" with {backends[library]}" if library in backends else ""
    return f"{version(library)}{backend}, {runtime}"
