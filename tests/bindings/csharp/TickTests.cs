using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Copse.Tests
{
    internal sealed class TickTests : WorldTest
    {
        public void HandlersGetEventsByKindAndName()
        {
            var seen = new List<string>();
            Actor guard = Spawn();
            World.OnStart("Idle", e => seen.Add("idle"));
            World.OnAbort("Idle", e => seen.Add("stopped by " + World.NodeName(e.Cause)));
            World.On(EventKind.Start, null, e => seen.Add(World.NameText(e.Name)));
            Tick();
            World.Key<Actor>("Enemy")[guard] = guard;
            Tick();
            Tick();
            Equal("idle, Idle, stopped by Sees, Chase", string.Join(", ", seen));
        }

        public void ANodeGivesItsParams()
        {
            Actor guard = Spawn();
            World.Key<Actor>("Enemy")[guard] = guard;
            Tick();
            NodeId node = EventsOf(EventKind.Start)[0].Node;
            Equal(("action", true, 2.5, 3L), (World.NodeType(node), World.ParamBool(node, "loud"),
                World.ParamNumber(node, "speed"), World.ParamInt(node, "laps")));
            Equal(("Hált", "shield", "x"),
                (World.ParamText(node, "cry"), World.ParamText(node, "gear.1"), World.ParamText(node, "absent", "x")));
            Equal((new Vector3(1, 2, 3), 2, "Enemy"),
                (World.ParamVector(node, "to"), World.ParamCount(node, "gear"), World.ParamKey(node, "who")));
            Equal("selector", World.NodeType(World.NodeParent(node)));
            Contains("\"laps\"", World.ParamsJson(node));
        }

        public void AnExceptionInACheckCountsAsFalseAndComesAfterTheTick()
        {
            Actor[] sentries = { Spawn("sentry"), Spawn("sentry"), Spawn("sentry") };
            World.OnCheck("Armed", question => question.User != 2 ? true : throw new FormatException("jammed"));
            Throws<FormatException>(() => World.Tick(0.1), "jammed");
            Equal("1 Shoot, 2 Rest, 3 Shoot", Starts());
            var verdicts = new bool[3];
            Throws<FormatException>(() => World.Evaluate("Ready", sentries, verdicts), "jammed");
            Equal((true, false, true), (verdicts[0], verdicts[1], verdicts[2]));
            Equal("", Tick());
        }

        public void AnExceptionInAHandlerDoesNotLoseOtherEvents()
        {
            Spawn();
            Spawn();
            var seen = new List<ulong>();
            World.OnStart("Idle", e => seen.Add(e.User != 1 ? e.User : throw new FormatException()));
            Throws<FormatException>(() => World.Tick(0.1));
            Throws<CopseException>(() => World.Tick(-1), "dt");
            Tick();
            Equal(2UL, seen.Single());
        }

        public void AConditionNeedsACheckOrAPublishedAnswer()
        {
            Actor[] sentries = { Spawn("sentry"), Spawn("sentry"), Spawn("sentry") };
            World.Publish(sentries, "Armed", new[] { true, false, true });
            World.Unpublish(sentries[2], "Armed");
            Throws<CopseException>(() => World.Tick(0.1), "\"Armed\" was asked");
            Equal("1 Shoot, 2 Rest, 3 Rest", Starts());
        }

        public void ACheckCannotTickOrDispose()
        {
            Actor[] sentries = { Spawn("sentry") };
            World.OnCheck("Armed", question => World.TryTick(0.1));
            Throws<InvalidOperationException>(() => World.Tick(0.1), "Cannot tick");
            foreach (IDisposable each in new IDisposable[] { World, Client })
            {
                World.OnCheck("Armed", question => { each.Dispose(); return true; });
                Throws<InvalidOperationException>(() => World.Evaluate("Ready", sentries, new bool[1]),
                    "Cannot dispose");
            }
        }

        public void ATickRunsInSteps()
        {
            World.OnCheck("Armed", question => true);
            Spawn("sentry");
            World.BeginTick(0.1);
            Spawn("sentry");
            World.EndTick();
            Equal("1 Shoot", Starts());
            Equal(true, World.TickDescriptor >= 0);
            World.BeginTick(0.1);
            while (!World.PollTick())
                System.Threading.Thread.Sleep(1);
            Equal("2 Shoot", Starts());
        }

        public void ResumedEventsReachTheHandlersOnce()
        {
            Spawn();
            Tick();
            World.Close();
            World = Client.Attach(WorldName);
            var seen = new List<EventFlags>();
            World.OnStart("Idle", e => seen.Add(e.Flags & EventFlags.Resumed));
            Tick();
            Tick();
            Equal(EventFlags.Resumed, seen.Single());
        }

        public void AWorldTicksThroughAKillOfTheDaemon()
        {
            World.Dispose();
            using (CopseClient client = NewClient())
            {
                World = client.Attach("w");
                Actor guard = Spawn();
                Tick();
                client.RestartDaemon(crash: true);
                World.Key<Actor>("Enemy")[guard] = guard;
                Equal(true, Enumerable.Range(0, 1000).Any(attempt => World.TryTick(0.1)));
                Equal(("1 Chase", 2UL), (Starts(), World.Info.Tick));
            }
        }

        public void ASteadyTickAllocatesNothing()
        {
            Actor[] guards = Enumerable.Range(0, 20).Select(i => Spawn()).ToArray();
            Actor walker = Spawn("walker", new Vector3(2, 4, 0));
            Spawn("sentry");
            Key<Actor> enemy = World.Key<Actor>("Enemy");
            Key<int> health = World.Key<int>("Health");
            Key<KeyTests.Mood> mood = World.Key<KeyTests.Mood>("Mood");
            World.Key<Vector3>("Goal")[walker] = new Vector3(20, 4, 0);
            int checks = 0, points = 0, cries = 0;
            World.OnCheck("Armed", question => ++checks % 2 == 0);
            World.On(EventKind.Start, null, e => World.Finish(e, Result.Failure));
            World.OnStart("Chase", e =>
                cries += World.ParamText(e.Node, "cry").Length + (int)World.ParamNumber(e.Node, "speed"));
            World.On(EventKind.Path, null, e => points += World.Waypoints(e).Length + World.Links(e).Length);
            var positions = new Vector3[guards.Length];
            var healths = new int[guards.Length];
            NavQuery[] queries = { new NavQuery(new Vector3(2, 4, 0), new Vector3(20, 4, 0)) };
            var answers = new NavAnswer[1];
            long before = 0;
            for (int frame = 0; frame < 200; frame++)
            {
                if (frame == 100)
                    (before, checks, points, cries) = (GC.GetAllocatedBytesForCurrentThread(), 0, 0, 0);
                Actor guard = guards[frame % guards.Length];
                World.SetPositions(positions);
                enemy[guard] = enemy[guard].IsNone ? guard : Actor.None;
                mood[guard] = mood[guard] == KeyTests.Mood.Calm ? KeyTests.Mood.Angry : KeyTests.Mood.Calm;
                health.Get(guards, healths);
                health.Set(guards, healths);
                World.SetCooldown(guard, "Shout", 1);
                World.Tick(0.1);
                World.ReadPoses(positions);
                World.FindPaths(queries, answers);
                points += World.AnswerWaypoints(0).IsEmpty ? -1000 : World.ChangedSlots.Length;
            }
            Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Equal((true, true, true), (checks > 0, points > 0, cries > 0));
        }
    }
}
