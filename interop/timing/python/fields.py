"""Reads every field of a message, in the order of declaration, from dicts and from generated classes."""

from typing import Any

from standard_pb2 import Address, Order, Profile, Users

Plain = dict[str, Any]
Fields = tuple[object, ...]


def plain_order(o: Plain) -> Fields:
    items = [(i["product_id"], i["name"], i["quantity"], i["price"]) for i in o["items"]]
    address = plain_address(o["address"])
    return o["id"], o["user_id"], items, o["total_price"], o["status"], o["created_at"], address


def plain_users(u: Plain) -> Fields:
    return u["total"], [plain_profile(p) for p in u["users"]]


def plain_profile(p: Plain) -> Fields:
    return (
        p["id"],
        p["username"],
        p["email"],
        p["full_name"],
        p["bio"],
        p["age"],
        p["active"],
        p["balance"],
        p["followers"],
        p["last_login"],
        p["tags"][:],
        plain_address(p["address"]),
    )


def plain_address(a: Plain) -> Fields:
    return a["province"], a["city"], a["street"], a["zipcode"]


def proto_order(o: Order) -> Fields:
    items = [(i.product_id, i.name, i.quantity, i.price) for i in o.items]
    return o.id, o.user_id, items, o.total_price, o.status, o.created_at, proto_address(o.address)


def proto_users(u: Users) -> Fields:
    return u.total, [proto_profile(p) for p in u.users]


def proto_profile(p: Profile) -> Fields:
    return (
        p.id,
        p.username,
        p.email,
        p.full_name,
        p.bio,
        p.age,
        p.active,
        p.balance,
        p.followers,
        p.last_login,
        p.tags[:],
        proto_address(p.address),
    )


def proto_address(a: Address) -> Fields:
    return a.province, a.city, a.street, a.zipcode


def flatten(value: object) -> list[object]:
    if isinstance(value, tuple | list):
        return [field for part in value for field in flatten(part)]
    return [value]
