"""Ticks, with the handlers that answer their questions and take their events.

A tick is run in steps from here, so no Python code runs below a C frame, and no exception can pass through one. Only
copse_evaluate calls back."""
import asyncio
import collections
import contextlib
import ctypes
import functools
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import raw
from ._arrays import (EVENT_DTYPE, QUESTION_DTYPE, HeldEvents, Records, address, as_actors, as_list, as_numbers,
                      copy_from)
from ._connection import Connection
from ._enums import EventKind
from ._errors import CopseError, InvalidError, NoDaemonError
from ._events import Event, Node, Question
from ._session import Session
from ._values import c_text, text_of, unsigned

Handler = TypeVar("Handler", bound=Callable[[Event], object])
Check = TypeVar("Check", bound=Callable[[Question], object])
BatchCheck = TypeVar("BatchCheck", bound=Callable[[Records], ArrayLike])
Function = TypeVar("Function", bound=Callable[..., object])


def _plain(function: Function) -> Function:
    """Nothing would run a coroutine or a generator, and as an answer it would always count as true."""
    is_lazy = any([inspect.iscoroutinefunction(function), inspect.isgeneratorfunction(function),
                   inspect.isasyncgenfunction(function)])
    if is_lazy or not callable(function):
        raise TypeError(f"a handler must be a plain function, which {function!r} is not")
    return function


class Ticks(Session):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._handlers: dict[tuple[int, int], list[Callable[[Event], object]]] = {}  # By kind and name, or 0 for all.
        self._checks: dict[int, Callable[[Records], ArrayLike]] = {}
        self._failure: BaseException | None = None  # The first that a check or a handler has raised.
        self._is_unhandled = True  # The handlers have not had the present events. At first these are the resumed ones.
        self._due: collections.deque[raw.copse_event] = collections.deque()  # Those that they have yet to get.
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

    def _raise_stop(self) -> None:
        """A tick that cannot go on keeps an ordinary error for its end, but a request to stop cannot wait."""
        if not isinstance(self._failure, Exception):
            self._raise_failure()

    def _ask_each(self, check: Callable[[Question], object], asked: Records) -> NDArray[np.bool_]:
        answers = np.zeros(len(asked), bool)
        for index, record in enumerate((raw.copse_question * len(asked)).from_buffer_copy(asked.tobytes())):
            try:
                answers[index] = bool(check(Question(self, record)))
            except BaseException as failure:
                self._keep_failure(failure)
        return answers

    def _answer(self, questions: Records) -> NDArray[np.bool_]:
        answers = np.zeros(len(questions), bool)
        was_in_handler = self._in_handler
        try:
            self._in_handler = True
            for name in np.unique(questions["condition"]).tolist():
                chosen = np.flatnonzero(questions["condition"] == name)
                try:
                    answers[chosen] = self._ask(name, questions.take(chosen))
                except BaseException as failure:
                    self._keep_failure(failure)
        finally:
            self._in_handler = was_in_handler
        return answers

    def _ask(self, name: int, asked: Records) -> NDArray[np.bool_]:
        if name not in self._checks:
            raise InvalidError(f'"{self.name_text(name)}" was asked and counts as false: give it a function with '
                               "`on_check`, or publish the answer")
        given = as_numbers(self._checks[name](asked), bool, "answers")
        if given.shape not in ((), asked.shape):
            raise ValueError(f'the answers to "{self.name_text(name)}" have the shape {given.shape}, not {asked.shape}')
        return given

    def _run_handlers(self) -> None:
        """If an interrupt comes between two handlers, the next call goes on from there."""
        if self._is_unhandled and self._handlers:
            self._due = collections.deque(self._copy_events())
        self._is_unhandled = False
        try:
            self._in_handler = True
            while self._due and self._handle.is_open:
                record = self._due[0]
                named = self._handlers.get((record.kind, record.name), []) if record.name else []
                handlers = named + self._handlers.get((record.kind, 0), [])
                event = Event(self, record)
                del self._due[0]
                for handler in handlers:
                    try:
                        handler(event)
                    except BaseException as failure:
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
            try:
                self._call(function, ctypes.byref(asked), ctypes.byref(finished))
                if asked.count:
                    answers = self._answer(copy_from(asked.items, asked.count, QUESTION_DTYPE))
                    self._call(self._library.copse_tick_answer, address(answers), len(answers))
                    return False
            except CopseError:
                self._raise_stop()
                raise
            if not finished:
                return None
            self._run_handlers()
            return True

    def _collect(self) -> None:
        while not self._advance(self._library.copse_tick_wait):
            continue

    def _run_tick(self, dt: float) -> None:
        try:
            self.begin_tick(dt)
            self._collect()
        except (KeyboardInterrupt, SystemExit):
            # Most signals come while the tick waits. If it were left under way, no other could begin.
            with contextlib.suppress(CopseError):
                self._collect()
            self._failure = None
            raise

    def tick(self, dt: float) -> None:
        """Sends the inputs, runs the agents for `dt` seconds, answers their checks and calls the handlers. Other
        threads run while it waits. After TimedOutError the tick is still under way: collect it with `end_tick`."""
        with self._lock:
            self._run_tick(dt)
            self._raise_failure()

    def try_tick(self, dt: float) -> bool:
        """Like `tick`, but gives False while the daemon is away. The game goes on, and its inputs wait."""
        with self._lock:
            try:
                self._run_tick(dt)
            except NoDaemonError:
                return False
            self._raise_failure()
            return True

    def begin_tick(self, dt: float) -> None:
        """Begins a tick, so that the game can work meanwhile. What it writes from now on joins the next tick."""
        with self._lock:
            self._check_outside_handlers()
            self._run_handlers()
            self._raise_stop()
            try:
                self._call(self._library.copse_tick_begin, float(dt))
                self._expect_events()
            except BaseException:
                # A tick that is refused at once leaves the last events in place, and those have been handled.
                if self._handle.is_open and not self._read(self._library.copse_events).count:
                    self._expect_events()
                raise

    def _expect_events(self) -> None:
        self._is_unhandled = True
        self._epoch += 1

    def end_tick(self) -> None:
        """Waits for the rest of the tick, answers its checks and calls the handlers."""
        with self._lock:
            self._collect()
            self._raise_failure()

    def poll_tick(self) -> bool:
        """Does what `end_tick` can do without waiting. Gives whether the tick is over."""
        with self._lock:
            while (outcome := self._advance(self._library.copse_tick_poll)) is False:
                continue
            if outcome:
                self._raise_failure()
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
        with self._lock, self._keeping_interrupts():
            earlier, self._failure = self._failure, None
            try:
                self._call(self._library.copse_evaluate, c_text(decorator), address(handles), len(handles),
                           address(verdicts))
                self._raise_failure()
            finally:
                self._failure = earlier
        return verdicts

    @contextlib.contextmanager
    def _keeping_interrupts(self) -> Iterator[None]:
        """ctypes would print and drop an exception that a signal raises as the callback is entered. Only the main
        thread gets signals, and the hook is the whole process's, so other threads leave it alone."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return

        def keep_unraisable(unraisable: Any) -> None:
            # By its version, Python names the callback in one place or the other.
            if unraisable.object == self._answer_evaluation or "_answer_evaluation" in (unraisable.err_msg or ""):
                self._keep_failure(unraisable.exc_value)
            else:
                usual_hook(unraisable)

        usual_hook = sys.unraisablehook
        try:
            sys.unraisablehook = keep_unraisable
            yield
        finally:
            sys.unraisablehook = usual_hook
