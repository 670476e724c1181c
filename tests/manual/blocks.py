"""The check for each kind of block. README.md lists the kinds for writers."""
import json
import re
from collections.abc import Callable
from pathlib import Path

from commands import check_commands
from markdown import Block, Fault, Page
from terminal import Terminal, exchanges, replay

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
WARNINGS = "-Wall -Wextra -Wconversion -Werror"
# A fragment shows a call, and need not use what it gets.
FRAGMENT_FLAGS = "-fsyntax-only -Wno-unused -Wno-unused-parameter"
WORDS = {"c": set(), "cpp": set(), "csharp": set(), "python": set(), "json": set(), "sh": set(),
         "console": {"fails"}, "yaml": {"settings", "bake", "overrides"}}
# What a fragment in another language may use.
CSHARP_FRAGMENT = """using System.Numerics; using Copse;
static class Fragment {{ static void Main() {{ }}
static void Run(CopseWorld world, Actor[] actors, Vector3[] positions, int[] healths) {{
{}}} }}
"""
PYTHON_FRAGMENT = """import copse, numpy, numpy.typing
world: copse.World
actors: numpy.typing.NDArray[numpy.uint64]
positions: numpy.typing.NDArray[numpy.float32]
healths: numpy.typing.NDArray[numpy.int32]
{}"""
# tests/schema/test_manual.c loads each of this page's blocks as the type of node that it stands under.
NODE_REFERENCE = PROJECT / "docs/nodes.md"


def save(block: Block, terminal: Terminal, text: str | None = None) -> str:
    """A block that names no file is kept out of the page's folder."""
    name = block.file_name if block.file_name and text is None else f"../line-{block.line}.{block.language}"
    (terminal.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (terminal.folder / name).write_text(block.text if text is None else text, encoding="utf-8")
    return name


def check_code(block: Block, terminal: Terminal) -> None:
    compiler = f"{'cc -std=c11 -D_DEFAULT_SOURCE' if block.language == 'c' else 'c++ -std=c++17'} {WARNINGS}"
    if re.search(r"(?m)^int main\(", block.text):
        source = save(block, terminal)
        terminal.must(block.line, f"{compiler} {source} $(pkg-config --cflags --libs copse) -o ../program")
        if not block.file_name:  # Otherwise a transcript runs it.
            terminal.must(block.line, "../program")
        return
    body = block.text if re.search(r"(?m)^\w.*\)\n\{", block.text) else f"void fragment(void) {{ {block.text}}}\n"
    source = save(block, terminal, f'#include "{HERE}/context.h"\n#line {block.line + 1}\n{body}')
    terminal.must(block.line, f"{compiler} {FRAGMENT_FLAGS} {source} $(pkg-config --cflags copse)")


def check_csharp(block: Block, terminal: Terminal) -> None:
    source = save(block, terminal, None if block.file_name else CSHARP_FRAGMENT.format(block.text))
    terminal.must(block.line, f"{PROJECT}/scripts/mcs ../program.exe {source}")


def check_python(block: Block, terminal: Terminal) -> None:
    source = save(block, terminal, None if block.file_name else PYTHON_FRAGMENT.format(block.text))
    terminal.must(block.line, f"MYPYPATH={PROJECT}/bindings/python mypy --strict --cache-dir=../mypy {source}")


def load_settings(block: Block, name: str, terminal: Terminal) -> None:
    """The daemon reads its file first. The bad option then stops it before it can listen anywhere."""
    shown = terminal.type(f"copsed --config {name} --workers none")[1]
    if "--workers takes a number" not in shown:
        raise Fault(block.line, f"copsed refuses these settings:\n{shown}")


def load_overrides(block: Block, name: str, terminal: Terminal) -> None:
    """Good overrides let the import go on, to find that the folder is empty."""
    shown = terminal.type(f"mkdir -p ../empty && copse import ../empty -o ../imported --overrides {name}")[1]
    if re.search(rf"(?m)^{re.escape(name)}:[\d:]* (?!warning)", shown) or "no behaviour tree" not in shown:
        raise Fault(block.line, f"copse import refuses these overrides:\n{shown}")


def check_yaml(block: Block, terminal: Terminal) -> None:
    name = save(block, terminal)
    if "settings" in block.words:
        load_settings(block, name, terminal)
    elif "overrides" in block.words:
        load_overrides(block, name, terminal)
    elif "bake" in block.words:
        terminal.must(block.line, f"copse nav bake {HERE}/castle.obj --settings {name} -o ../baked.nav")
    elif re.search(r"(?m)^scenario:", block.text):
        terminal.must(block.line, f"copse run {name}")
    elif re.search(r"(?m)^tree:", block.text):
        terminal.must(block.line, f"copse check --strict {name}")
    else:
        raise Fault(block.line, "this is no tree or scenario; add `settings`, `bake`, `overrides` or `unchecked`")


def check_json(block: Block, terminal: Terminal) -> None:
    """One value, or several in a row."""
    rest = block.text.strip()
    while rest:
        try:
            value, end = json.JSONDecoder().raw_decode(rest)
        except json.JSONDecodeError as problem:
            raise Fault(block.line, f"this is not JSON: {problem}") from None
        if isinstance(value, dict) and "root" in value:
            terminal.must(block.line, f"copse check --strict {save(block, terminal)}")
        rest = rest[end:].lstrip()


def check_shell(block: Block, terminal: Terminal) -> None:
    check_commands(block.line + 1, block.text, terminal, PROJECT)


CHECKS: dict[str, Callable[[Block, Terminal], None]] = {
    "c": check_code, "cpp": check_code, "yaml": check_yaml, "json": check_json, "sh": check_shell, "console": replay,
    "csharp": check_csharp, "python": check_python}


def check_block(page: Page, block: Block, terminal: Terminal) -> bool:
    """False if the block is marked as one that cannot be checked."""
    if block.language == "text" or "unchecked" in block.words:
        for line, command, _ in exchanges(block) if block.language == "console" else []:
            check_commands(line, command, terminal, PROJECT)
        return False
    if block.language not in CHECKS:
        raise Fault(block.line, f"nothing checks this block; use {', '.join(CHECKS)} or text, or add `unchecked`")
    if unknown := set(block.words) - WORDS[block.language] - {block.file_name}:
        raise Fault(block.line, f"`{unknown.pop()}` means nothing after ```{block.language}")
    if not (page.path.resolve() == NODE_REFERENCE and block.language == "yaml"):
        CHECKS[block.language](block, terminal)
    return True
