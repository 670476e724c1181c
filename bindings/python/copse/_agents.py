"""Agents, which are the minds of actors, and what a game tells them."""
import ctypes

import numpy as np
from numpy.typing import ArrayLike

from . import raw
from ._arrays import as_actors, as_list, as_numbers, column
from ._enums import Result
from ._events import outcome_of
from ._session import Session
from ._values import c_actor, unsigned


class Agents(Session):
    def add_agent(self, actor: int, tree: str, *, user: int = 0, seed: int | None = None, controller: bool = True,
                  once: bool = False) -> None:
        """Gives the actor a tree to run. `user` comes back in its events and questions. By default the seed derives
        from the actor's id. With `once` the tree does not run again when it is done."""
        mind = raw.copse_agent_def(tree=self.name_of(tree), user=unsigned(user, 64, "user"), has_seed=seed is not None,
                                   seed=unsigned(seed or 0, 64, "seed"), no_controller=not controller, once=once)
        self._call(self._library.copse_add_agent, c_actor(actor), ctypes.byref(mind))

    def remove_agent(self, actor: int) -> None:
        """Aborts what it does. The actor and its tag cooldowns stay."""
        self._call(self._library.copse_remove_agent, c_actor(actor))

    def restart_agent(self, actor: int, tree: str | None = None) -> None:
        """Aborts what it does and starts its tree again, or another. Keys carry over by name and type."""
        self._call(self._library.copse_restart_agent, c_actor(actor), self._optional_name(tree))

    def pause_agent(self, actor: int, paused: bool = True) -> None:
        """A paused agent takes inputs but decides nothing. Its timers stand still; tag cooldowns do not."""
        self._call(self._library.copse_pause_agent, c_actor(actor), paused)

    def stop_agent(self, actor: int) -> None:
        """Aborts what it does, and leaves its tree stopped."""
        self._call(self._library.copse_stop_agent, c_actor(actor))

    def set_user(self, actor: int, user: int) -> None:
        """Changes the number that comes back in the agent's events and questions."""
        self._call(self._library.copse_set_user, c_actor(actor), unsigned(user, 64, "user"))

    def export_agent(self, actor: int) -> bytes:
        """The actor's tag cooldowns and its agent, for `import_agent` in any world. It changes nothing."""
        state = raw.copse_bytes()
        with self._lock:
            self._call(self._library.copse_export_agent, c_actor(actor), ctypes.byref(state))
            return ctypes.string_at(state.data, state.size)

    def import_agent(self, actor: int, state: bytes, *, user: int = 0) -> None:
        """Gives an actor without an agent what was exported. What it has under way is in the next tick's events."""
        state = bytes(memoryview(state))
        given = raw.copse_bytes(ctypes.cast(ctypes.c_char_p(state), ctypes.c_void_p), len(state))
        self._call(self._library.copse_import_agent, c_actor(actor), given, unsigned(user, 64, "user"))

    def finish(self, actor: int, run: int, result: Result | bool = Result.SUCCESS) -> None:
        """Ends a run, or acknowledges its latent abort. A run that is over, or was lost in a crash, is ignored."""
        self._call(self._library.copse_finish, c_actor(actor), unsigned(run, 64, "run"), outcome_of(result))

    def finish_many(self, actors: ArrayLike, runs: ArrayLike, result: Result | bool = Result.SUCCESS) -> None:
        """Ends a run of each actor, as in `finish_many(events["actor"], events["run"])`."""
        handles, numbers = as_list(as_actors(actors), "actors"), as_list(as_numbers(runs, np.uint64, "runs"), "runs")
        count = len(handles)
        self._call(self._library.copse_finish_runs, column(handles, count, "actors"), count,
                   column(numbers, count, "runs"), outcome_of(result))

    def set_cooldown(self, actor: int, tag: str, seconds: float, *, add: bool = False) -> None:
        """Starts a tag cooldown, or with `add` lengthens it. The actor needs no agent."""
        self._call(self._library.copse_set_cooldown, c_actor(actor), self.name_of(tag), seconds, add)

    def cooldown(self, actor: int, tag: str) -> float:
        """The seconds left as of the last tick, or 0. It takes a round trip."""
        seconds = ctypes.c_double()
        self._call(self._library.copse_get_cooldown, c_actor(actor), self.name_of(tag), ctypes.byref(seconds))
        return seconds.value

    def set_subtree(self, actor: int, tag: str, tree: str | None) -> None:
        """Chooses the tree of the run_behavior_dynamic tasks with this tag. None gives them their defaults."""
        self._call(self._library.copse_set_subtree, c_actor(actor), self.name_of(tag), self._optional_name(tree))

    def publish(self, actor: int, condition: str, answer: bool) -> None:
        """Answers a custom condition for this agent until further notice, so that it is never asked."""
        self._call(self._library.copse_publish, c_actor(actor), self.name_of(condition), answer)

    def publish_many(self, actors: ArrayLike, condition: str, answers: ArrayLike) -> None:
        """Publishes an answer for each actor, or one for all."""
        handles, given = as_list(as_actors(actors), "actors"), as_numbers(answers, bool, "answers")
        count = len(handles)
        self._call(self._library.copse_publish_answers, column(handles, count, "actors"), count,
                   self.name_of(condition), column(given, count, "answers"))

    def unpublish(self, actor: int, condition: str) -> None:
        """Lets the agent ask this condition again."""
        self._call(self._library.copse_unpublish, c_actor(actor), self.name_of(condition))
