"""The two worlds that `record` stores.

A later release may walk, sense or rate places a little otherwise, and its replay of such a tick would then differ.
So the forest, which has all of those, stands still after its last checkpoint. The vault ticks on, by rules that will
not change.
"""

from pathlib import Path

import copse

DT = 0.25


def push(client):
    client.push_trees(*(Path(__file__).parent / "trees.yaml").read_text().split("---\n"))
    client.push_nav_file("field", "field.nav")


def tick(world, times=1):
    for _ in range(times):
        world.tick(DT)


def start_forest(client):
    """Stops with one wolf at its prey, one on its way round it, one sentry on a link and another at a post."""
    world = client.attach("forest", up=copse.UpAxis.Z, unit=copse.LengthUnit.M, navs=["field"])
    world.nav.set_area_open("door", False)
    deer = world.add_actor(1, name="deer", position=(6, 4, 0))
    world.set_tags(deer, ["Deer"])
    world.set_layer(deer, 7)

    def spawn(actor_id, name, tree, position, motion, speed):
        actor = world.add_actor(actor_id, name=name, position=position)
        world.set_layer(actor, 7)
        world.set_motion(actor, motion, speed=speed)
        world.add_agent(actor, tree, user=actor_id)
        return actor

    ash = spawn(2, "ash", "wolf", (5, 4, 0), copse.MotionMode.STEER, 2)
    birch = spawn(3, "birch", "wolf", (1, 1, 0), copse.MotionMode.COPSE, 2)
    jumper = spawn(4, "jumper", "sentry", (18, 2, 0), copse.MotionMode.COPSE, 2)
    keeper = spawn(5, "keeper", "sentry", (26, 6, 0), copse.MotionMode.COPSE, 3)
    world.set_group(ash, "north")
    world.set_group(birch, "north")
    world.set_group_cooldown("north", "Howl", 30)
    world.set_world_cooldown("Horn", 60)
    world.set_cooldown(ash, "Pounce", 10)
    world.set_patrol(jumper, [(28, 2, 0)])
    world.set_patrol(keeper, [(27, 6, 0), (31, 6, 0)])
    tick(world, 3)
    world.report_damage(ash, deer, 4)
    tick(world, 4)
    world.sync()
    return world


def start_vault(client):
    """Its checkpoint is of tick 3."""
    world = client.attach("vault")
    world.on_check("IsAngry")(lambda question: True)
    boss = world.add_actor(1, name="boss")
    world.set_group(boss, "raid")
    world.add_agent(boss, "boss")
    tick(world)
    hurt_the_boss(world)
    hurt_the_boss(world)
    world.sync()
    return world


def hurt_the_boss(world):
    """One tick, in which the boss also takes a step."""
    boss, health = world.find_actor(1), world.key("Health", int)
    health[boss] -= 10
    world.set_positions([(100 - health[boss], 0.5, 0)])
    tick(world)


def kill_the_boss(world):
    """Ticks 4 to 6. The last is durable, so all are then in a log file, and in a fleet's database."""
    for _ in range(2):
        hurt_the_boss(world)
    world.key("Dead", bool)[world.find_actor(1)] = True
    tick(world)


def go_on_unsynced(client, world):
    """Ticks 7 and 8, with a round and a writer's input. They are in the stage alone until the journal's next sync."""
    boss = world.find_actor(1)
    world.restart_agent(boss)
    hurt_the_boss(world)
    writer = client.attach("vault", role=copse.Role.WRITER)
    writer.key("Motto", str)[boss] = "¡no pasarán!"
    writer.submit()
    hurt_the_boss(world)
