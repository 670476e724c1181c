import ctypes
import gc
import inspect
import os
import subprocess
import sys
import tempfile
import threading
import unittest

import copse
from fixture import DATA, PROJECT, WorldTest, new_client


class Library(unittest.TestCase):
    def test_structs_lie_as_the_c_compiler_has_them(self):
        claims = []
        for name, struct in vars(copse.raw).items():
            if isinstance(struct, type) and issubclass(struct, ctypes.Structure):
                claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
                claims += [f"offsetof({name}, {field.rstrip('_')}) == {getattr(struct, field).offset}"
                           for field, _ in struct._fields_ if field != "u"]
        self.assertGreater(len(claims), 100)
        subprocess.run(["cc", "-fsyntax-only", "-include", PROJECT / "libclient/copse.h", "-xc", "-"], check=True,
                       input="".join(f'_Static_assert({each}, "{each}");\n' for each in claims), text=True)

    def test_every_export_is_bound(self):
        copse.load()
        with open("/proc/self/maps") as maps:
            path = next(line.split()[-1] for line in maps if "libcopse" in line)
        listed = subprocess.run(["nm", "-D", "--defined-only", path], check=True, capture_output=True, text=True).stdout
        self.assertEqual({line.split()[-1] for line in listed.splitlines()}, set(copse.raw.FUNCTIONS))

    def test_every_public_member_is_documented(self):
        for name in filter(lambda name: not name.isupper(), copse.__all__):
            item = getattr(copse, name)
            members = inspect.getmembers(item, lambda each: inspect.isfunction(each) or isinstance(each, property))
            for member, each in [(name, item), *(members if inspect.isclass(item) else [])]:
                self.assertTrue(member.startswith("_") or each.__doc__, f"{name}.{member}")

    def test_an_enum_takes_a_later_value(self):
        self.assertEqual((copse.EventKind(99).name, copse.EventKind(99)), ("UNKNOWN_99", 99))

    def refusal(self, library):
        done = subprocess.run([sys.executable, "-c", "import copse; copse.Client()"], capture_output=True, text=True,
                              env=os.environ | {"COPSE_LIBRARY": library})
        self.assertRegex(done.stderr, r"LibraryError: .*Install Copse [\d.]+ or later")
        return done.stderr

    def test_a_missing_or_old_library_says_what_to_install(self):
        with tempfile.TemporaryDirectory() as folder:
            self.assertIn("No such file", self.refusal(f"{folder}/libcopse.so.0"))
            subprocess.run([DATA / "old-library", f"{folder}/libcopse.so.0"], check=True)
            self.assertIn("is too old: it is of release 0.0.1", self.refusal(f"{folder}/libcopse.so.0"))

    def test_a_missing_daemon_is_named(self):
        with tempfile.TemporaryDirectory() as folder, self.assertRaises(copse.NoDaemonError):
            copse.Client(folder, timeout=1).request("status")

    def test_a_dropped_client_stops_its_daemon(self):
        world = new_client().attach("w")
        daemon = world.client.request("status").result["pid"]
        del world
        gc.collect()
        with self.assertRaises(ProcessLookupError):
            os.kill(daemon, 0)

    def test_any_use_after_close_is_an_error(self):
        with new_client() as client:
            world = client.attach("w")
            actor, health = world.add_actor(1), world.key("Health", int)
            world.add_agent(actor, "guard")
            world.tick(0.1)
            event, = world.events
        for use in [lambda: world.tick(0.1), lambda: world.events, lambda: world.event_array, lambda: world.info,
                    lambda: health[actor], event.finish, lambda: event.node.name, lambda: event.waypoints,
                    lambda: world.nav.find_path((0, 0, 0), (1, 1, 1)), lambda: client.attach("w"), world.fileno,
                    lambda: client.request("status"), lambda: world.find_actor(1), lambda: world.changed_slots]:
            self.assertRaises(copse.ClosedError, use)
        world.close()
        client.close()


class Clients(WorldTest):
    def test_a_close_on_another_thread_ends_the_loop_with_an_error(self):
        self.spawn()
        closer = threading.Thread(target=self.world.close)
        closer.start()
        with self.assertRaises(copse.ClosedError):
            while True:
                self.world.tick(0.1)
        closer.join()

    def test_a_bad_tree_is_refused_with_its_place(self):
        with self.assertRaisesRegex(copse.DocumentError, r":2:\d+: .*selecter"):
            self.client.push_trees("tree: bad\nroot: {type: selecter}")

    def test_a_stream_is_a_generator(self):
        self.spawn(name="ann")
        self.tick()
        items = self.client.stream("agent.watch", {"world": self.name, "actor": "ann"})
        self.assertEqual(next(items)["kind"], "state")
        with self.assertRaisesRegex(copse.InvalidError, "not a stream"):
            next(self.client.stream("status"))
