"""Gives the header's enums the names and descriptions that they have in both bindings."""
import os
import re
from dataclasses import dataclass
from pathlib import Path

from .header import Api, Constant, Enum

# The plain names of these would be vague, or would clash with Unity's.
RENAMED = {"copse_start": "StartMode", "copse_up": "UpAxis", "copse_unit": "LengthUnit", "copse_motion": "MotionMode",
           "copse_event_flag": "EventFlags"}
# Only some values of these have the prefix.
PREFIXES = {"copse_status": "COPSE_ERR_", "copse_start": "COPSE_START_"}
BIT_SETS = {"copse_event_flag", "copse_subscription"}


@dataclass
class BoundEnum:
    c_name: str
    name: str
    is_bit_set: bool
    description: str
    values: list[Constant]  # Their names are in capitals, without the prefix.


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def read_descriptions() -> dict[str, str]:
    lines = Path(__file__).with_name("descriptions.txt").read_text().splitlines()
    return {line.split()[0]: line.split(maxsplit=1)[1] for line in lines if line and not line.startswith("#")}


def translate_one(enum: Enum, descriptions: dict[str, str]) -> BoundEnum:
    def describe(name: str, comment: str) -> str:
        return descriptions.get(name) or comment or f"{name} in copse.h."

    shared = re.sub(r"[^_]*$", "", os.path.commonprefix([each.name for each in enum.values]))
    prefix = PREFIXES.get(enum.name, shared)
    values = [Constant(each.name.removeprefix(prefix if each.name.startswith(prefix) else "COPSE_"), each.value,
                       describe(each.name, each.comment)) for each in enum.values]
    name = RENAMED.get(enum.name, pascal_case(enum.name.removeprefix("copse_")))
    return BoundEnum(enum.name, name, enum.name in BIT_SETS, describe(enum.name, enum.comment), values)


def translate(api: Api) -> list[BoundEnum]:
    descriptions = read_descriptions()
    enums = {each.name: translate_one(each, descriptions) for each in api.enums}
    # These take the place of the macro COPSE_SUBSCRIBE.
    enums["copse_subscription"].values[:0] = [
        Constant(kind.name, 1 << kind.value, f"The events of kind {kind.name.lower().replace('_', ' ')}.")
        for kind in enums["copse_event_kind"].values]
    return list(enums.values())
