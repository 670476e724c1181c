"""The parts of a Markdown page that can be wrong: its code blocks and its links."""
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

CODE_SPAN = re.compile(r"(`+).*?\1")
LINK = re.compile(r"\]\(([^)\s]+)")
LIST_ITEM = re.compile(r" *([-*]|\d+\.) +")


class Fault(Exception):
    """Something wrong at a line of the page that is being checked."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause.rstrip())
        self.line = line


@dataclass
class Block:
    line: int  # Of the opening fence.
    language: str
    words: list[str]  # What follows the language.
    text: str = ""

    @property
    def file_name(self) -> str | None:
        return next((word for word in self.words if "." in word), None)


@dataclass
class Page:
    path: Path
    blocks: list[Block] = field(default_factory=list)
    links: list[tuple[int, str]] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)


def add_anchor(page: Page, heading: str) -> None:
    """As GitHub does: a repeated heading gets -1, -2 and so on."""
    anchor = stem = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
    repeats = 0
    while anchor in page.anchors:
        repeats += 1
        anchor = f"{stem}-{repeats}"
    page.anchors.add(anchor)


def read_page(path: Path) -> Page:
    page = Page(path)
    block: Block | None = None
    fence_indent = text_indent = 0
    after_break = True
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        bare = line.lstrip(" ")
        indent = len(line) - len(bare)
        if block and bare.rstrip() == "```":
            block, after_break = None, True
        elif block:
            block.text += line[min(indent, fence_indent):] + "\n"
        elif bare.startswith("```"):
            language, *words = bare[3:].split() or [""]
            block, fence_indent = Block(number, language, words), indent
            page.blocks.append(block)
        elif bare and after_break and indent >= text_indent + 4:
            page.faults.append(Fault(number, "nothing checks an indented block; fence it and name its language"))
            after_break = False
        else:
            if item := LIST_ITEM.match(line):
                text_indent = item.end()
            elif bare and after_break:
                text_indent = min(text_indent, indent)
            if heading := re.match(r"#+ (.*)", line):
                add_anchor(page, heading[1])
            page.links += [(number, target) for target in LINK.findall(CODE_SPAN.sub("", line))]
            after_break = not bare or bool(heading)
    if block:
        page.faults.append(Fault(block.line, "this fence is never closed"))
    return page


def check_link(page: Page, line: int, target: str) -> None:
    if re.match(r"[a-z]+:", target):
        return
    name, _, anchor = unquote(target).partition("#")
    path = page.path.parent / name if name else page.path
    if not path.exists():
        raise Fault(line, f"the link {target} leads to no file")
    if anchor and (path.suffix != ".md" or anchor not in read_page(path).anchors):
        raise Fault(line, f"the link {target} leads to no heading")
