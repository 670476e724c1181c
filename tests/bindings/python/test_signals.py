"""Python runs a signal's handler between any two steps of the main thread. A profile function stands in for the signal
here, so that each test can try every entry to and return from a function in turn."""
import itertools
import sys
import threading

import copse
from fixture import WorldTest, new_client


def with_signal(step, handle, call):
    """Calls `handle` at this step of `call`. Gives False if the call has fewer steps."""
    steps, came = itertools.count(), []

    def profile(frame, event, argument):
        if event in ("call", "c_return") and next(steps) == step:
            came.append(True)
            handle()

    sys.setprofile(profile)
    try:
        call()
    finally:
        sys.setprofile(None)
    return bool(came)


def interrupt(*arguments):
    raise KeyboardInterrupt


class Signals(WorldTest):
    def test_a_close_at_any_step_of_a_call_is_no_crash(self):
        for step in itertools.count():
            with self.client.attach(f"closed{step}", persist=copse.Persist.NONE) as self.world:
                guard, note = self.spawn(), self.world.key("Note", str)
                note[guard] = "kept"
                try:
                    if not with_signal(step, self.world.close, lambda: self.assertEqual(note[guard], "kept")):
                        break
                except copse.ClosedError:
                    pass
                self.assertRaises(copse.ClosedError, self.world.tick, 0.1)
        self.assertGreater(step, 5)

    def test_a_world_that_a_handler_has_closed_can_be_attached_again(self):
        self.spawn(), self.spawn()
        seen = []
        self.world.on_start("Idle")(lambda event: (seen.append(event.name), self.world.close()))
        self.world.tick(0.1)
        with self.client.attach(self.name) as world:
            self.assertEqual((seen, world.info.tick), (["Idle"], 1))

    def test_a_check_may_close_the_client_below_the_library(self):
        client = new_client()
        self.world = client.attach("w")
        sentry = self.spawn("sentry")
        self.world.on_check("Armed")(lambda question: True)
        self.tick()
        self.world.on_check("Armed")(lambda question: client.close() is None)
        self.assertEqual(self.world.evaluate("Ready", [sentry]).tolist(), [True])
        self.assertRaisesRegex(copse.ClosedError, "the client is closed", self.world.tick, 0.1)
        client.close()

    def test_a_check_may_close_and_exit(self):
        self.spawn("sentry")
        self.world.on_check("Armed")(lambda question: (self.world.close(), sys.exit()))
        self.assertRaises(SystemExit, self.world.tick, 0.1)

    def test_an_interrupt_in_a_handler_or_a_check_spoils_only_that_call(self):
        for _ in range(3):
            self.spawn("sentry")
        seen = []
        self.world.on_check("Armed")(lambda question: question.user != 2 or interrupt())
        self.world.on(copse.EventKind.START)(lambda event: (seen.append(event.name), interrupt()))
        self.assertRaises(KeyboardInterrupt, self.world.tick, 0.1)
        self.assertEqual(seen, ["Shoot", "Rest", "Shoot"])

    def test_an_interrupt_at_any_step_leaves_no_tick_under_way_and_loses_no_event(self):
        seen = []
        self.world.on_check("Armed")(lambda question: True)
        self.world.on(copse.EventKind.START)(seen.append)
        self.tick()
        for step in itertools.count():
            seen.clear()
            sentries = {self.spawn("sentry"), self.spawn("sentry")}
            try:
                self.assertFalse(with_signal(step, interrupt, lambda: self.world.tick(0.1)))
                break
            except KeyboardInterrupt:
                self.tick()
            self.assertCountEqual([each.actor for each in seen], sentries, f"at step {step}")
        self.assertGreater(step, 20)

    def test_other_threads_leave_the_hook_for_lost_interrupts_alone(self):
        sentry, hooks = self.spawn("sentry"), []
        self.world.on_check("Armed")(lambda question: hooks.append(sys.unraisablehook))
        self.tick()
        thread = threading.Thread(target=self.world.evaluate, args=("Ready", [sentry]))
        thread.start()
        thread.join()
        self.assertEqual(hooks, [sys.unraisablehook] * 2)
