using System;
using System.Numerics;

namespace Copse.Tests
{
    internal sealed class KeyTests : WorldTest
    {
        // The tree has these words in the other order.
        internal enum Mood { Angry, Calm }

        public void EachTypeComesBack()
        {
            Actor guard = Spawn();
            RoundTrip(guard, "Alert", true);
            RoundTrip(guard, "Health", -7);
            RoundTrip(guard, "Speed", 0.25f);
            RoundTrip(guard, "Note", "größe 狼");
            RoundTrip(guard, "Post", new Vector3(1, 2, 3));
            RoundTrip(guard, "Enemy", guard);
            RoundTrip(guard, "Mood", Mood.Angry);
            Equal((1, "Angry"), (World.Key<int>("Mood")[guard], World.Key<string>("Mood")[guard]));
            Key<Vector3> post = World.Key<Vector3>("Post");
            post.Clear(guard);
            Equal(false, post.TryGet(guard, out Vector3 _));
        }

        public void AnErrorNamesItsCause()
        {
            Actor guard = Spawn();
            Equal(Status.NotFound, Throws<CopseException>(() => World.Key<int>("Helth")[guard] = 1, "Health").Status);
            Throws<CopseException>(() => World.Key<float>("Health").TryGet(guard, out float _),
                "has type Int, not Single");
            Throws<CopseException>(() => World.Key<DayOfWeek>("Mood").TryGet(guard, out DayOfWeek _),
                "no member of DayOfWeek");
            Throws<ArgumentException>(() => World.Key<string>("Note")[guard] = "a\0b", "null character");
            Throws<ArgumentException>(() => World.Key<string>("Note")[guard] = "\ud800");
            Throws<NotSupportedException>(() => World.Key<double>("Speed"), "Double");
            Throws<ArgumentException>(() => World.Key<int>("Health").Set(new[] { guard }, new int[2]), "2 items");
            Throws<ArgumentException>(() => World.Key<int>("Health").Get(new[] { guard }, Array.Empty<int>()),
                "room for 0");
        }

        public void ARefusedItemDoesNotStopTheOthers()
        {
            Actor[] guards = { Spawn(), Spawn(), Spawn() };
            World.RemoveActor(guards[1]);
            Equal(Status.Stale, Throws<CopseException>(() => World.Key<int>("Health").Set(guards, new[] { 1, 2, 3 }),
                "item 1").Status);
            Throws<CopseException>(() => World.Key<string>("Note").Set(guards, new[] { "a", "b", "c" }), "item 1");
            Equal((3, "c"), (World.Key<int>("Health")[guards[2]], World.Key<string>("Note")[guards[2]]));
        }

        public void PositionsComeFromAnyStruct()
        {
            Actor[] actors = { Spawn(null), Spawn(null) };
            Body[] bodies = { new Body { Mass = 1, At = Vector3.One },
                new Body { Mass = 2, At = new Vector3(4, 5, 6) } };
            World.SetPositions<Body>(bodies, 0, sizeof(float));
            World.SetForwards(new[] { Vector3.UnitY }, 1);
            World.SetPositions(new[] { actors[0] }, new[] { Vector3.UnitZ });
            World.SetForwards(new[] { actors[0] }, new[] { -Vector3.UnitX });
            World.SetPositions(Array.Empty<Vector3>());
            Tick();
            World.Refresh();
            ActorInfo first = World.GetActorInfo(actors[0]), second = World.GetActorInfo(actors[1]);
            Equal((Vector3.UnitZ, -Vector3.UnitX, bodies[1].At, Vector3.UnitY),
                (first.Position, first.Forward, second.Position, second.Forward));
            Throws<ArgumentOutOfRangeException>(() => World.SetPositions<Body>(bodies, 0, 8), "no three floats");
        }

        private void RoundTrip<T>(Actor guard, string name, T value)
        {
            Key<T> key = World.Key<T>(name);
            key[guard] = value;
            Tick();
            Equal(value, key[guard]);
            Actor[] others = { Spawn(), Spawn() };
            var values = new T[2];
            key.Set(others, new[] { value, value });
            key.Get(others, values);
            Equal((value, value), (values[0], values[1]));
        }

        private struct Body
        {
            public float Mass;
            public Vector3 At;
        }
    }
}
