"""usage: hunt.py wolf.yaml LEVEL.nav
The demo's game: packs of wolves hunt players, and halfway the daemon is killed. The level is Y up and in metres."""
import os
import signal
import sys
import time

import numpy as np

import copse

WOLVES, PACK_SIZE, PLAYERS, FRAMES, DT = 500, 5, 10, 900, 1 / 30
HUB = (2, 0, 2)  # Any point on the level's main floor.


class Hunt:
    def __init__(self, world: copse.World) -> None:
        self.world, self.random = world, np.random.default_rng(1)
        self.prey = world.key("Prey", copse.Actor)
        self.actions: dict[copse.Actor, tuple[float, copse.Event]] = {}  # Each busy wolf's end time and start event.
        self.time, self.bites = 0.0, 0

        # A row for each slot: the players, then the wolves, whose packs start together.
        places = world.nav.random_points(HUB, seeds=np.arange(PLAYERS + WOLVES // PACK_SIZE)).points
        self.positions = np.concatenate([places[:PLAYERS], places[PLAYERS:].repeat(PACK_SIZE, axis=0)])
        self.headings = self.random.uniform(0, 2 * np.pi, PLAYERS)
        actors = [world.add_actor(id, position=place) for id, place in enumerate(self.positions)]
        self.players = actors[:PLAYERS]
        for player in self.players:
            world.set_tags(player, ["Player"])
        for index, wolf in enumerate(actors[PLAYERS:]):
            world.set_group(wolf, f"pack{index // PACK_SIZE}")
            world.set_motion(wolf, copse.MotionMode.COPSE, speed=3)
            world.add_agent(wolf, "wolf")

        for action in "Howl", "Bite":
            world.on_start(action)(self.begin)
            world.on_abort(action)(lambda event: self.actions.pop(event.actor, None))

    def begin(self, event: copse.Event) -> None:
        self.actions[event.actor] = self.time + event.node.param("seconds", 0.0), event

    def finish_actions(self) -> None:
        for wolf in [wolf for wolf, (end, _) in self.actions.items() if end <= self.time]:
            _, event = self.actions.pop(wolf)
            prey = self.prey[wolf]
            if event.name == "Bite" and prey:  # It misses if the prey has got away meanwhile.
                self.bites += int(np.linalg.norm(self.positions[wolf.slot] - self.positions[prey.slot]) < 4)
            event.finish()

    def move_players(self) -> None:
        """Each runs straight on, and turns when it meets a wall."""
        at = self.positions[:PLAYERS]
        ahead = np.stack([np.cos(self.headings), np.zeros(PLAYERS), np.sin(self.headings)], axis=1)
        try:
            steps = self.world.nav.move_along_surface(at, at + ahead * 4 * DT)
        except copse.NoDaemonError:
            return
        at[:] = steps.points
        self.headings += (steps.verdicts != copse.NavVerdict.YES) * self.random.uniform(0, 2 * np.pi, PLAYERS)
        self.world.set_positions(at)

    def play(self, frames: int) -> None:
        for frame in range(frames):
            # While the daemon is away the game goes on, in real time, and its inputs wait.
            if self.world.try_tick(DT):
                self.world.read_poses(positions=self.positions, only_changed=True)
            else:
                time.sleep(DT)
            self.time += DT
            self.finish_actions()
            self.move_players()
            for player in self.players[frame % 30::30]:
                self.world.make_noise(player)


def main(tree: str, level: str) -> None:
    with copse.Client(private_daemon=True) as client:
        client.push_tree_files(tree)
        client.push_nav_file("town", level)
        with client.attach("hunt", up=copse.UpAxis.Y, unit=copse.LengthUnit.M, navs=["town"]) as world:
            hunt = Hunt(world)
            hunt.play(FRAMES // 2)
            print(f"tick {world.info.tick}: {hunt.bites} bites; killing the daemon")
            os.kill(client.request("status").result["pid"], signal.SIGKILL)
            hunt.play(FRAMES // 2)
            print(f"tick {world.info.tick}: {hunt.bites} bites; {world.info.agents} wolves hunt on")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except copse.CopseError as error:
        sys.exit(f"hunt: {error}")
