"""Commands that cannot be run here are held against what their programs say of themselves."""
import re
import shlex
from pathlib import Path

from markdown import Fault
from terminal import Terminal

OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
PROJECT_PATH = re.compile(r"(\.ci|config|examples|scripts|tests)/[\w./-]+")


def simple_commands(text: str) -> list[list[str]]:
    """The words of each, without `sudo` and assignments."""
    lexer = shlex.shlex(text, posix=True, punctuation_chars="();|&")
    lexer.whitespace_split = True
    found: list[list[str]] = [[]]
    for word in lexer:
        if not word.strip("();|&"):
            found.append([])
        elif found[-1] or not re.match(r"sudo$|\w+=", word):
            found[-1].append(word)
    return [words for words in found if words]


def check_options(line: int, words: list[str], help_text: str) -> None:
    known = {"--help", "--version", *OPTION.findall(help_text)}
    for word in words:
        if (option := OPTION.match(word)) and option[0] not in known:
            raise Fault(line, f"`{' '.join(words)}`: --help knows no {option[0]}")


def check_copse(line: int, words: list[str], terminal: Terminal) -> None:
    rest = words[1:]
    while rest[:1] in (["--endpoint"], ["--key"]):
        rest = rest[2:]
    general = terminal.must(line, "copse --help")
    names = re.findall(r"(?m)^  (\w+(?: \w+)?)  ", general)
    name = next((each for each in names if each.split() == rest[:len(each.split())]), "")
    if not name and not (rest and rest[-1] in ("--help", "--version")):
        raise Fault(line, f"`{' '.join(words)}`: there is no such command")
    check_options(line, words, general.splitlines()[0] + terminal.must(line, f"copse {name} --help"))


def check_make(line: int, words: list[str], project: Path) -> None:
    rules = (project / "Makefile").read_text(encoding="utf-8")
    for word in words[1:]:
        if re.fullmatch(r"[a-z][a-z-]*", word) and not re.search(rf"(?m)^([\w -]+ )?{word}( [\w -]+)?:", rules):
            raise Fault(line, f"the Makefile has no target {word}")


def check_commands(first_line: int, text: str, terminal: Terminal, project: Path) -> None:
    terminal.must(first_line, f"bash -n -c {shlex.quote(text)}")
    for each in re.finditer(r"(?:.*\\\n)*.+", text):
        line = first_line + text.count("\n", 0, each.start())
        for words in simple_commands(each[0].replace("\\\n", " ")):
            if words[0] == "copse":
                check_copse(line, words, terminal)
            elif words[0] == "copsed":
                check_options(line, words, terminal.must(line, "copsed --help"))
            elif words[0] == "make":
                check_make(line, words, project)
            for path in filter(PROJECT_PATH.fullmatch, words):
                if not (project / path).exists():
                    raise Fault(line, f"there is no {path}")
