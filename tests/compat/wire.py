"""The daemon's sockets and shared memory as docs/ticks.md gives them. It shares no code with Copse, so it cannot follow
a change there by accident."""

import fcntl
import json
import mmap
import os
import select
import socket
import struct
import subprocess
import time
from typing import Any

import zmq

PATIENCE_SECONDS = float(os.environ.get("COMPAT_SECONDS", "60"))
HEAD = struct.Struct("<IHHQ")  # sequence, sleeping, core, size
MOVED = 2**64 - 1
F_SEAL_FUTURE_WRITE = 0x10
PARENT_DESCRIPTOR = 3


class Broken(Exception):
    """The other side does not speak the protocol."""


class Ended(Exception):
    """The other side has closed the link. The argument is its last packet."""


class Daemon:
    """A private daemon, with the connections for requests to it."""

    def __init__(self, program: str, arguments: list[str], folder: str) -> None:
        self.folder = folder
        self.command = [program, *(folder if word == "FOLDER" else word for word in arguments)]
        self.start()

    def start(self) -> None:
        self.lifeline, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            redirect = f'exec "$@" {PARENT_DESCRIPTOR}<&0 </dev/null'
            self.process = subprocess.Popen(["sh", "-c", redirect, "-", *self.command], stdin=theirs)
        self.lifeline.settimeout(PATIENCE_SECONDS)
        self.first_word = self.lifeline.recv(4096)
        self.lines = Lines(self.folder)

    def stop(self) -> int:
        """Returns its exit status."""
        self.lifeline.close()
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self) -> None:
        self.process.kill()
        self.stop()


class Lines:
    """Numbered connections for requests."""

    def __init__(self, folder: str) -> None:
        self.address = f"ipc://{folder}/requests.sock"
        self.sockets: dict[int, zmq.Socket] = {}

    def ask(self, number: int, header: dict[str, Any], bulk: bytes) -> tuple[dict[str, Any], bytes]:
        if number not in self.sockets:
            self.sockets[number] = zmq.Context.instance().socket(zmq.DEALER)
            self.sockets[number].linger = 0
            self.sockets[number].connect(self.address)
        line = self.sockets[number]
        line.send_multipart([json.dumps(header).encode(), *([bulk] if bulk else [])])
        if not line.poll(PATIENCE_SECONDS * 1000):
            raise Broken("there is no reply")
        frames = line.recv_multipart()
        if len(frames) > 2:
            raise Broken(f"the reply has {len(frames)} frames")
        return json.loads(frames[0]), b"".join(frames[1:])


class Link:
    """One side of a local session. It never spins, so every message to it must come with a packet."""

    def __init__(self, connected: socket.socket) -> None:
        self.socket = connected
        self.socket.settimeout(PATIENCE_SECONDS)
        self.inward: mmap.mmap | None = None
        self.outward: mmap.mmap | None = None
        self.sent = self.seen = 0
        self.new_segment = 0  # Its size, if the last message came in one.

    def await_sleeper(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.inward and not HEAD.unpack_from(self.inward)[1]:
            if select.select([self.socket], [], [], 0.001)[0]:
                return
            if time.monotonic() > deadline:
                raise Broken("the other side does not ask for the bell")

    def send(self, message: bytes, new_segment: int) -> None:
        self.sent += 1
        retired, descriptors = self.outward, []
        if new_segment:
            descriptors.append(os.memfd_create("copse", os.MFD_ALLOW_SEALING))
            os.ftruncate(descriptors[0], new_segment)
            self.outward = mmap.mmap(descriptors[0], new_segment)
            seals = fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW | F_SEAL_FUTURE_WRITE | fcntl.F_SEAL_SEAL
            fcntl.fcntl(descriptors[0], fcntl.F_ADD_SEALS, seals)
        assert self.outward
        self.outward[HEAD.size : HEAD.size + len(message)] = message
        self.publish(self.outward, len(message))
        try:
            socket.send_fds(self.socket, [b"s" if new_segment else b"b"], descriptors)
        except (BrokenPipeError, ConnectionResetError):
            pass  # Its last packet can still be read.
        for descriptor in descriptors:
            os.close(descriptor)
        if new_segment and retired:
            self.publish(retired, MOVED)

    def publish(self, segment: mmap.mmap, size: int) -> None:
        head = HEAD.pack(self.sent, 1, 0, size)
        segment[4 : HEAD.size] = head[4:]
        segment[:4] = head[:4]

    def receive(self) -> bytes | None:
        """Waits for one packet. Returns the message, if there is a new one."""
        try:
            packet, descriptors, _, _ = socket.recv_fds(self.socket, 4096, 1)
        except ConnectionResetError:
            return None  # It is reported once, ahead of the last packet.
        except TimeoutError:
            raise Broken("no packet came") from None
        if packet[:1] in (b"", b"e"):
            raise Ended(packet)
        if (packet, len(descriptors)) not in [(b"b", 0), (b"s", 1)]:
            raise Broken(f"the packet {packet!r} is unknown")
        if descriptors:
            self.adopt(descriptors[0])
        sequence, _, _, size = HEAD.unpack_from(self.inward or bytes(HEAD.size))
        if sequence == self.seen or size == MOVED:
            return None
        assert self.inward
        if sequence != self.seen + 1 or size > len(self.inward) - HEAD.size:
            raise Broken(f"the head of the segment is {self.inward[: HEAD.size].hex()}")
        self.seen = sequence
        self.new_segment = len(self.inward) if descriptors else 0
        return self.inward[HEAD.size : HEAD.size + size]

    def adopt(self, descriptor: int) -> None:
        if ~fcntl.fcntl(descriptor, fcntl.F_GET_SEALS) & (fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW):
            raise Broken("the size of a segment is not sealed")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.inward and HEAD.unpack_from(self.inward)[::3] != (self.seen + 1, MOVED):
            if time.monotonic() > deadline:
                raise Broken("the old segment does not announce the new one")
            time.sleep(0.001)
        self.inward = mmap.mmap(descriptor, 0, prot=mmap.PROT_READ)
        os.close(descriptor)

    def exchange(self, order: bytes, new_segment: int) -> bytes:
        self.await_sleeper()
        self.send(order, new_segment)
        while (page := self.receive()) is None:
            pass
        return page


def open_link(folder: str) -> tuple[Link, int]:
    """Returns the link and its ticket."""
    link = Link(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
    link.socket.connect(f"{folder}/sessions.sock")
    ticket = link.socket.recv(64)
    if len(ticket) != 8:
        raise Broken(f"the ticket has {len(ticket)} bytes")
    return link, int.from_bytes(ticket, "little")
