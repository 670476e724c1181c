using System;
using System.Linq;
using System.Numerics;

namespace Copse.Tests
{
    internal sealed class WorldTests : WorldTest
    {
        private static readonly Vector3 Start = new Vector3(2, 4, 0);

        public void ActorsAreFoundAndDescribed()
        {
            Actor ann = Spawn(name: "ann"), other = Spawn(null);
            World.SetUser(ann, ulong.MaxValue);
            Tick();
            ActorInfo info = World.GetActorInfo(ann);
            Equal((1UL, "ann", "guard", ulong.MaxValue), (info.Id, info.Name, info.Tree, info.User));
            Equal((ann, other, Actor.None), (World.FindActor(1), World.ActorInSlot(1), World.FindActor(9)));
            var actors = new Actor[2];
            World.Reconcile(new ulong[] { 9, 1 }, actors);
            Tick();
            World.Sync();
            Equal((Actor.None, ann, 1, 2UL, LengthUnit.M),
                (actors[0], actors[1], World.Info.Actors, World.Info.SavedTick, World.Info.Unit));
        }

        public void AgentsArePausedRestartedAndMoved()
        {
            Actor first = Spawn(), second = Spawn(null);
            World.PauseAgent(first);
            Equal("", Tick());
            World.PauseAgent(first, false);
            World.SetCooldown(first, "Shout", 5);
            Equal("1 Idle", Tick());
            World.ImportAgent(second, World.ExportAgent(first), 2);
            World.Publish(first, "Armed", true);
            World.RestartAgent(first, "sentry");
            Equal("1 Shoot, 2 Idle", Tick());
            AgentEvent[] started = EventsOf(EventKind.Start);
            World.Finish(new[] { first, second }, new[] { started[0].Run, started[1].Run });
            Equal(5, Math.Round(World.GetCooldown(second, "Shout")));
            Tick();
            Equal(2, EventsOf(EventKind.Finish).Count(each => each.Result == Result.Success));
        }

        public void GroupsHaveMembersAndCooldowns()
        {
            Actor[] wolves = { Spawn(), Spawn(), Spawn() }, found = new Actor[1];
            World.SetGroup(wolves[1], "pack");
            World.SetGroup(wolves[2], "pack");
            Tick();
            World.SetGroupCooldown("pack", "Howl", 3);
            World.SetWorldCooldown("Howl", 8);
            Tick();
            Equal((2, wolves[1], "pack"), (World.GetMembers("pack", found), found[0], World.GetGroup(wolves[2])));
            Equal(null, World.GetGroup(wolves[0]));
            Equal((3.0, 8.0), (Math.Round(World.GetGroupCooldown("pack", "Howl")),
                Math.Round(World.GetWorldCooldown("Howl"))));
        }

        public void RolesAndDeclaredHandlersAreKept()
        {
            Actor guard = Spawn();
            Tick();
            using (CopseWorld writer = Client.Attach(WorldName, new WorldOptions { Role = Role.Writer }))
            {
                writer.Key<Actor>("Enemy")[guard] = guard;
                writer.Submit();
                Equal("1 Chase", Tick());
                Equal(Status.Denied, Throws<CopseException>(() => writer.Tick(0.1)).Status);
            }
            Equal(Status.Conflict, Throws<CopseException>(() => Client.Attach(WorldName)).Status);
            using (CopseWorld strict =
                Client.Attach("strict", new WorldOptions { Actions = new[] { "Idle" }, Persist = Persist.None }))
                Throws<CopseException>(() => strict.AddAgent(strict.AddActor(1), "guard"), "Chase");
        }

        public void QueriesFillSpans()
        {
            NavQuery[] queries = { new NavQuery(Start, new Vector3(5, 4, 0)),
                new NavQuery(Start, new Vector3(28, 4, 0), seed: 7) };
            var answers = new NavAnswer[2];
            World.FindPaths(queries, answers);
            ReadOnlySpan<Vector3> near = World.AnswerWaypoints(0), far = World.AnswerWaypoints(1);
            PathLink jump = World.AnswerLinks(1).ToArray().Single();
            Equal((2, "jump"), (near.Length, jump.Area));
            Near(new Vector3(5, 4, 0), near[1], 0.3f);
            Near(new Vector3(9, 4, 0), far[jump.Waypoint], 0.3f);
            Throws<ArgumentOutOfRangeException>(() => World.AnswerLinks(2));
            World.Raycasts(queries, answers);
            Equal((NavVerdict.Yes, NavVerdict.No), (answers[0].Verdict, answers[1].Verdict));
            Near(-Vector3.UnitX, answers[1].Normal, 0.1f);
            World.MoveAlongSurface(queries, answers);
            Near(new Vector3(10, 4, 0), answers[1].Point, 1);
            World.NearestPoints(queries, answers);
            Near(Start, answers[1].Point, 0.3f);
            World.RandomPoints(queries, answers);
            Equal(false, answers[0].Point == answers[1].Point);
            World.SetAreaOpen("door", false);
            Tick();
            World.PathsExist(queries, answers);
            Equal((NavVerdict.Yes, NavVerdict.No), (answers[0].Verdict, answers[1].Verdict));
            World.SightRays(new[] { new NavQuery(Start + Vector3.UnitZ, new Vector3(20, 4, 1)) }, answers);
            Equal(NavVerdict.Yes, answers[0].Verdict);
        }

        public void APathIsReadBeforeTheNextTick()
        {
            Walker(new Vector3(20, 4, 0));
            Tick();
            AgentEvent path = EventsOf(EventKind.Path).Single();
            Near(new Vector3(20, 4, 0), World.Waypoints(path).ToArray().Last(), 0.3f);
            Equal("jump", World.Links(path)[0].Area);
            Walker(new Vector3(5, 4, 0));
            Tick();
            Throws<InvalidOperationException>(() => World.Waypoints(path), "before the next tick");
        }

        public void CopseMovesAnActorIntoTheGamesSpan()
        {
            Actor walker = Walker(new Vector3(8, 4, 0));
            Spawn("walker", Start);
            World.SetMotion(walker, MotionMode.Copse, speed: 5);
            Tick();
            Equal(MoveFailure.NoGoal, EventsOf(EventKind.Finish)[0].MoveFailure);
            Tick();
            Equal(0, World.ChangedSlots.ToArray().Single());
            Equal(true, Enumerable.Range(0, 50).Any(frame => Tick().Contains("1 Rest")));
            Vector3[] positions = { Vector3.One, Vector3.One }, facings = new Vector3[2];
            World.ReadPoses(positions, facings: facings);
            Near(new Vector3(8, 4, 0), positions[0], 1);
            Near(Vector3.UnitX, facings[0], 0.3f);
            var holders = new Actor[4];
            Equal((Vector3.One, 1, walker), (positions[1], World.GetHolders("Bench", holders), holders[0]));
            Throws<ArgumentException>(() => World.ReadPoses(positions, new Vector3[1]), "1 items");
        }

        public void AnAgentHearsRemembersAndForgets()
        {
            Actor walker = Walker(new Vector3(8, 4, 0)), player = Spawn(null, new Vector3(20, 4, 0));
            World.SetTags(player, "Player");
            Tick();
            World.MakeNoise(player);
            World.ReportDamage(walker, player, 7);
            Tick();
            var memories = new SenseMemory[2];
            var found = new int[1];
            World.GetMemories(new[] { walker }, 2, memories, found);
            Equal((1, player, 7f, false, "Eyes"),
                (found[0], memories[0].Actor, memories[0].Threat, memories[0].Seen, World.NodeName(memories[0].Sense)));
            var actors = new Actor[2];
            World.FindActorsNear(new[] { new NearQuery(Start, 30) }, 2, actors, found, "Player");
            Equal((1, player), (found[0], actors[0]));
            Throws<ArgumentException>(() => World.FindActorsNear(new NearQuery[1], 3, actors, found), "room for 2");
            World.Forget(walker);
            Tick();
            World.GetMemories(new[] { walker }, 2, memories, found);
            Equal(0, found[0]);
        }

        private Actor Walker(Vector3 goal)
        {
            Actor actor = Spawn("walker", Start);
            World.Key<Vector3>("Goal")[actor] = goal;
            return actor;
        }
    }
}
