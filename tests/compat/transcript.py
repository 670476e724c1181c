"""What a transcript keeps of a message. Recording and replaying both go through here.

A transcript has a JSON object a line, each one exchange:
  start, says                      the private daemon's arguments, and its first word
  line, request, reply             a request on a numbered connection; `sent` and `got` are the second frames
  link, ticket                     a connection to sessions.sock
  link, segment, order, page|end   a turn in shared memory; `segment` is the size of a new one
  crash                            the daemon is killed, and another is started on its folder
"""

import base64
import hashlib
import struct
import zlib
from typing import Any

Step = dict[str, Any]

# Members whose type is promised, but not their value: prose, the wall clock, hashes, limits, and figures of this machine.
FREE_MEMBERS = {"message", "text", "summary", "detail", "release", "at", "saved_tick", "loaded", "cursor", "warnings"}
FREE_MEMBERS |= {"most_actors", "most_input_bytes", "most_request_bytes"}
FREE_IN = {
    "log": {"time", "number"},
    "revision.list": {"time"},
    "backup": {"size"},
    "agent.senses": {"verdict"},
    "world.hash": {"hash"},
    "world.show": {"seconds", "unbroken_since", "reach", "bytes"},
    "world.past": {"unbroken_since", "reach", "bytes"},
    "world.verify": {"hashes", "workers", "scalar"},
}
FREE_RESULTS = {"status"}
# Bytes that a client only passes on. The recorded exports are sent back, so they must stay readable.
OPAQUE_BYTES = {"session.export", "world.export", "backup", "metrics"}
# Members that are random. A transcript numbers their values from 1.
TOKENS = {"session", "ticket", "resumes", "lineage"}
PAGE_BYTES = {"session.attach", "session.tick", "session.more", "session.refresh"}

LONGEST_PLAIN = 4096


def pack(data: bytes) -> str:
    return data.hex() if len(data) <= LONGEST_PLAIN else "zlib:" + base64.b64encode(zlib.compress(data, 9)).decode()


def unpack(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text[5:])) if text.startswith("zlib:") else bytes.fromhex(text)


def fingerprint(data: bytes) -> str:
    return data.hex() if len(data) <= LONGEST_PLAIN else f"{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()}"


def kept_page(page: bytes) -> str:
    """Checkpoints end when they like, so any saved tick up to the page's own counts as zero."""
    if len(page) >= 48:
        tick, saved = struct.unpack_from("<Q16xQ", page, 16)
        page = page[:40] + bytes(8) + page[48:] if saved <= tick else page
    return fingerprint(page)


def kept_bytes(operation: str, data: bytes) -> str:
    if data and operation in OPAQUE_BYTES:
        return "opaque"
    return kept_page(data) if operation in PAGE_BYTES else fingerprint(data)


def blurred(value: Any, names: set[str], free: bool = False) -> Any:
    """Puts the type in the place of each value that is free."""
    if isinstance(value, dict):
        return {name: blurred(member, names, free or name in names) for name, member in value.items()}
    if isinstance(value, list):
        return "<list>" if free else [blurred(item, names) for item in value]
    return f"<{type(value).__name__}>" if free and value is not None else value


def kept_reply(operation: str, reply: dict[str, Any]) -> dict[str, Any]:
    names = FREE_MEMBERS | FREE_IN.get(operation, set()) | ({"result"} if operation in FREE_RESULTS else set())
    return blurred(reply, names)
