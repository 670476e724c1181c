"""A run's token holds an epoch, which each driver gets at random. This maps a recording's to a replay's."""

import struct
from typing import Callable

PAGE_HEAD, EVENT, EVENT_RUN, DONE = 48, 40, 16, 2
ORDER_HEAD, RECORD, RECORD_RUN, TICK, FINISH = 16, 32, 24, 1, 2
TICK_BITS = 40
# A transcript counts its epochs from 1.
RECORDED_EPOCHS = range(1, 65)


def with_epochs(data: bytes, places: list[int], epochs: dict[int, int]) -> bytes:
    changed = bytearray(data)
    for place in places:
        epoch, tick = divmod(struct.unpack_from("<Q", data, place)[0], 1 << TICK_BITS)
        struct.pack_into("<Q", changed, place, epochs.get(epoch, epoch) << TICK_BITS | tick)
    return bytes(changed)


def runs_in_page(page: bytes) -> list[int]:
    """This and the next two give the offsets of run tokens."""
    kind, _, items = struct.unpack_from("<3I", page) if len(page) >= PAGE_HEAD else (0, 0, 0)
    end = min(PAGE_HEAD + items * EVENT, len(page) - 8) if kind == DONE else 0
    return list(range(PAGE_HEAD + EVENT_RUN, end, EVENT))


def runs_in_inputs(data: bytes, start: int = 0) -> list[int]:
    places = []
    while start + RECORD <= len(data):
        kind, tail = struct.unpack_from("<B3xI", data, start)
        places += [start + RECORD_RUN] if kind == FINISH else []
        start += RECORD + (tail + 7) // 8 * 8
    return places


def runs_in_order(order: bytes) -> list[int]:
    return runs_in_inputs(order, ORDER_HEAD) if order[:4] == struct.pack("<I", TICK) else []


class Epochs:
    def __init__(self) -> None:
        self.recorded: dict[int, int] = {0: 0}

    def page_to_record(self, page: bytes) -> bytes:
        """An epoch that is new gets the next number."""
        places = runs_in_page(page)
        for place in places:
            self.recorded.setdefault(struct.unpack_from("<Q", page, place)[0] >> TICK_BITS, len(self.recorded))
        return with_epochs(page, places, self.recorded)

    def order_to_record(self, order: bytes) -> bytes:
        return with_epochs(order, runs_in_order(order), self.recorded)

    def inputs_to_record(self, data: bytes) -> bytes:
        return with_epochs(data, runs_in_inputs(data), self.recorded)

    def page_as_recorded(self, page: bytes, matches: Callable[[bytes], bool]) -> bytes:
        """An epoch that is new stands for whichever recorded one makes the page match."""
        places = runs_in_page(page)
        new = {struct.unpack_from("<Q", page, place)[0] >> TICK_BITS for place in places} - self.recorded.keys()
        if new and not matches(with_epochs(page, places, self.recorded)):
            for candidate in RECORDED_EPOCHS:
                guess = {**self.recorded, **dict.fromkeys(new, candidate)}
                if matches(with_epochs(page, places, guess)):
                    self.recorded = guess
                    break
        return with_epochs(page, places, self.recorded)

    def replayed(self) -> dict[int, int]:
        return {recorded: actual for actual, recorded in self.recorded.items()}

    def order_as_replayed(self, order: bytes) -> bytes:
        return with_epochs(order, runs_in_order(order), self.replayed())

    def inputs_as_replayed(self, data: bytes) -> bytes:
        return with_epochs(data, runs_in_inputs(data), self.replayed())
