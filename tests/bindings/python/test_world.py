import numpy as np

import copse
from copse import EventKind, NavVerdict, Vec3
from fixture import WorldTest


class Agents(WorldTest):
    def test_actors_are_found_and_described(self):
        big = 2 ** 64 - 1
        actor, other = self.world.add_actor(big, name="ann"), self.spawn()
        self.world.add_agent(actor, "guard", user=5, seed=big)
        self.world.set_user(actor, big)
        self.tick()
        self.assertEqual(self.world.actor_info(actor)[:4], (big, "ann", "guard", big))
        self.assertEqual((self.world.find_actor(big), self.world.actor_in_slot(1), self.world.find_actor(9)),
                         (actor, other, None))
        self.assertEqual(self.world.reconcile([big, 9]).tolist(), [actor, 0])
        self.tick()
        self.assertEqual((self.world.info.actors, self.world.info.created, self.world.info.up),
                         (1, True, copse.UpAxis.Z))

    def test_agents_are_paused_restarted_and_moved(self):
        first, second = self.spawn(), self.spawn(None)
        self.world.pause_agent(first)
        self.assertEqual(self.tick(), [])
        self.world.pause_agent(first, False)
        self.world.set_cooldown(first, "Shout", 5)
        self.assertEqual(self.tick(), ["1 Idle"])
        self.world.import_agent(second, self.world.export_agent(first), user=2)
        self.world.publish(first, "Armed", True)
        self.world.restart_agent(first, "sentry")
        self.assertEqual(self.tick(), ["1 Shoot", "2 Idle"])
        self.assertAlmostEqual(self.world.cooldown(second, "Shout"), 4.9, delta=0.11)
        self.world.stop_agent(first)
        self.world.remove_agent(second)
        self.tick()
        self.assertEqual({each.name for each in self.world.events if each.kind == EventKind.ABORT}, {"Shoot", "Idle"})

    def test_groups_have_members_and_cooldowns(self):
        pack = [self.spawn() for _ in range(70)]
        for wolf in pack:
            self.world.set_group(wolf, "pack")
        self.world.set_group(pack[-1], None)
        self.tick()
        self.world.set_group_cooldown("pack", "Howl", 3)
        self.world.set_world_cooldown("Howl", 8)
        self.tick()
        self.assertEqual(self.world.members("pack"), pack[:-1])
        self.assertEqual((self.world.group_of(pack[0]), self.world.group_of(pack[-1])), ("pack", None))
        self.assertEqual((round(self.world.group_cooldown("pack", "Howl")), round(self.world.world_cooldown("Howl"))),
                         (3, 8))

    def test_a_writer_submits_and_a_reader_may_not_write(self):
        guard = self.spawn()
        self.tick()
        with self.client.attach(self.name, role=copse.Role.WRITER) as writer:
            writer.key("Enemy", copse.Actor)[guard] = guard
            writer.submit()
            self.assertEqual(self.tick(), ["1 Chase"])
        with self.client.attach(self.name, role=copse.Role.READER) as reader, self.assertRaises(copse.DeniedError):
            reader.set_position(guard, (1, 2, 3))
        self.world.sync()
        self.assertEqual(self.world.info.saved_tick, 2)

    def test_declared_handlers_refuse_a_tree(self):
        with self.client.attach("declared", actions=["Idle"], persist=copse.Persist.NONE) as world:
            with self.assertRaisesRegex(copse.CopseError, "Chase"):
                world.add_agent(world.add_actor(1), "guard")
        with self.assertRaisesRegex(TypeError, "list of names"):
            self.client.attach("declared", navs="ledges")


class Places(WorldTest):
    settings = {"navs": ["ledges"], "unit": copse.LengthUnit.M}

    def walker(self, goal):
        actor = self.spawn("walker", position=(2, 4, 0))
        self.world.key("Goal", Vec3)[actor] = goal
        return actor

    def test_queries_take_and_give_arrays(self):
        nav, start = self.world.nav, (2, 4, 0)
        near, far, off = nav.find_paths(start, [(5, 4, 0), (28, 4, 0), (90, 90, 0)])
        self.assertEqual([each.verdict for each in (near, far, off)], [NavVerdict.YES] * 2 + [NavVerdict.OFF_MESH])
        ray, = nav.raycasts(start, (20, 4, 0))
        self.assertEqual((ray.verdict, round(ray.normal.x)), (NavVerdict.NO, -1))
        self.assertEqual((len(near.waypoints), [each.area for each in far.links]), (2, ["jump"]))
        self.assertAlmostEqual(far.waypoints[far.links[0].waypoint][0], 9, delta=0.1)
        self.assertEqual(nav.sight_rays(start, [(20, 4, 1), (2, 4, -1)]).verdicts[0], NavVerdict.YES)
        self.assertLess(nav.move_along_surface(start, (2, 20, 0))[0].point.y, 8)
        self.assertAlmostEqual(nav.nearest_points((2, 4, 3), within=5).points[0, 2], 0, delta=0.2)
        self.assertEqual(len(np.unique(nav.random_points(start, [1, 2, 1]).points, axis=0)), 2)
        self.assertEqual(len(nav.paths_exist([], [])), 0)
        nav.set_area_open("door", False)
        self.tick()
        self.assertEqual(nav.find_path(start, (28, 4, 0)).verdict, NavVerdict.PARTIAL)
        with self.assertRaisesRegex(copse.CopseError, "ghost"):
            nav.using(filter="ghost").paths_exist(start, start)

    def test_a_path_is_read_before_the_next_tick(self):
        self.walker((20, 4, 0))
        self.tick()
        path, = [each for each in self.world.events if each.kind == EventKind.PATH]
        self.assertEqual((round(path.waypoints[-1, 0]), path.links[0].area), (20, "jump"))
        self.tick()
        with self.assertRaisesRegex(copse.InvalidError, "before the next tick"):
            path.waypoints

    def test_copse_moves_an_actor_into_the_games_array(self):
        walker, lost = self.walker((8, 4, 0)), self.walker(None)
        self.world.set_motion(walker, copse.MotionMode.COPSE, speed=5)
        self.tick()
        self.assertIn((lost, copse.MoveFailure.NO_GOAL),
                      [(each.actor, each.move_failure) for each in self.world.events])
        self.tick()
        self.assertEqual(self.world.changed_slots.tolist(), [0])
        self.assertTrue(any("1 Rest" in self.tick() for _ in range(50)))
        bodies = np.full((2, 2, 3), -1, np.float32)
        self.world.read_poses(positions=bodies[:, 0], facings=bodies[:, 1])
        np.testing.assert_allclose(bodies[0], [(8, 4, 0), (1, 0, 0)], atol=1)
        self.assertEqual((bodies[1, 0].tolist(), self.world.holders("Bench")), ([-1] * 3, [walker]))
        with self.assertRaisesRegex(ValueError, "float32"):
            self.world.read_poses(positions=np.zeros((2, 3)))

    def test_an_agent_hears_remembers_and_forgets(self):
        walker, player = self.walker((8, 4, 0)), self.spawn(None, position=(20, 4, 0))
        self.world.set_tags(player, ["Player"])
        self.tick()
        self.world.make_noise(player, at=(19, 4, 0))
        self.world.report_damage(walker, player, 7)
        self.tick()
        memory, = self.world.memories(walker)
        self.assertEqual((memory.actor, memory.threat, memory.seen, memory.sense.name), (player, 7, False, "Eyes"))
        actors, found = self.world.actors_near([(19, 4, 0), (0, 0, 0)], 3, most=2, tag="Player")
        self.assertEqual((actors.tolist(), found.tolist()), ([[player, 0], [0, 0]], [1, 0]))
        self.world.forget(walker)
        self.world.set_layer(player, 1)
        self.tick()
        self.assertEqual((self.world.memories(walker), self.world.actors_near((19, 4, 0), 3)[1][0]), ([], 0))
