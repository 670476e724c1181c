import enum
import tracemalloc

import numpy as np

import copse
from copse import Actor, Vec3
from fixture import WorldTest


class Mood(enum.Enum):
    ANGRY = "Angry"
    CALM = "Calm"


class Keys(WorldTest):
    def test_each_type_comes_back(self):
        guard = self.spawn()
        cases = [("Alert", bool, True), ("Health", int, -7), ("Speed", float, 0.25), ("Note", str, "größe 狼"),
                 ("Post", Vec3, Vec3(1, 2, 3)), ("Enemy", Actor, guard), ("Mood", Mood, Mood.ANGRY)]
        for name, kind, value in cases:
            self.world.key(name, kind)[guard] = value
        self.tick()
        for name, kind, value in [*cases, ("Mood", int, 1), ("Mood", str, "Angry")]:
            found = self.world.key(name, kind)[guard]
            self.assertEqual((found, type(found)), (value, kind))

    def test_an_unset_key_is_none(self):
        guard, post, enemy = self.spawn(), self.world.key("Post", Vec3), self.world.key("Enemy", Actor)
        post[guard], enemy[guard] = (0, 0, 0), guard
        self.assertEqual(post[guard], (0, 0, 0))
        del post[guard]
        enemy[guard] = None
        self.assertEqual((post[guard], enemy[guard]), (None, None))

    def test_a_value_is_never_cut_short(self):
        guard, key = self.spawn(), self.world.key
        for error, name, kind, value in [
                (OverflowError, "Health", int, 2 ** 31), (TypeError, "Health", int, 1.5),
                (TypeError, "Alert", bool, "no"),
                (ValueError, "Note", str, "a\0b"), (TypeError, "Note", str, 5), (ValueError, "Enemy", Actor, 3),
                (copse.InvalidError, "Speed", float, 1e300), (ValueError, "Post", Vec3, (1, 2))]:
            with self.subTest(value=value), self.assertRaises(error):
                key(name, kind)[guard] = value
        for error, name, kind, values in [
                (OverflowError, "Health", int, [2 ** 31]), (TypeError, "Health", int, [1.5]),
                (ValueError, "Health", int, [1, 2]), (ValueError, "Enemy", Actor, [3]),
                (TypeError, "Note", str, ["a"])]:
            with self.subTest(values=values), self.assertRaises(error):
                key(name, kind).set_many([guard], values)
        with self.assertRaises(OverflowError):
            self.world.add_actor(-1)

    def test_an_error_names_its_cause(self):
        guard = self.spawn()
        with self.assertRaisesRegex(copse.NotFoundError, 'no key "Helth".*Health'):
            self.world.key("Helth", int)[guard] = 1
        with self.assertRaisesRegex(copse.InvalidError, "has type int, not float"):
            self.world.key("Health", float)[guard]
        self.world.remove_actor(guard)
        with self.assertRaises(copse.StaleError) as caught:
            self.world.key("Health", int)[guard] = 1
        self.assertEqual(caught.exception.status, copse.Status.STALE)


class Arrays(WorldTest):
    def test_keys_go_as_arrays(self):
        guards = np.array([self.spawn() for _ in range(3)], np.uint64)
        health, enemy, post = (self.world.key(*each) for each in [("Health", int), ("Enemy", Actor), ("Post", Vec3)])
        health.set_many(guards[::-1], np.arange(6, dtype=np.int32)[::2])
        enemy.set_many(guards, [guards[1], None, guards[0]])
        post.set_many(guards[:2], (1, 2, 3))
        health.set_many([], [])
        self.assertEqual(self.tick(), ["1 Chase", "2 Idle", "3 Chase"])
        out = np.zeros(3, np.int32)
        self.assertIs(health.get_many(guards, out), out)
        self.assertEqual(out.tolist(), [4, 2, 0])
        self.assertEqual(enemy.get_many(guards).tolist(), [guards[1], 0, guards[0]])
        np.testing.assert_array_equal(post.get_many(guards), [(1, 2, 3), (1, 2, 3), [np.nan] * 3])
        self.assertEqual(copse.slots_of(guards).tolist(), [0, 1, 2])
        for wrong in np.zeros(2, np.int32), np.zeros(3, np.int8), np.zeros(6, np.int32)[::2]:
            with self.assertRaises(ValueError):
                health.get_many(guards, wrong)

    def test_an_unset_actor_is_not_taken_for_slot_0(self):
        enemies = self.world.key("Enemy", Actor).get_many([self.spawn()])
        self.assertRaisesRegex(ValueError, "0 is not the handle", copse.slots_of, enemies)
        self.assertEqual(copse.slots_of(enemies[enemies != 0]).tolist(), [])

    def test_a_masked_value_is_not_written(self):
        guards, health = [self.spawn(), self.spawn()], self.world.key("Health", int)
        self.assertRaisesRegex(ValueError, "masked", health.set_many, guards, np.ma.array([1, 2], mask=[False, True]))
        health.set_many(guards, np.ma.array([3, 4]))
        self.assertEqual(health.get_many(guards).tolist(), [3, 4])

    def test_positions_come_in_any_layout(self):
        actors = [self.spawn(None) for _ in range(3)]
        wanted = np.arange(9, dtype=np.float32).reshape(3, 3)
        bodies = np.zeros(3, [("mass", "f8"), ("at", "f4", 3)])
        bodies["at"] = wanted
        for given in wanted, bodies["at"], np.asfortranarray(wanted), wanted[::-1].copy()[::-1], wanted.tolist():
            self.world.set_positions((9, 9, 9), actors=actors)
            self.world.set_positions(given)
            self.world.set_forwards(given, actors=actors)
            self.tick()
            self.world.refresh()
            infos = [self.world.actor_info(each) for each in actors]
            np.testing.assert_array_equal([(each.position, each.forward) for each in infos], np.stack([wanted] * 2, 1))
        with self.assertRaisesRegex(ValueError, r"not \(n, 3\)"):
            self.world.set_positions(np.zeros((3, 2)))
        with self.assertRaisesRegex(copse.InvalidError, "reach beyond"):
            self.world.set_positions(wanted, first_slot=1)

    def test_no_array_is_copied(self):
        count = 5000
        guards = np.array([self.spawn() for _ in range(count)], np.uint64)
        positions, healths = np.ones((count, 4), np.float32)[:, :3], np.ones(count, np.int32)
        health = self.world.key("Health", int)
        self.world.tick(0.1)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        events = self.world.event_array
        self.world.finish_many(events["actor"], events["run"])
        self.world.set_positions(positions)
        health.set_many(guards, healths)
        self.assertLess(tracemalloc.get_traced_memory()[1], healths.nbytes / 2)
        with open("/proc/self/maps") as maps:
            holders = [line for line in maps if int(line.split("-")[0], 16) <= events.ctypes.data
                       < int(line.split()[0].split("-")[1], 16)]
        self.assertIn("memfd", holders[0])
        self.world.tick(0.1)
        self.assertEqual(np.count_nonzero(self.world.event_array["kind"] == copse.EventKind.FINISH), count)

    def test_an_array_of_events_outlasts_ticks_and_the_world(self):
        guard = self.spawn()
        self.assertEqual(len(self.world.event_array), 0)
        self.tick()
        names, idle = self.world.event_array["name"], self.world.name_of("Idle")
        self.world.key("Enemy", Actor)[guard] = guard
        self.tick()
        last = self.world.event_array
        self.assertEqual(self.world.event_at(-1).name, "Chase")
        with self.assertRaises(IndexError):
            self.world.event_at(3)
        self.world.close()
        self.assertEqual((names.tolist(), last["actor"].tolist()), ([idle], [guard] * 3))
        with self.assertRaises(ValueError):
            last["user"] = 0
