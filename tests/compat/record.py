#!/usr/bin/python3
"""Stands in for a private daemon, passes everything on to the real one, and writes it down.

libcopse starts it with the daemon's arguments. COMPAT_DAEMON names copsed, and COMPAT_TRANSCRIPT the file to write.
The game must make one call at a time.
With the request "recorder.crash" it has the real daemon killed and started again.
"""

import json
import os
import signal
import socket
import sys
import tempfile
from typing import TextIO

import zmq
from epochs import Epochs
from transcript import PAGE_BYTES, TOKENS, Step, kept_bytes, kept_page, kept_reply, pack
from wire import HEAD, PARENT_DESCRIPTOR, Daemon, Ended, Link, open_link


class Recorder:
    def __init__(self, front_folder: str, daemon: Daemon, out: TextIO) -> None:
        self.daemon, self.out, self.epochs = daemon, out, Epochs()
        self.requests = zmq.Context.instance().socket(zmq.ROUTER)
        self.requests.bind(f"ipc://{front_folder}/requests.sock")
        self.sessions = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.sessions.bind(f"{front_folder}/sessions.sock")
        self.sessions.listen()
        self.line_numbers: dict[bytes, int] = {}
        self.tokens = {0: 0}
        self.links: dict[int, tuple[int, Link, Link]] = {}  # By the game's descriptor: ticket, game, daemon.

    def write(self, step: Step) -> None:
        print(json.dumps(step, ensure_ascii=False), file=self.out, flush=True)

    def numbered(self, members: Step) -> Step:
        return {
            name: self.tokens.setdefault(value, len(self.tokens)) if name in TOKENS else value
            for name, value in members.items()
        }

    def pass_request(self) -> None:
        sender, header, *rest = self.requests.recv_multipart()
        line = self.line_numbers.setdefault(sender, len(self.line_numbers) + 1)
        request, sent = json.loads(header), b"".join(rest)
        operation = request["operation"]
        if operation == "recorder.crash":
            self.crash()
            reply = {"id": request["id"], "status": "ok", "result": {}}
            self.requests.send_multipart([sender, json.dumps(reply).encode()])
            return
        reply, got = self.daemon.lines.ask(line, request, sent)
        frames = [sender, json.dumps(reply).encode(), *([got] if got else [])]
        sent = self.epochs.order_to_record(sent) if operation == "session.tick" else sent
        sent = self.epochs.inputs_to_record(sent) if operation == "session.submit" else sent
        got = self.epochs.page_to_record(got) if operation in PAGE_BYTES else got
        request["arguments"] = self.numbered(request["arguments"])
        if "result" in reply:
            reply["result"] = self.numbered(reply["result"])
        step = {"line": line, "request": request, "sent": pack(sent)}
        self.write({**step, "reply": kept_reply(operation, reply), "got": kept_bytes(operation, got)})
        self.requests.send_multipart(frames)  # Last, since the game may stop this process as soon as it has it.

    def crash(self) -> None:
        self.daemon.kill()
        self.daemon.start()
        for _, game, daemon in self.links.values():
            game.socket.close()
            daemon.socket.close()
        self.links.clear()
        self.write({"crash": True})

    def admit(self) -> None:
        game = Link(self.sessions.accept()[0])
        daemon, ticket = open_link(self.daemon.folder)
        game.socket.send(ticket.to_bytes(8, "little"))
        number = self.numbered({"ticket": ticket})["ticket"]
        self.links[game.socket.fileno()] = (number, game, daemon)
        self.write({"link": number, "ticket": number})

    def pass_order(self, descriptor: int) -> None:
        number, game, daemon = self.links[descriptor]
        step = None
        try:
            if (order := game.receive()) is None:
                return
            step = {"link": number, "segment": game.new_segment, "order": pack(self.epochs.order_to_record(order))}
            page = daemon.exchange(order, game.new_segment)
            self.write({**step, "page": kept_page(self.epochs.page_to_record(page))})
            game.send(page, 0 if game.outward and HEAD.size + len(page) <= len(game.outward) else HEAD.size + len(page))
        except Ended as end:
            if step:
                self.write({**step, "end": end.args[0][:2].hex()})
                game.socket.send(end.args[0])
            game.socket.close()
            daemon.socket.close()
            del self.links[descriptor]

    def serve(self) -> None:
        while True:
            sources = [PARENT_DESCRIPTOR, self.requests, self.sessions.fileno(), *self.links]
            ready = zmq.select(sources, [], [PARENT_DESCRIPTOR])
            source = (ready[0] + ready[2])[0]
            if source == PARENT_DESCRIPTOR:
                return
            if source is self.requests:
                self.pass_request()
            elif source == self.sessions.fileno():
                self.admit()
            else:
                self.pass_order(source)


def main() -> None:
    front_folder = sys.argv[sys.argv.index("--state") + 1]
    arguments = ["FOLDER" if word == front_folder else word for word in sys.argv[1:]]
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory() as folder, open(os.environ["COMPAT_TRANSCRIPT"], "w", encoding="utf-8") as out:
        daemon = Daemon(os.environ["COMPAT_DAEMON"], arguments, folder)
        try:
            recorder = Recorder(front_folder, daemon, out)
            recorder.write({"start": arguments, "says": daemon.first_word.hex()})
            os.write(PARENT_DESCRIPTOR, daemon.first_word)
            recorder.serve()
        finally:
            daemon.stop()


main()
