"""The game of tests/bench/ticks/game.c, with arrays. bindings.c there says how it is driven."""
import ctypes
import math
import sys
import time

import numpy as np

import copse

GAMMA, ALL_BITS = 0x9E3779B97F4A7C15, 2 ** 64 - 1
WIDTH, STEP, SHORTEST_ACTION, LONGEST_ACTION = 600, 5, 10, 60


def mix(value, number=np.uint64):
    """For an array, or with `int` for one number."""
    value = (value ^ value >> number(30)) * number(0xBF58476D1CE4E5B9) & number(ALL_BITS)
    value = (value ^ value >> number(27)) * number(0x94D049BB133111EB) & number(ALL_BITS)
    return value ^ value >> number(31)


def hash_add(hash, value, number=np.uint64):
    return mix(mix(hash + number(GAMMA) & number(ALL_BITS), number) ^ value, number)


def as_in_c(name, angles):
    """NumPy's sine and cosine may differ from C's in the last bit."""
    function = getattr(ctypes.CDLL("libm.so.6"), name)
    function.restype, function.argtypes = ctypes.c_float, [ctypes.c_float]
    return [function(each) for each in angles.tolist()]


class Guards:
    def __init__(self, world, count):
        self.world, self.count = world, count
        self.enemy, self.health = world.key("Enemy", copse.Actor), world.key("Health", int)
        names = [world.name_of(each) for each in ("Flee", "Attack", "Chase", "Walk")]
        self.actions = np.zeros(max(names) + 1, np.uint64)
        self.actions[names] = range(len(names))
        self.tick = self.checksum = self.drawn = 0
        draws = self.draw(3 * count).reshape(count, 3)
        angles = (draws[:, 0] % 3600).astype(np.float32) * np.float32(math.pi / 1800)
        self.positions, self.forwards = np.zeros((2, count, 3), np.float32)
        self.positions[:, :2] = (draws[:, 1:] % (WIDTH * 100)).astype(np.float32) / np.float32(100)
        self.forwards[:, 0], self.forwards[:, 1] = as_in_c("cosf", angles), as_in_c("sinf", angles)
        self.actors, self.runs, self.due = np.zeros((3, count), np.uint64)
        for i, (position, forward) in enumerate(zip(self.positions.tolist(), self.forwards.tolist())):
            self.actors[i] = actor = world.add_actor(i + 1, position=position, forward=forward)
            world.add_agent(actor, "guard", user=i)

    def draw(self, count):
        self.drawn += count
        return mix(np.arange(self.drawn - count + 1, self.drawn + 1, dtype=np.uint64) * np.uint64(GAMMA))

    def move(self):
        self.positions += np.float32(STEP) * self.forwards
        outside = (self.positions < 0) | (self.positions > WIDTH)
        turned = np.flatnonzero(outside[:, 0] | outside[:, 1])
        self.forwards[turned] *= np.where(outside[turned], np.float32(-1), np.float32(1))
        return self.actors[turned], self.forwards[turned]

    def choose_enemies(self):
        draws, used, agents, enemies = self.draw(self.count // 50 * 3).tolist(), 0, [], []
        for first in range(0, self.count - 49, 50):
            clears = draws[used + 1] % 2
            agents.append(first + draws[used] % 50)
            enemies.append(-1 if clears else draws[used + 2] % self.count)
            used += 3 - clears
        self.drawn -= len(draws) - used
        return self.actors[agents], np.where(np.array(enemies) < 0, np.uint64(0), self.actors[enemies])

    def choose_healths(self):
        agents, healths = (self.draw(self.count // 100 * 2) % 100).astype(np.int32).reshape(-1, 2).T
        return self.actors[np.arange(len(agents)) * 100 + agents], healths + 1

    def exchange(self, turns, enemies, healths, finished):
        self.world.set_positions(self.positions)
        self.world.set_forwards(turns[1], actors=turns[0])
        self.enemy.set_many(*enemies)
        self.health.set_many(*healths)
        self.world.finish_many(*finished)
        self.world.tick(33333 / 1e6)
        events = self.world.event_array
        starts = events.compress(events["kind"] == copse.EventKind.START)
        return starts["user"], self.actions[starts["name"]], starts["run"]

    def absorb(self, agents, actions, runs):
        hashes = hash_add(hash_add(np.full(len(agents), self.tick, np.uint64), agents), actions)
        for each in hashes.tolist():
            self.checksum = hash_add(self.checksum, each, int)
        self.runs[agents] = runs
        self.due[agents] = self.tick + SHORTEST_ACTION + hashes % (LONGEST_ACTION - SHORTEST_ACTION + 1)

    def play(self):
        self.tick += 1
        due = np.flatnonzero(self.due == self.tick)
        inputs = self.move(), self.choose_enemies(), self.choose_healths(), (self.actors[due], self.runs[due])
        began = time.perf_counter()
        started = self.exchange(*inputs)
        took = time.perf_counter() - began
        self.absorb(*started)
        return took * 1e6


with copse.Client(sys.argv[1], timeout=120) as client:
    game = Guards(client.attach("python", events=copse.Subscription.START | copse.Subscription.ABORT), int(sys.argv[2]))
    print(flush=True)
    for order in sys.stdin:
        print(*(game.play() for _ in range(int(order))))
        print(game.checksum, flush=True)
