"""Says to a daemon what a recorded libcopse said, and stops at the first answer that it would not have got.

usage: replay.py TRANSCRIPT COPSED
"""

import json
import os
import sys
import tempfile
from typing import Any

import additions
from epochs import Epochs
from transcript import PAGE_BYTES, TOKENS, Step, kept_bytes, kept_page, kept_reply, unpack
from wire import Broken, Daemon, Ended, Link, open_link


def compare(path: str, recorded: Any, actual: Any) -> None:
    """An object may have more members than it had."""
    if isinstance(recorded, dict) and isinstance(actual, dict):
        for name, member in recorded.items():
            if name not in actual:
                raise Broken(f"{path}.{name} is missing")
            compare(f"{path}.{name}", member, actual[name])
    elif isinstance(recorded, list) and isinstance(actual, list) and len(recorded) == len(actual):
        for index, item in enumerate(recorded):
            compare(f"{path}[{index}]", item, actual[index])
    elif recorded is None and path.endswith(".verdict") and isinstance(actual, bool):
        pass  # A check's last answer was unknown after a load, and is now stored.
    elif type(recorded) is not type(actual) or recorded != actual:
        raise Broken(f"{path} was {recorded!r:.300}, and is {actual!r:.300}")


def compare_bytes(what: str, recorded: str, actual: str) -> None:
    if recorded != actual:
        at = len(os.path.commonprefix([recorded, actual])) // 2 * 2
        raise Broken(f"from byte {at // 2}, {what} had {recorded[at:][:64]!r}, and has {actual[at:][:64]!r}")


class Replayer:
    def __init__(self, daemon: Daemon, release: str) -> None:
        self.daemon, self.is_first_release = daemon, release == "0.1.0"
        self.links: dict[int, Link] = {}
        self.tokens = {0: 0}
        self.epochs = Epochs()

    def page_as_recorded(self, page: bytes, recorded: str | None) -> bytes:
        page = additions.page_as_recorded(page) if self.is_first_release else page
        return self.epochs.page_as_recorded(page, lambda guess: kept_page(guess) == recorded)

    def request(self, step: Step) -> None:
        operation, arguments = step["request"]["operation"], step["request"]["arguments"]
        arguments.update({name: self.tokens[arguments[name]] for name in TOKENS & arguments.keys()})
        sent = unpack(step["sent"])
        sent = self.epochs.order_as_replayed(sent) if operation == "session.tick" else sent
        sent = self.epochs.inputs_as_replayed(sent) if operation == "session.submit" else sent
        reply, got = self.daemon.lines.ask(step["line"], step["request"], sent)
        if operation in PAGE_BYTES:
            got = self.page_as_recorded(got, step["got"])
        elif self.is_first_release and "updates" in reply.get("result", {}):
            whole, got = got, additions.updates_as_recorded(got)
            reply["result"]["updates"] -= len(whole) - len(got)
        if reply.get("status") != step["reply"]["status"]:
            raise Broken(f"the status was {step['reply']['status']}, and the reply is {reply}")
        numbers, result = step["reply"].get("result", {}), reply.get("result", {})
        for name in TOKENS & numbers.keys():
            if isinstance(result.get(name), int):
                self.tokens[numbers[name]], result[name] = result[name], numbers[name]
        compare("reply", step["reply"], kept_reply(operation, reply))
        compare_bytes("the reply", step["got"], kept_bytes(operation, got))

    def order(self, step: Step) -> None:
        order = self.epochs.order_as_replayed(unpack(step["order"]))
        try:
            page = self.links[step["link"]].exchange(order, step["segment"])
        except Ended as end:
            if end.args[0][:2].hex() != step.get("end"):
                raise Broken(f"the session ended with {end.args[0]!r}") from None
        else:
            page = self.page_as_recorded(page, step.get("page"))
            compare_bytes("the page", step.get("page", "(the end of the session)"), kept_page(page))

    def play(self, step: Step) -> None:
        if "request" in step:
            self.request(step)
        elif "order" in step:
            self.order(step)
        elif "crash" in step:
            self.daemon.kill()
            self.daemon.start()
        else:
            self.links[step["link"]], self.tokens[step["ticket"]] = open_link(self.daemon.folder)


def main(path: str, program: str) -> None:
    with open(path, encoding="utf-8") as file:
        first, *steps = [json.loads(line) for line in file]
    place = "1: start"
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(program, first["start"], folder)
        try:
            compare_bytes("its first word", first["says"], daemon.first_word.hex())
            replayer = Replayer(daemon, os.path.basename(os.path.dirname(path)))
            for number, step in enumerate(steps, 2):
                place = f"{number}: {step['request']['operation'] if 'request' in step else 'shared memory'}"
                replayer.play(step)
            compare("the exit status", 0, daemon.stop())
        except (Broken, OSError) as failure:
            sys.exit(f"{path}:{place}: {failure}")
        finally:
            daemon.kill()
    print(f"ok    {path} ({len(steps)} exchanges)")


main(*sys.argv[1:])
