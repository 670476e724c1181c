"""Takes out of a daemon's bytes what has been added to them since 0.1.0, and what no game of that release reads.

That is the new members among a `move_to` node's parameters, and the cause in the finish event of a move that failed.
"""

import json
import re
import struct

from epochs import DONE, EVENT, PAGE_HEAD

# An entry for a node of that type, up to its parameters: the type, the parent, and their size as a varint.
MOVE_TO = re.compile(rb"\x07move_to[\x00-\x7f]([\x80-\xff][\x01-\x7f])(?=\{)")
RECORDED = {"key", "radius", "filter", "allow_partial_path", "track_moving_goal", "observe_key"}
RECORDED |= {"include_agent_radius", "include_goal_radius", "ignore_restart_self"}
UPDATE_BYTES_AT, EVENT_KIND_AT, EVENT_CAUSE_AT = 12, 32, 36
FINISH_WITH_FAILURE = b"\x02\x02"


def updates_as_recorded(data: bytes) -> bytes:
    """Leaves out the members that 0.1.0 did not have."""
    for found in reversed(list(MOVE_TO.finditer(data))):
        low, high = found[1]
        end = found.end() + (low & 0x7F | high << 7)
        members = json.loads(data[found.end():end]).items()
        kept = json.dumps({name: value for name, value in members if name in RECORDED}, separators=(",", ":")).encode()
        data = data[:found.start(1)] + bytes([len(kept) & 0x7F | 0x80, len(kept) >> 7]) + kept + data[end:]
    return data


def page_as_recorded(page: bytes) -> bytes:
    shorter = bytearray(updates_as_recorded(page))
    if len(shorter) != len(page):
        update_bytes = struct.unpack_from("<I", page, UPDATE_BYTES_AT)[0]
        struct.pack_into("<I", shorter, UPDATE_BYTES_AT, update_bytes - len(page) + len(shorter))
    kind, _, items = struct.unpack_from("<3I", page) if len(page) >= PAGE_HEAD else (0, 0, 0)
    for event in range(PAGE_HEAD, PAGE_HEAD + items * EVENT if kind == DONE else 0, EVENT):
        if page.startswith(FINISH_WITH_FAILURE, event + EVENT_KIND_AT):
            struct.pack_into("<I", shorter, event + EVENT_CAUSE_AT, 0)
    return bytes(shorter)
