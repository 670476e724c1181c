using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Numerics;

namespace Copse.Bench
{
    /// <summary>The game of tests/bench/ticks/game.c. bindings.c there says how it is driven.</summary>
    internal sealed class Guards
    {
        private const ulong Gamma = 0x9E3779B97F4A7C15;
        private const int Width = 600, Step = 5, WheelTicks = 64, ShortestAction = 10, LongestAction = 60;

        private readonly CopseWorld world;
        private readonly Key<Actor> enemy;
        private readonly Key<int> health;
        private readonly NameId attack, chase, walk;
        private readonly Actor[] actors;
        private readonly Vector3[] positions, forwards;
        private readonly int[] startTicks;
        private readonly List<Run>[] wheel = Enumerable.Range(0, WheelTicks).Select(i => new List<Run>()).ToArray();
        private readonly Inputs<Vector3> turns;
        private readonly Inputs<Actor> enemies;
        private readonly Inputs<int> healths;
        private readonly Inputs<ulong> finished;
        private readonly Run[] started;
        private int tick, startCount;
        private ulong random, checksum;

        private Guards(CopseWorld world, int count)
        {
            this.world = world;
            enemy = world.Key<Actor>("Enemy");
            health = world.Key<int>("Health");
            attack = world.NameOf("Attack");
            chase = world.NameOf("Chase");
            walk = world.NameOf("Walk");
            actors = new Actor[count];
            positions = new Vector3[count];
            forwards = new Vector3[count];
            startTicks = new int[count];
            started = new Run[count];
            turns = new Inputs<Vector3>(count);
            enemies = new Inputs<Actor>(count);
            healths = new Inputs<int>(count);
            finished = new Inputs<ulong>(count);
            for (int i = 0; i < count; i++)
            {
                float angle = Below(3600) * (float)(Math.PI / 1800);
                positions[i] = new Vector3(Below(Width * 100) / 100f, Below(Width * 100) / 100f, 0);
                forwards[i] = new Vector3(MathF.Cos(angle), MathF.Sin(angle), 0);
                actors[i] = world.AddActor((ulong)i + 1, positions[i], forwards[i]);
                world.AddAgent(actors[i], "guard", (ulong)i);
            }
        }

        private static void Main(string[] arguments)
        {
            var options = new ClientOptions { Endpoint = arguments[0], Timeout = TimeSpan.FromMinutes(2) };
            using (var client = new CopseClient(options))
            {
                var events = new WorldOptions { Events = Subscription.Start | Subscription.Abort };
                var game = new Guards(client.Attach("csharp", events), int.Parse(arguments[1]));
                Console.WriteLine();
                for (string order; (order = Console.ReadLine()) != null;)
                {
                    double[] times = Enumerable.Range(0, int.Parse(order)).Select(i => game.Play()).ToArray();
                    Console.WriteLine(string.Join(" ", times.Select(t => t.ToString(CultureInfo.InvariantCulture))));
                    Console.WriteLine(game.checksum);
                }
            }
        }

        private static ulong Mix(ulong value)
        {
            value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
            value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
            return value ^ (value >> 31);
        }

        private static ulong HashAdd(ulong hash, ulong value) => Mix(Mix(hash + Gamma) ^ value);

        private int Below(int bound) => (int)(Mix(random += Gamma) % (ulong)bound);

        private double Play()
        {
            Prepare();
            long began = Stopwatch.GetTimestamp();
            Exchange();
            long took = Stopwatch.GetTimestamp() - began;
            Absorb();
            return took * 1e6 / Stopwatch.Frequency;
        }

        private void Exchange()
        {
            world.SetPositions(positions);
            world.SetForwards(turns.Actors, turns.Values);
            enemy.Set(enemies.Actors, enemies.Values);
            health.Set(healths.Actors, healths.Values);
            world.Finish(finished.Actors, finished.Values);
            world.Tick(33333 / 1e6);
            foreach (AgentEvent each in world.Events)
            {
                if (each.Kind != EventKind.Start)
                    continue;
                int action = (each.Name == attack ? 1 : 0) + (each.Name == chase ? 2 : 0) + (each.Name == walk ? 3 : 0);
                started[startCount++] = new Run { Agent = (int)each.User, Action = action, Token = each.Run };
            }
        }

        private void Prepare()
        {
            tick++;
            turns.Count = enemies.Count = healths.Count = finished.Count = startCount = 0;
            for (int i = 0; i < actors.Length; i++)
            {
                // Mono's Vector3 operators would pause the game so long that its ticks met colder caches than C's.
                ref Vector3 at = ref positions[i];
                at.X += Step * forwards[i].X;
                at.Y += Step * forwards[i].Y;
                bool turnsX = at.X < 0 || at.X > Width, turnsY = at.Y < 0 || at.Y > Width;
                if (turnsX || turnsY)
                    turns.Add(actors[i], forwards[i] *= new Vector3(turnsX ? -1 : 1, turnsY ? -1 : 1, 1));
            }
            for (int first = 0; first + 50 <= actors.Length; first += 50)
                enemies.Add(actors[first + Below(50)], Below(2) != 0 ? Actor.None : actors[Below(actors.Length)]);
            for (int first = 0; first + 100 <= actors.Length; first += 100)
                healths.Add(actors[first + Below(100)], 1 + Below(100));
            foreach (Run run in wheel[tick % WheelTicks])
            {
                if (startTicks[run.Agent] == run.Tick)
                    finished.Add(actors[run.Agent], run.Token);
            }
            wheel[tick % WheelTicks].Clear();
        }

        private void Absorb()
        {
            for (int i = 0; i < startCount; i++)
            {
                Run run = started[i];
                ulong hash = HashAdd(HashAdd((ulong)tick, (ulong)run.Agent), (ulong)run.Action);
                checksum = HashAdd(checksum, hash);
                startTicks[run.Agent] = run.Tick = tick;
                int due = tick + ShortestAction + (int)(hash % (LongestAction - ShortestAction + 1));
                wheel[due % WheelTicks].Add(run);
            }
        }

        private struct Run
        {
            public int Agent, Action, Tick;
            public ulong Token;
        }

        private sealed class Inputs<T>
        {
            private readonly Actor[] actors;
            private readonly T[] values;

            public Inputs(int capacity)
            {
                actors = new Actor[capacity];
                values = new T[capacity];
            }

            public int Count { get; set; }

            public ReadOnlySpan<Actor> Actors => new ReadOnlySpan<Actor>(actors, 0, Count);

            public ReadOnlySpan<T> Values => new ReadOnlySpan<T>(values, 0, Count);

            public void Add(Actor actor, T value)
            {
                actors[Count] = actor;
                values[Count++] = value;
            }
        }
    }
}
