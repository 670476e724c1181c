using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Copse.Raw;

namespace Copse.Tests
{
    internal sealed class LibraryTests : WorldTest
    {
        public void StructsLieAsTheCCompilerHasThem()
        {
            var claims = new StringBuilder();
            foreach (Type type in typeof(Native).Assembly.GetExportedTypes().Where(each =>
                each.Namespace == "Copse.Raw" && each.IsValueType && !each.IsNested))
            {
                foreach (string field in type.GetFields().Select(each => each.Name).Where(each => each != "u"))
                    claims.Append($"_Static_assert(offsetof({type.Name}, {field}) == {Marshal.OffsetOf(type, field)} "
                        + $"&& sizeof({type.Name}) == {Marshal.SizeOf(type)}, \"{type.Name}.{field}\");\n");
            }
            Contains("copse_event.run", claims.ToString());
            Shell($"cc -fsyntax-only -include libclient/copse.h -xc - <<'END'\n{claims}END");
        }

        public void AMissingOrOldLibrarySaysWhatToInstall()
        {
            string runtime = Type.GetType("Mono.Runtime") != null
                ? "mono" : Process.GetCurrentProcess().MainModule.FileName;
            string library = Path.GetTempFileName(),
                load = $"COPSE_LIBRARY={library} '{runtime}' '{typeof(Program).Assembly.Location}' --load";
            Contains("is too old: it is of release 0.0.1", Shell($"{Data}/old-library {library} && {load}"));
            File.Delete(library);
            Contains("No such file or directory). Install Copse ", Shell(load));
        }

        public void AnyUseAfterDisposeIsAnError()
        {
            CopseClient client = NewClient();
            CopseWorld world = client.Attach("w");
            Actor actor = world.AddActor(1);
            world.AddAgent(actor, "guard", 5);
            world.Tick(0.1);
            Key<int> health = world.Key<int>("Health");
            ReadOnlySpan<AgentEvent> events = world.Events;
            client.Dispose();
            AgentEvent started = events[0];
            Equal(5UL, started.User);
            Action[] uses =
            {
                () => world.Tick(0.1), () => world.Events.ToArray(), () => health[actor] = 1,
                    () => world.Finish(started),
                () => world.NodeName(started.Node), () => world.Waypoints(started), () => world.AnswerWaypoints(0),
                () => world.FindActor(1), () => client.Attach("w"), () => client.Request("status"),
                    () => world.NameOf("new"),
            };
            foreach (Action use in uses)
                Throws<ObjectDisposedException>(use);
            world.Dispose();
            client.Dispose();
        }

        public void ADisposeOnAnotherThreadWaitsForTheTick()
        {
            Spawn();
            var closer = new Thread(World.Dispose);
            closer.Start();
            Throws<ObjectDisposedException>(() => { while (true) World.Tick(0.1); });
            closer.Join();
        }

        public void ThreadsThatShareAWorldTakeTurns()
        {
            const int Rounds = 500;
            Actor[] guards = { Spawn(), Spawn(), Spawn() };
            Key<string> note = World.Key<string>("Note");
            Task[] writers = guards.Select(guard => Task.Run(() =>
            {
                for (int i = 0; i < Rounds; i++)
                {
                    note[guard] = $"{guard} {i}";
                    Equal($"{guard} {i}", note[guard]);
                }
            })).ToArray();
            while (!Task.WaitAll(writers, 1))
                Tick();
            Tick();
            Equal(true, guards.All(guard => note[guard] == $"{guard} {Rounds - 1}"));
        }

        public void AWriteOnAnotherThreadWaitsForTheHandlers()
        {
            Actor guard = Spawn();
            Key<int> health = World.Key<int>("Health");
            var writer = new Thread(() => health[guard] = 1);
            World.OnStart("Idle", e =>
            {
                writer.Start();
                Equal((false, 100), (writer.Join(50), health[guard]));
            });
            Tick();
            writer.Join();
            Equal(1, health[guard]);
        }

        public void AFinalizerMayStillEvaluate()
        {
            var outcomes = new List<string>();
            var maker = new Thread(() => Mourner.Abandon(outcomes));
            maker.Start();
            maker.Join();
            for (int i = 0; i < 10 && outcomes.Count == 0; i++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            Equal("True", outcomes.Single());
        }

        public void NoActorHasNoSlot() => Equal(-1, World.Key<Actor>("Enemy")[Spawn()].Slot);

        public void ABadTreeIsRefusedWithItsPlace()
        {
            Equal(Status.Document, Throws<CopseException>(() => Client.PushTrees("tree: bad\nroot: {type: selecter}"),
                ":2:").Status);
        }

        public void AStreamEndsAtFalseOrAnException()
        {
            Spawn(name: "ann");
            Tick();
            string arguments = $"{{\"world\": \"{WorldName}\", \"actor\": \"ann\"}}", first = null;
            Client.Stream("agent.watch", arguments, item => (first = item) == null);
            Contains("\"state\"", first);
            Throws<FormatException>(() => Client.Stream("agent.watch", arguments, item => int.Parse("x") > 0));
            Contains("\"pid\"", Client.Request("status").Json);
        }

        /// <summary>A game's object that is dropped together with its client, and uses the world at its end.</summary>
        private sealed class Mourner
        {
            private CopseWorld world;
            private Actor sentry;
            private List<string> outcomes;

            ~Mourner()
            {
                var verdicts = new bool[1];
                world.Evaluate("Ready", new[] { sentry }, verdicts);
                outcomes.Add(verdicts[0].ToString());
                world.Client.Dispose();
            }

            public static void Abandon(List<string> outcomes)
            {
                var mourner = new Mourner { world = NewClient().Attach("w"), outcomes = outcomes };
                // Finalizers run in any order, and this test needs the client's to come later.
#pragma warning disable CA1816
                GC.SuppressFinalize(mourner.world.Client);
#pragma warning restore CA1816
                mourner.sentry = mourner.world.AddActor(1);
                mourner.world.AddAgent(mourner.sentry, "sentry");
                mourner.world.OnCheck("Armed", question => true);
                mourner.world.Tick(0.1);
            }
        }
    }
}
