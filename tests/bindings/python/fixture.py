"""One private daemon for all tests, and a new world for each."""
import functools
import subprocess
import tempfile
import unittest
from pathlib import Path

import copse

DATA = Path(__file__).resolve().parents[1] / "data"
PROJECT = DATA.parents[2]


def new_client():
    client = copse.Client(private_daemon=True, workers=1)
    client.push_tree_files(*(DATA / f"{name}.yaml" for name in ("guard", "sentry", "walker")))
    return client


@functools.cache
def shared_client():
    client = new_client()
    with tempfile.TemporaryDirectory() as folder:
        mesh = Path(folder, "ledges.nav")
        subprocess.run(["copse", "nav", "bake", DATA / "ledges.obj", "--settings", DATA / "ledges.yaml", "-o", mesh],
                       check=True, capture_output=True)
        client.push_nav_file("ledges", mesh)
    return client


class WorldTest(unittest.TestCase):
    settings = {}

    def setUp(self):
        self.client = shared_client()
        self.name = self._testMethodName[:60]
        self.world = self.enterContext(self.client.attach(self.name, **self.settings))
        self.ids = iter(range(1, 1000000))

    def spawn(self, tree="guard", **body):
        id = next(self.ids)
        actor = self.world.add_actor(id, **body)
        if tree:
            self.world.add_agent(actor, tree, user=id)
        return actor

    def starts(self):
        return [f"{each.user} {each.name}" for each in self.world.events if each.kind == copse.EventKind.START]

    def tick(self):
        self.world.tick(0.1)
        self.assertEqual(self.world.refused_inputs, (0, ""))
        return self.starts()
