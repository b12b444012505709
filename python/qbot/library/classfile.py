"""The little that Qbot needs from a Java class file: its name, its parents and the Java that it needs."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

_MAGIC = b"\xca\xfe\xba\xbe"
_PUBLIC, _INTERFACE, _ABSTRACT = 0x1, 0x200, 0x400
_UTF8, _LONG, _DOUBLE, _CLASS = 1, 5, 6, 7
_CONSTANT_SIZES = {
    3: 4,
    4: 4,
    5: 8,
    6: 8,
    7: 2,
    8: 2,
    9: 4,
    10: 4,
    11: 4,
    12: 4,
    15: 3,
    16: 2,
    17: 4,
    18: 4,
    19: 2,
    20: 2,
}
_ROBOT_TYPES = frozenset(
    [f"robocode.{kind}Robot" for kind in ("", "Advanced", "Junior", "Team", "RateControl")]
    + [f"robocode.robotinterfaces.I{kind}Robot" for kind in ("Basic", "Advanced", "Junior", "Team", "Interactive")]
)


class JavaClass(NamedTuple):
    name: str
    parents: tuple[str, ...]
    """The superclass and the interfaces."""
    concrete: bool
    """Public and neither abstract nor an interface."""
    java: int


def read_class(data: bytes) -> JavaClass:
    """Raises ValueError if `data` is no class file."""
    if not data.startswith(_MAGIC):
        raise ValueError("not a class file")
    try:
        major, count = struct.unpack_from(">HH", data, 6)
        texts: dict[int, bytes] = {}
        classes: dict[int, int] = {}
        at, index = 10, 1
        while index < count:
            tag, first = struct.unpack_from(">BH", data, at)
            if tag == _UTF8:
                texts[index] = data[at + 3 : at + 3 + first]
            elif tag == _CLASS:
                classes[index] = first
            at += 3 + first if tag == _UTF8 else 1 + _CONSTANT_SIZES[tag]
            index += 2 if tag in (_LONG, _DOUBLE) else 1
        flags, this, parent, interfaces = struct.unpack_from(">4H", data, at)
        indexes = (this, parent, *struct.unpack_from(f">{interfaces}H", data, at + 8))
        name, *parents = (texts[classes[i]].decode(errors="replace").replace("/", ".") for i in indexes if i)
    except (struct.error, KeyError) as error:
        raise ValueError("a damaged class file") from error
    return JavaClass(name, tuple(parents), flags & (_PUBLIC | _INTERFACE | _ABSTRACT) == _PUBLIC, major - 44)


def robot_classes(classes: Iterable[JavaClass]) -> list[str]:
    """The names of those that Robocode could run as a robot."""
    by_name = {java_class.name: java_class for java_class in classes}
    children: dict[str, list[str]] = {}
    for java_class in by_name.values():
        for parent in java_class.parents:
            children.setdefault(parent, []).append(java_class.name)
    robots, pending = set(), list(_ROBOT_TYPES)
    while pending:
        found = children.pop(pending.pop(), [])
        robots.update(found)
        pending += found
    return sorted(name for name in robots if by_name[name].concrete and "$" not in name)
