import asyncio
import os
import signal
import threading
from unittest import mock

import copse
from copse import EventKind, Result
from fixture import WorldTest, new_client


class Ticks(WorldTest):
    def test_handlers_get_events_by_kind_and_name(self):
        guard, seen = self.spawn(), []
        self.world.on_start("Idle")(lambda event: seen.append("idle"))
        self.world.on_abort("Idle")(lambda event: seen.append(f"stopped by {event.cause.name}"))
        self.world.on(EventKind.START)(lambda event: seen.append(event.name))
        self.tick()
        self.world.key("Enemy", copse.Actor)[guard] = self.spawn(None)
        self.tick()
        self.tick()
        self.assertEqual(seen, ["idle", "Idle", "stopped by Sees", "Chase"])

    def test_an_event_is_finished_in_a_later_tick(self):
        self.spawn()
        self.tick()
        started, = self.world.events
        self.tick()
        started.finish(False)
        self.tick()
        self.assertEqual((self.world.events[0].kind, self.world.events[0].result), (EventKind.FINISH, Result.FAILURE))

    def test_a_node_gives_its_params(self):
        guard = self.spawn()
        self.world.key("Enemy", copse.Actor)[guard] = guard
        self.tick()
        node = self.world.events[0].node
        self.assertEqual((node.name, node.type, node.parent.type), ("Chase", "action", "selector"))
        self.assertEqual([node.param("speed", 0.0), node.param("laps", 0), node.param("loud", False),
                          node.param("cry", ""), node.param("to", copse.Vec3(0, 0, 0)), node.param("gear.1", ""),
                          node.param("absent", "x"), node.param_count("gear"), node.param_key("who")],
                         [2.5, 3, True, "Hált", (1, 2, 3), "shield", "x", 2, "Enemy"])
        self.assertEqual(node.params["gear"], ["sword", "shield"])

    def test_an_exception_in_a_check_counts_as_false_and_comes_after_the_tick(self):
        sentries = [self.spawn("sentry") for _ in range(3)]
        self.world.on_check("Armed")(lambda question: 1 / (question.user - 2))
        with self.assertRaises(ZeroDivisionError):
            self.world.tick(0.1)
        self.assertEqual(self.starts(), ["1 Shoot", "2 Rest", "3 Shoot"])
        with self.assertRaises(ZeroDivisionError):
            self.world.evaluate("Ready", sentries)
        self.assertEqual(self.world.evaluate("Ready", sentries[::2]).tolist(), [True, True])
        self.assertEqual(self.tick(), [])

    def test_an_interrupt_in_a_check_leaves_the_world_usable(self):
        self.spawn("sentry")
        self.world.on_check("Armed")(lambda question: signal.raise_signal(signal.SIGINT))
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            self.world.tick(0.1)
        self.assertEqual((self.starts(), self.tick()), (["1 Rest"], []))

    def test_an_interrupt_on_the_way_into_the_callback_is_not_lost(self):
        sentry = self.spawn("sentry")
        self.world.on_check("Armed")(lambda question: True)
        self.tick()
        with mock.patch("copse._ticks.copy_from", side_effect=KeyboardInterrupt), self.assertRaises(KeyboardInterrupt):
            self.world.evaluate("Ready", [sentry])

    def test_a_coroutine_or_a_generator_is_no_check(self):
        self.assertRaises(TypeError, self.world.on_check("Armed"), asyncio.sleep)
        self.assertRaises(TypeError, self.world.on_check("Armed"), lambda question: (yield))

    def test_one_answer_in_a_list_does_not_stand_for_all(self):
        self.spawn("sentry"), self.spawn("sentry")
        self.world.on_checks("Armed")(lambda questions: [True])
        with self.assertRaisesRegex(ValueError, r'"Armed" have the shape \(1,\), not \(2,\)'):
            self.world.tick(0.1)

    def test_try_tick_does_not_take_a_handlers_error_for_an_outage(self):
        self.spawn()
        self.world.on_start("Idle")(mock.Mock(side_effect=copse.NoDaemonError("of another client")))
        with self.assertRaisesRegex(copse.NoDaemonError, "of another client"):
            self.world.try_tick(0.1)

    def test_an_exception_in_a_handler_does_not_lose_other_events(self):
        self.spawn(), self.spawn()
        seen = []
        self.world.on_start("Idle")(lambda event: seen.append(1 / (event.user - 1)))
        with self.assertRaises(ZeroDivisionError):
            self.world.tick(0.1)
        with self.assertRaisesRegex(copse.InvalidError, "dt"):
            self.world.tick(-1)
        self.tick()
        self.assertEqual(seen, [1])

    def test_a_condition_without_a_check_is_named(self):
        self.spawn("sentry")
        with self.assertRaisesRegex(copse.InvalidError, '"Armed" was asked'):
            self.world.tick(0.1)

    def test_checks_come_as_an_array_unless_they_are_published(self):
        sentries = [self.spawn("sentry") for _ in range(4)]
        self.world.on_checks("Armed")(lambda questions: questions["user"] % 2 == 0)
        self.world.publish_many(sentries[:3], "Armed", [True, False, True])
        self.world.unpublish(sentries[2], "Armed")
        self.assertEqual(self.tick(), ["1 Shoot", "2 Rest", "3 Rest", "4 Shoot"])

    def test_an_immediate_service_writes_before_the_search_goes_on(self):
        self.client.push_trees("""{tree: prompt, blackboard: {Alert: bool}, root: {type: selector,
            services: [{type: custom, service: Look, immediate: true, tick_on_search_start: true}], children: [
            {type: action, action: Run, decorators: [{type: blackboard, key: Alert}]}, {type: wait}]}}""")
        alert = self.world.key("Alert", bool)
        self.world.on_check("Look")(lambda question: alert.__setitem__(question.actor, True))
        self.spawn("prompt")
        self.assertEqual(self.tick(), ["1 Run"])

    def test_a_check_cannot_tick(self):
        self.spawn("sentry")
        self.world.on_check("Armed")(lambda question: self.world.tick(0.1))
        with self.assertRaisesRegex(copse.InvalidError, "cannot tick inside"):
            self.world.tick(0.1)

    def test_a_tick_runs_in_steps_and_under_asyncio(self):
        self.world.on_check("Armed")(lambda question: True)
        self.spawn("sentry")
        self.world.begin_tick(0.1)
        self.spawn("sentry")
        self.world.end_tick()
        self.assertEqual(self.starts(), ["1 Shoot"])
        asyncio.run(self.world.tick_async(0.1))
        self.assertEqual(self.starts(), ["2 Shoot"])

    def test_resumed_events_reach_the_handlers_once(self):
        self.spawn()
        self.tick()
        self.world.close()
        self.world = self.enterContext(self.client.attach(self.name))
        seen = []
        self.world.on_start("Idle")(lambda event: seen.append(event.flags))
        self.tick(), self.tick()
        self.assertEqual([copse.EventFlags.RESUMED in each for each in seen], [True])

    def test_other_threads_run_while_a_tick_waits(self):
        self.spawn()
        self.tick()
        daemon = self.client.request("status").result["pid"]
        os.kill(daemon, signal.SIGSTOP)
        # Only this thread can let the tick end, and it needs the interpreter's lock to do so.
        waker = threading.Timer(0.05, os.kill, (daemon, signal.SIGCONT))
        waker.start()
        self.world.tick(0.1)
        waker.join()
        self.assertEqual(self.world.info.tick, 2)

    def test_a_world_ticks_through_a_kill_of_the_daemon(self):
        with new_client() as client, client.attach("w") as self.world:
            guard, seen = self.spawn(), []
            self.world.on(EventKind.START)(lambda event: seen.append(event.name))
            self.tick()
            kept = self.world.event_array
            client.restart_daemon(crash=True)
            self.world.key("Enemy", copse.Actor)[guard] = guard
            self.assertTrue(any(self.world.try_tick(0.1) for _ in range(1000)))
            self.assertEqual((seen, self.world.info.tick, kept["user"].tolist()), (["Idle", "Chase"], 2, [1]))
