"""Writes the raw layer for Python, which uses ctypes, so that one wheel serves every version and CPU."""
import ast
import keyword
import textwrap

from .enums import BoundEnum
from .header import NUMBERS, Api, Struct, Variable

WIDTH = 120
NOTICE = "Written by bindings/generate from copse.h. Do not edit."
RAW_OPENING = f'''"""The structs and functions of copse.h under their C names. `copse.load()` gives the functions.

A `const char *` is bytes, and any other pointer is a c_void_p.
{NOTICE}"""
import ctypes as c
from typing import Any'''
ENUMS_OPENING = f'''"""The enums of copse.h. {NOTICE}"""
from enum import IntEnum, IntFlag
from typing import Any


class _OpenEnum(IntEnum):
    """A later library may give values that this release does not know."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_, member._value_ = f"UNKNOWN_{{value}}", value
        return member'''


def wrapped(text: str, indent: str, later_indent: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=later_indent, break_on_hyphens=False)


def comment(text: str, indent: str = "") -> list[str]:
    return wrapped(text, indent + "# ", indent + "# ")


def docstring(text: str) -> list[str]:
    return wrapped('"""' + text.replace("\\", "\\\\").replace('"', "'") + '"""', "    ", "    ")


def ctype(types: dict[str, str], variable: Variable) -> str:
    if variable.pointers:
        return "c.c_char_p" if (variable.base, variable.pointers) == ("char", 1) else "c.c_void_p"
    return types[variable.base] + (f" * {variable.length}" if variable.length else "")


def write_fields(types: dict[str, str], owner: str, fields: list[Variable]) -> list[str]:
    lines = ["    _fields_ = ["]
    for each in fields:
        name = each.name + "_" * keyword.iskeyword(each.name)
        lines += comment(each.comment, " " * 8)
        entry = f'"u", _{owner}_union' if each.members else f'"{name}", {ctype(types, each)}'
        lines.append(f"        ({entry}),")
    return [*lines, "    ]"]


def write_struct(types: dict[str, str], struct: Struct) -> list[list[str]]:
    unions = [[f"class _{struct.name}_union(c.Union):", *write_fields(types, "", each.members)]
              for each in struct.fields if each.members]
    lines = [f"class {struct.name}(c.Structure):", *(docstring(struct.comment) if struct.comment else [])]
    lines += ['    _anonymous_ = ["u"]'] * len(unions) + write_fields(types, struct.name, struct.fields)
    if struct.is_sized:
        lines += ["", "    def __init__(self, **fields: Any) -> None:",
                  "        super().__init__(c.sizeof(self), **fields)"]
    return [*unions, lines]


def write_enum(enum: BoundEnum) -> list[str]:
    lines = [f"class {enum.name}({'IntFlag' if enum.is_bit_set else '_OpenEnum'}):", *docstring(enum.description)]
    for each in enum.values:
        lines += [f"    {each.name} = {each.value}", *docstring(each.comment)]
    return lines


def module(parts: list[list[str]]) -> str:
    return "\n\n\n".join("\n".join(lines) for lines in parts) + "\n"


def render(api: Api, enums: list[BoundEnum]) -> dict[str, str]:
    types = {"void": "None", "size_t": "c.c_size_t"}
    types |= {name: "c.c_" + name.removesuffix("_t") for name in NUMBERS - {"size_t"}}
    types |= {name: types[base] for name, base in api.aliases.items()}
    types |= {each.name: "c.c_int" for each in api.enums} | {each.name: each.name for each in api.structs}
    parts = [[RAW_OPENING, "", f'COPSE_VERSION = "{api.version}"', f"COPSE_VERSION_NUMBER = {api.version_number}"]]
    parts += [lines for each in api.structs for lines in write_struct(types, each)]
    for each in api.callbacks:
        listed = ", ".join(ctype(types, variable) for variable in [each.result, *each.parameters])
        parts.append([*comment(each.comment), *wrapped(f"{each.name} = c.CFUNCTYPE({listed})", "", "    ")])
    table = ["# The result and the parameters of each function.", "FUNCTIONS: dict[str, tuple[Any, list[Any]]] = {"]
    for each in api.functions:
        entry = f"{ctype(types, each.result)}, [{', '.join(ctype(types, variable) for variable in each.parameters)}]"
        line = f'    "{each.name}": ({entry}),'
        table += comment(each.comment, "    ")
        table += [line] if len(line) <= WIDTH else [f'    "{each.name}": (', *wrapped(entry + "),", " " * 8, " " * 18)]
    names = ", ".join(f'"{name}"' for name in sorted(each.name for each in enums))
    exported = ["__all__ = [", *wrapped(names + "]", "    ", "    ")]
    return {"python/copse/raw.py": module([*parts, [*table, "}"]]),
            "python/copse/_enums.py": module([[ENUMS_OPENING], *(write_enum(each) for each in enums), exported])}


def essence(text: str) -> list[str]:
    """The declarations in sorted order, without comments or docstrings."""
    tree = ast.parse(text)
    entries = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef)):
            node.body = [each for each in node.body if not isinstance(each, ast.Expr)]
        elif isinstance(node, ast.Dict):
            entries += [f"{ast.unparse(key)}: {ast.unparse(item)}" for key, item in zip(node.keys, node.values) if key]
            node.keys, node.values = [], []
    return sorted(entries + [ast.unparse(each) for each in tree.body])
