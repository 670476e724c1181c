"""Ticks, with the handlers that answer their questions and take their events.

A tick is run in steps from here, so no Python code runs below a C frame, and no exception can pass through one. Only
copse_evaluate calls back."""
import asyncio
import ctypes
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import raw
from ._arrays import (EVENT_DTYPE, QUESTION_DTYPE, HeldEvents, Records, address, as_actors, as_list, as_numbers,
                      copy_from)
from ._connection import Connection
from ._enums import EventKind
from ._errors import InvalidError, NoDaemonError
from ._events import Event, Node, Question
from ._session import Session
from ._values import c_text, text_of, unsigned

Handler = TypeVar("Handler", bound=Callable[[Event], object])
Check = TypeVar("Check", bound=Callable[[Question], object])
BatchCheck = TypeVar("BatchCheck", bound=Callable[[Records], ArrayLike])
Function = TypeVar("Function", bound=Callable[..., object])


def _plain(function: Function) -> Function:
    """Nothing would await a coroutine, and as an answer it would always count as true."""
    is_coroutine = bool(inspect.iscoroutinefunction(function))
    if is_coroutine or not callable(function):
        raise TypeError(f"a handler must be a plain function, which {function!r} is not")
    return function


class Ticks(Session):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._handlers: dict[tuple[int, int], list[Callable[[Event], object]]] = {}  # By kind and name, or 0 for all.
        self._checks: dict[int, Callable[[Records], ArrayLike]] = {}
        self._failure: BaseException | None = None  # The first that a check or a handler has raised.
        self._is_unhandled = True  # The handlers have not had the present events. At first these are the resumed ones.
        self._in_handler = False
        self._evaluation_callback = raw.copse_check_fn(self._answer_evaluation)

    def on(self, kind: EventKind, name: str | None = None) -> Callable[[Handler], Handler]:
        """A decorator. At the end of each tick the function gets the events of this kind and name, or of any name.

        If a handler raises, the others still run, and the tick then raises the first exception."""
        key = (int(EventKind(kind)), self._optional_name(name))

        def register(handler: Handler) -> Handler:
            self._handlers[key] = [*self._handlers.get(key, []), _plain(handler)]
            return handler
        return register

    def on_start(self, action: str) -> Callable[[Handler], Handler]:
        """A decorator for the function that begins this action."""
        return self.on(EventKind.START, action)

    def on_abort(self, action: str) -> Callable[[Handler], Handler]:
        """A decorator for the function that stops this action."""
        return self.on(EventKind.ABORT, action)

    def on_tick(self, service: str) -> Callable[[Handler], Handler]:
        """A decorator for the function that runs this service."""
        return self.on(EventKind.TICK, service)

    def on_check(self, condition: str) -> Callable[[Check], Check]:
        """A decorator for the function that answers this condition, or runs this immediate service.

        If it raises, that answer is false, the tick completes, and the tick then raises the exception."""
        name = self.name_of(condition)

        def register(check: Check) -> Check:
            self._checks[name] = functools.partial(self._ask_each, _plain(check))
            return check
        return register

    def on_checks(self, condition: str) -> Callable[[BatchCheck], BatchCheck]:
        """Like `on_check`, but the function gets a round's questions as one array of QUESTION_DTYPE, and returns an
        array of bool."""
        name = self.name_of(condition)

        def register(check: BatchCheck) -> BatchCheck:
            self._checks[name] = _plain(check)
            return check
        return register

    def _keep_failure(self, failure: BaseException) -> None:
        # A request to stop, such as KeyboardInterrupt, must not be lost behind an ordinary error.
        if self._failure is None or isinstance(self._failure, Exception) and not isinstance(failure, Exception):
            self._failure = failure

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _ask_each(self, check: Callable[[Question], object], asked: Records) -> NDArray[np.bool_]:
        answers = np.zeros(len(asked), bool)
        for index, record in enumerate((raw.copse_question * len(asked)).from_buffer_copy(asked.tobytes())):
            try:
                answers[index] = bool(check(Question(self, record)))
            except Exception as failure:
                self._keep_failure(failure)
        return answers

    def _answer(self, questions: Records) -> NDArray[np.bool_]:
        answers = np.zeros(len(questions), bool)
        was_in_handler, self._in_handler = self._in_handler, True
        for name in np.unique(questions["condition"]).tolist():
            try:
                if name not in self._checks:
                    raise InvalidError(f'"{self.name_text(name)}" was asked and counts as false: give it a function '
                                       "with `on_check`, or publish the answer")
                chosen = np.flatnonzero(questions["condition"] == name)
                answers[chosen] = as_numbers(self._checks[name](questions.take(chosen)), bool, "answers")
            except BaseException as failure:
                self._keep_failure(failure)
        self._in_handler = was_in_handler
        return answers

    def _run_handlers(self) -> None:
        is_due, self._is_unhandled = self._is_unhandled, False
        self._in_handler = True
        try:
            for record in self._copy_events() if is_due and self._handlers else ():
                named = self._handlers.get((record.kind, record.name), []) if record.name else []
                for handler in named + self._handlers.get((record.kind, 0), []):
                    try:
                        handler(Event(self, record))
                    except Exception as failure:
                        self._keep_failure(failure)
        finally:
            self._in_handler = False

    def _check_outside_handlers(self) -> None:
        if self._in_handler:
            raise InvalidError("cannot tick inside a handler or a check")

    def _advance(self, function: Any) -> bool | None:
        """Takes one step. Gives True at the end of the tick, False after a round, and None if there was nothing."""
        asked, finished = raw.copse_question_list(), ctypes.c_bool()
        with self._lock:
            self._check_outside_handlers()
            self._call(function, ctypes.byref(asked), ctypes.byref(finished))
            if asked.count:
                answers = self._answer(copy_from(asked.items, asked.count, QUESTION_DTYPE))
                self._call(self._library.copse_tick_answer, address(answers), len(answers))
                return False
            if not finished:
                return None
            self._run_handlers()
            self._raise_failure()
            return True

    def tick(self, dt: float) -> None:
        """Sends the inputs, runs the agents for `dt` seconds, answers their checks and calls the handlers. Other
        threads run while it waits. After TimedOutError the tick is still under way: collect it with `end_tick`."""
        with self._lock:
            self.begin_tick(dt)
            self.end_tick()

    def try_tick(self, dt: float) -> bool:
        """Like `tick`, but gives False while the daemon is away. The game goes on, and its inputs wait."""
        try:
            self.tick(dt)
        except NoDaemonError:
            return False
        return True

    def begin_tick(self, dt: float) -> None:
        """Begins a tick, so that the game can work meanwhile. What it writes from now on joins the next tick."""
        with self._lock:
            self._check_outside_handlers()
            self._run_handlers()
            try:
                self._call(self._library.copse_tick_begin, float(dt))
            finally:
                # A tick that is refused at once leaves the last events in place, and those have been handled.
                if self._handle and not self._read(self._library.copse_events).count:
                    self._is_unhandled = True
                    self._epoch += 1

    def end_tick(self) -> None:
        """Waits for the rest of the tick, answers its checks and calls the handlers."""
        while not self._advance(self._library.copse_tick_wait):
            continue

    def poll_tick(self) -> bool:
        """Does what `end_tick` can do without waiting. Gives whether the tick is over."""
        while (outcome := self._advance(self._library.copse_tick_poll)) is False:
            continue
        return bool(outcome)

    def fileno(self) -> int:
        """A descriptor that becomes readable when `poll_tick` has more to do. Do not read or close it."""
        with self._lock:
            descriptor = int(self._read(self._library.copse_tick_descriptor))
            if descriptor < 0:
                raise self._connection.failure()
            return descriptor

    async def tick_async(self, dt: float) -> None:
        """Like `tick`, but other tasks run while it waits, and it has no timeout. If it is cancelled, the tick is
        still under way: collect it with `end_tick`."""
        loop, descriptor, ready = asyncio.get_running_loop(), self.fileno(), asyncio.Event()
        self.begin_tick(dt)
        loop.add_reader(descriptor, ready.set)
        try:
            while not self.poll_tick():
                # Another task may close the world, and a closed descriptor would never wake this one.
                timer = loop.call_later(0.5, ready.set)
                await ready.wait()
                timer.cancel()
                ready.clear()
        finally:
            loop.remove_reader(descriptor)

    def _copy_events(self) -> Any:
        with self._lock:
            events = self._read(self._library.copse_events)
            records = raw.copse_event * events.count
            return records.from_buffer_copy(records.from_address(events.items)) if events.count else ()

    @property
    def events(self) -> list[Event]:
        """Those of the last tick, agent by agent. After an attach they are what is under way, flagged RESUMED."""
        with self._lock:
            return [Event(self, record) for record in self._copy_events()]

    @property
    def event_array(self) -> Records:
        """The same as a read-only array of EVENT_DTYPE, which is a view of the daemon's shared memory. It may be
        kept: it is then copied when the next tick begins, and stays as it is."""
        events, hold = raw.copse_event_list(), ctypes.c_void_p()
        self._call(self._library.copse_hold_events, ctypes.byref(events), ctypes.byref(hold))
        return np.asarray(HeldEvents(self._library, events, hold)).view(EVENT_DTYPE)

    def event_at(self, index: int) -> Event:
        """The object for one row of `event_array`, as is needed for its path."""
        with self._lock:
            events = self._read(self._library.copse_events)
            record = (raw.copse_event * events.count).from_address(events.items or 0)[index]
            return Event(self, raw.copse_event.from_buffer_copy(record))

    def node(self, handle: int) -> Node:
        """The node that an array of events or questions knows by this number."""
        return Node(self, unsigned(handle, 32, "handle"))

    @property
    def refused_inputs(self) -> tuple[int, str]:
        """How many inputs the daemon refused in the last tick, and why it refused the first. The rest took effect."""
        cause = ctypes.c_char_p()
        with self._lock:
            count = self._read(self._library.copse_refused_inputs, ctypes.byref(cause))
            return count, text_of(cause.value) if count else ""

    def _answer_evaluation(self, context: int, world: int, questions: int, count: int, answers: int) -> None:
        given = self._answer(copy_from(questions, count, QUESTION_DTYPE))
        ctypes.memmove(answers, address(given), count)

    def evaluate(self, decorator: str, actors: ArrayLike) -> NDArray[np.bool_]:
        """Tests the first decorator of this name in each agent's tree, as of the last tick. Nothing changes."""
        handles = np.ascontiguousarray(as_list(as_actors(actors), "actors"))
        verdicts = np.zeros(len(handles), bool)

        # ctypes would print and drop an exception that a signal raises as the callback is entered.
        def keep_unraisable(unraisable: Any) -> None:
            # By its version, Python names the callback in one place or the other.
            if unraisable.object == self._answer_evaluation or "_answer_evaluation" in (unraisable.err_msg or ""):
                self._keep_failure(unraisable.exc_value)
            else:
                usual_hook(unraisable)

        with self._lock:
            earlier, self._failure = self._failure, None
            usual_hook, sys.unraisablehook = sys.unraisablehook, keep_unraisable
            self._connection.evaluations += 1
            try:
                self._call(self._library.copse_evaluate, c_text(decorator), address(handles), len(handles),
                           address(verdicts))
                self._raise_failure()
            finally:
                self._connection.evaluations -= 1
                sys.unraisablehook, self._failure = usual_hook, earlier
        return verdicts
