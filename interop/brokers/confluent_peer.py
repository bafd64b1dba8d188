"""Checks a topic that examples/pipeline wrote, and then writes the same orders to it.

Usage: confluent_peer.py BROKER REGISTRY TOPIC ORDERS

All that touches Kafka, the registry or Protobuf here is Confluent's or Google's.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.schema_registry import (
    SchemaRegistryClient,
    prefix_schema_id_serializer,
    topic_subject_name_strategy,
)
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.schema_registry.serde import SchemaId
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import json_format
from order_pb2 import Order

PATIENCE = 60  # seconds
BY_TOPIC = {"subject.name.strategy": topic_subject_name_strategy}


def records(broker: str, topic: str) -> Iterator[tuple[str, bytes]]:
    """Yields every key and value, up to the end of the topic's one partition."""
    consumer = Consumer({"bootstrap.servers": broker, "group.id": "peer", "enable.partition.eof": True})
    consumer.assign([TopicPartition(topic, 0, OFFSET_BEGINNING)])
    while (record := consumer.poll(PATIENCE)) is not None and record.error() is None:
        yield (record.key() or b"").decode(), record.value() or b""
    if record is None or record.error() != KafkaError._PARTITION_EOF:
        raise KafkaException(record.error() if record is not None else "the topic has no end")
    consumer.close()


def check(
    broker: str, registry: SchemaRegistryClient, context: SerializationContext, lines: dict[str, bytes]
) -> None:
    """Requires each order once: as its JSON, or as the bytes that Confluent's serializer gives."""
    registered = registry.get_latest_version(f"{context.topic}-value").schema_id

    # The serializer registers a descriptor, and the example a text. Confluent's registry would
    # give both one id, but the stand-in parses neither.
    def with_registered_id(payload: bytes, ctx: SerializationContext, schema: SchemaId) -> bytes:
        schema.id = registered
        return prefix_schema_id_serializer(payload, ctx, schema)

    serialize = ProtobufSerializer(Order, registry, BY_TOPIC | {"schema.id.serializer": with_registered_id})
    deserialize = ProtobufDeserializer(Order, BY_TOPIC)
    unseen = dict(lines)
    formats = Counter[str]()
    for key, value in records(broker, context.topic):
        if (line := unseen.pop(key, None)) is None:
            sys.exit(f"the order {key!r} is unknown, or there twice")
        if value.startswith(b"{"):
            formats["JSON"] += 1
            if json.loads(value) != json.loads(line):
                sys.exit(f"got {value!r}, want {line!r}")
            continue
        formats["Protobuf"] += 1
        order = json_format.Parse(line, Order())
        if value != (want := serialize(order, context)) or deserialize(value, context) != order:
            sys.exit(f"got {value!r}, want {want!r}")
    print(f"checked {formats['JSON']} JSON and {formats['Protobuf']} Protobuf records; {len(unseen)} missing")


def write(
    broker: str, registry: SchemaRegistryClient, context: SerializationContext, lines: dict[str, bytes]
) -> None:
    """Sends every fourth order as Python's JSON, and the others under the serializer's own id."""
    serialize = ProtobufSerializer(Order, registry, BY_TOPIC)
    producer = Producer({"bootstrap.servers": broker, "enable.idempotence": True, "batch.size": 8192})
    for i, (key, line) in enumerate(lines.items()):
        order = json_format.Parse(line, Order())
        value = serialize(order, context) if i % 4 else json.dumps(json.loads(line)).encode()
        producer.produce(context.topic, value, key.encode())
    if unsent := producer.flush(PATIENCE):
        sys.exit(f"{unsent} records were not sent")


def main() -> None:
    broker, url, topic, orders = sys.argv[1:]
    registry = SchemaRegistryClient({"url": url})
    context = SerializationContext(topic, MessageField.VALUE)
    lines = {json.loads(line)["id"]: line for line in Path(orders).read_bytes().splitlines()}
    check(broker, registry, context, lines)
    write(broker, registry, context, lines)


if __name__ == "__main__":
    main()
