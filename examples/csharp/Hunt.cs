using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Numerics;
using System.Text.RegularExpressions;
using System.Threading;
using Copse;

/// <summary>The demo's game: packs of wolves hunt players, and halfway the daemon is killed.</summary>
internal sealed class Hunt
{
    private const int Wolves = 500, PackSize = 5, Players = 10, Frames = 900;
    private const float Dt = 1f / 30;
    private static readonly Vector3 Hub = new Vector3(2, 0, 2); // Any point on the level's main floor.

    private readonly CopseWorld world;
    private readonly Key<Actor> prey;
    private readonly Random random = new Random(1);
    private readonly Vector3[] positions = new Vector3[Players + Wolves]; // By slot: the players, then the wolves.
    private readonly Actor[] players = new Actor[Players];
    private readonly Vector3[] headings = new Vector3[Players];
    private readonly NavQuery[] steps = new NavQuery[Players];
    private readonly NavAnswer[] answers = new NavAnswer[Players];
    private readonly List<(double End, AgentEvent Start)> actions = new List<(double, AgentEvent)>();
    private double time;
    private int bites;

    private Hunt(CopseWorld world)
    {
        this.world = world;
        prey = world.Key<Actor>("Prey");
        for (int i = 0; i < Players; i++)
        {
            players[i] = world.AddActor((ulong)i, positions[i] = RandomPlace(i));
            world.SetTags(players[i], "Player");
            headings[i] = RandomHeading();
        }
        for (int slot = Players; slot < positions.Length; slot++)
        {
            int pack = (slot - Players) / PackSize;
            Actor wolf = world.AddActor((ulong)slot, positions[slot] = RandomPlace(Players + pack));
            world.SetGroup(wolf, $"pack{pack}");
            world.SetMotion(wolf, MotionMode.Copse, speed: 3);
            world.AddAgent(wolf, "wolf");
        }
        foreach (string action in new[] { "Howl", "Bite" })
        {
            world.OnStart(action, e => actions.Add((time + world.ParamNumber(e.Node, "seconds"), e)));
            world.OnAbort(action, e => actions.RemoveAll(each => each.Start.Actor == e.Actor));
        }
    }

    private static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: Hunt wolf.yaml LEVEL.nav, where the level is Y up and in metres");
            return 2;
        }
        using (var client = new CopseClient(new ClientOptions { PrivateDaemon = true }))
        {
            client.PushTreeFiles(arguments[0]);
            client.PushNavFile("town", arguments[1]);
            var options = new WorldOptions { Up = UpAxis.Y, Unit = LengthUnit.M, Navs = new[] { "town" } };
            CopseWorld world = client.Attach("hunt", options);
            var hunt = new Hunt(world);
            hunt.Play(Frames / 2);
            Console.WriteLine($"tick {world.Info.Tick}: {hunt.bites} bites; killing the daemon");
            string daemon = Regex.Match(client.Request("status").Json, @"""pid"": *(\d+)").Groups[1].Value;
            Process.GetProcessById(int.Parse(daemon)).Kill();
            hunt.Play(Frames / 2);
            Console.WriteLine($"tick {world.Info.Tick}: {hunt.bites} bites; {world.Info.Agents} wolves hunt on");
        }
        return 0;
    }

    private void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            // While the daemon is away the game goes on, in real time, and its inputs wait.
            if (world.TryTick(Dt))
                world.ReadPoses(positions, onlyChanged: true);
            else
                Thread.Sleep(TimeSpan.FromSeconds(Dt));
            time += Dt;
            FinishActions();
            MovePlayers();
            for (int i = frame % 30; i < Players; i += 30)
                world.MakeNoise(players[i]);
        }
    }

    private void FinishActions()
    {
        for (int i = actions.Count - 1; i >= 0; i--)
        {
            if (actions[i].End > time)
                continue;
            AgentEvent start = actions[i].Start;
            // A bite misses if the prey has got away meanwhile.
            if (start.Name == world.NameOf("Bite") && prey.TryGet(start.Actor, out Actor victim))
                bites += Vector3.Distance(positions[start.Actor.Slot], positions[victim.Slot]) < 4 ? 1 : 0;
            world.Finish(start);
            actions.RemoveAt(i);
        }
    }

    // Each runs straight on, and turns when it meets a wall.
    private void MovePlayers()
    {
        for (int i = 0; i < Players; i++)
            steps[i] = new NavQuery(positions[i], positions[i] + (headings[i] * 4 * Dt));
        try
        {
            world.MoveAlongSurface(steps, answers);
        }
        catch (CopseException failure) when (failure.Status == Status.NoDaemon)
        {
            return;
        }
        for (int i = 0; i < Players; i++)
        {
            positions[i] = answers[i].Point;
            if (answers[i].Verdict != NavVerdict.Yes)
                headings[i] = RandomHeading();
        }
        world.SetPositions(positions.AsSpan(0, Players));
    }

    private Vector3 RandomPlace(int seed)
    {
        world.RandomPoints(new[] { new NavQuery(Hub, seed: (ulong)seed) }, answers);
        return answers[0].Point;
    }

    private Vector3 RandomHeading()
    {
        double angle = random.NextDouble() * 2 * Math.PI;
        return new Vector3((float)Math.Cos(angle), 0, (float)Math.Sin(angle));
    }
}
