"""Groups, whose members share keys, cooldowns and claims. A read takes a round trip, and is as of the last tick."""
import ctypes
from typing import Any

import numpy as np

from ._arrays import address
from ._session import Session
from ._values import Actor, c_actor, c_optional_text, c_text, text_of


class Groups(Session):
    def set_group(self, actor: int, group: str | None) -> None:
        """Puts the actor in a group, or in none. A group exists while it has a member."""
        self._call(self._library.copse_set_group, c_actor(actor), c_optional_text(group))

    def group_of(self, actor: int) -> str | None:
        """The actor's group."""
        group = ctypes.c_char_p()
        with self._lock:
            self._call(self._library.copse_get_group, c_actor(actor), ctypes.byref(group))
            return text_of(group.value) or None

    def _list_actors(self, function: Any, *arguments: object) -> list[Actor]:
        count = ctypes.c_size_t(64)
        while True:
            actors = np.zeros(count.value, np.uint64)
            self._call(function, *arguments, address(actors), len(actors), ctypes.byref(count))
            if count.value <= len(actors):
                return [Actor(each) for each in actors[:count.value].tolist()]

    def members(self, group: str) -> list[Actor]:
        """The group's actors, in order of slot."""
        return self._list_actors(self._library.copse_get_members, c_text(group))

    def holders(self, token: str, *, target: int | None = None, group: str | None = None) -> list[Actor]:
        """Who holds a claim. Without a group it is a claim of the scope `world`."""
        return self._list_actors(self._library.copse_get_holders, self.name_of(token), c_actor(target),
                                 c_optional_text(group))

    def set_group_cooldown(self, group: str, tag: str, seconds: float, *, add: bool = False) -> None:
        """Starts a cooldown that the group shares, or with `add` lengthens it."""
        self._call(self._library.copse_set_group_cooldown, c_text(group), self.name_of(tag), seconds, add)

    def set_world_cooldown(self, tag: str, seconds: float, *, add: bool = False) -> None:
        """Starts a cooldown that the whole world shares, or with `add` lengthens it."""
        self._call(self._library.copse_set_world_cooldown, self.name_of(tag), seconds, add)

    def group_cooldown(self, group: str, tag: str) -> float:
        """The seconds left, or 0."""
        seconds = ctypes.c_double()
        self._call(self._library.copse_get_group_cooldown, c_text(group), self.name_of(tag), ctypes.byref(seconds))
        return seconds.value

    def world_cooldown(self, tag: str) -> float:
        """The seconds left, or 0."""
        seconds = ctypes.c_double()
        self._call(self._library.copse_get_world_cooldown, self.name_of(tag), ctypes.byref(seconds))
        return seconds.value
