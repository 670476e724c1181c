"""One shell for each page, in which its transcripts are typed and compared."""
import os
import re
import select
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from markdown import Block, Fault

PATIENCE_SECONDS = float(os.environ.get("MANUAL_PATIENCE_SECONDS", "30"))
COMMAND_SECONDS = 120
# A reader takes seconds between two commands, in which a game in the background goes on. Those that only look are
# repeated instead, until they show what the page does.
ONLY_LOOKS = re.compile(r"cat |tail |copse (agent (why|show|list|history)|cooldown list|world (list|show))\b")


class Terminal:
    """Ends all that was started in it when it is closed."""

    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder, self.environment = folder, environment
        self.output = folder.parent / "output"
        self.shell = subprocess.Popen(["bash", "--norc"], cwd=folder, env=environment, text=True, start_new_session=True,
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def type(self, command: str) -> tuple[int, str]:
        """The exit status, or -1 if there is none; and both outputs."""
        assert self.shell.stdin and self.shell.stdout
        self.output.unlink(missing_ok=True)  # A job in the background may still write to the last one.
        with suppress(BrokenPipeError):
            self.shell.stdin.write(f"{{ {command}\n}} </dev/null >'{self.output}' 2>&1; echo $?\n")
            self.shell.stdin.flush()
        ready = select.select([self.shell.stdout], [], [], COMMAND_SECONDS)[0]
        status = self.shell.stdout.readline() if ready else ""
        shown = self.output.read_text(encoding="utf-8", errors="replace") if self.output.exists() else ""
        # Bash reports a killed job whenever it next waits for one.
        return int(status or -1), re.sub(r"(?m)^bash: line \d+: +\d+ Killed .*\n", "", shown)

    def must(self, line: int, command: str) -> str:
        status, shown = self.type(command)
        if status:
            raise Fault(line, f"`{command}` ends with status {status}:\n{shown}")
        return shown

    def close(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.shell.pid, signal.SIGKILL)
        with suppress(BrokenPipeError):
            self.shell.communicate()


def matches(expected: str, shown: str) -> bool:
    """`...` stands for any text in a line, and alone for any lines."""
    pattern = "".join(r"(.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in expected.splitlines())
    return bool(re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in shown.splitlines())))


def exchanges(block: Block) -> list[tuple[int, str, str]]:
    """Each command's line, text and output."""
    found = [(block.line + 1 + block.text.count("\n", 0, each.start()), each[1], each[2])
             for each in re.finditer(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.text)]
    if not block.text.startswith("$ "):
        raise Fault(block.line, "a transcript begins with `$ `")
    return found


def replay(block: Block, terminal: Terminal) -> None:
    for line, command, expected in exchanges(block):
        deadline = time.monotonic() + (PATIENCE_SECONDS if ONLY_LOOKS.match(command) else 0)
        while True:
            status, shown = terminal.type(command)
            if (status > 0 if "fails" in block.words else status == 0) and matches(expected, shown):
                break
            if time.monotonic() >= deadline:
                raise Fault(line, f"`{command}` ends with status {status} and prints:\n{shown}")
            time.sleep(0.05)
