using System;
using System.Numerics;
using Copse.Raw;

namespace Copse
{
    // Actors: their coming and going, and their bodies.
    public sealed unsafe partial class CopseWorld
    {
        private readonly Arena<int> changedSlots = new Arena<int>();
        private uint[] tagNames;

        /// <summary>
        /// The slots whose pose the last tick changed, in order; after an attach or an outage, all that have one.
        /// </summary>
        public ReadOnlySpan<int> ChangedSlots
        {
            get
            {
                using (Client.Occupy())
                {
                    copse_slot_list slots = Native.copse_changed_slots(Handle);
                    changedSlots.Clear();
                    return changedSlots.Copy(slots.items, slots.count);
                }
            }
        }

        /// <summary>Adds an actor.</summary>
        /// <param name="id">The game's own, unique in the world. Tag cooldowns belong to it.</param>
        /// <param name="position">Where it is.</param>
        /// <param name="forward">Where it faces. Zero: +X.</param>
        /// <param name="name">Optional and unique.</param>
        /// <param name="radius">Zero: 34 cm.</param>
        /// <param name="halfHeight">Zero: 88 cm.</param>
        /// <param name="className">Its class, if it has one.</param>
        public Actor AddActor(ulong id, Vector3 position = default(Vector3), Vector3 forward = default(Vector3),
            string name = null, float radius = 0, float halfHeight = 0, string className = null)
        {
            using (Client.Occupy())
            {
                copse_actor_def def = copse_actor_def.Default;
                def.id = id;
                def.position = position.ToRaw();
                def.forward = forward.ToRaw();
                def.radius = radius;
                def.half_height = halfHeight;
                def.class_name = OptionalName(className);
                fixed (byte* text = Scratch(name))
                {
                    def.name = text;
                    copse_actor actor;
                    Check(Native.copse_add_actor(Handle, &def, &actor));
                    return new Actor(actor);
                }
            }
        }

        /// <summary>
        /// Removes its agent too. By default, keys that hold it are cleared, as changes that observers see.
        /// </summary>
        public void RemoveActor(Actor actor, bool clearKeys = true)
        {
            using (Client.Occupy())
                Check(Native.copse_remove_actor(Handle, actor.Raw, clearKeys.ToRaw()));
        }

        /// <summary>
        /// Removes the actors whose ids are not listed. Gives each id's actor, or none where the game must add it.
        /// </summary>
        public void Reconcile(ReadOnlySpan<ulong> ids, Span<Actor> actors)
        {
            using (Client.Occupy())
            {
                Arrays.CheckRoom(actors.Length, ids.Length, nameof(actors));
                fixed (byte* wanted = &Arrays.Start(ids), found = &Arrays.Start<Actor>(actors))
                    Check(Native.copse_reconcile(Handle, (ulong*)wanted, (UIntPtr)ids.Length, (copse_actor*)found));
            }
        }

        /// <summary>The actor with this id of the game's, or none.</summary>
        public Actor FindActor(ulong id)
        {
            using (Client.Occupy())
                return new Actor(Native.copse_find_actor(Handle, id));
        }

        /// <summary>The actor that has this slot now, or none.</summary>
        public Actor ActorInSlot(int slot)
        {
            using (Client.Occupy())
                return new Actor(Native.copse_actor_in_slot(Handle, Conversions.Unsigned(slot, nameof(slot))));
        }

        /// <summary>What the session knows of an actor, without a round trip.</summary>
        public ActorInfo GetActorInfo(Actor actor)
        {
            using (Client.Occupy())
            {
                copse_actor_info info = copse_actor_info.Default;
                Check(Native.copse_get_actor_info(Handle, actor.Raw, &info));
                string tree = info.tree == 0 ? null : NameText(new NameId(info.tree));
                return new ActorInfo(info, *info.name == 0 ? null : Utf8.Read(info.name), tree);
            }
        }

        /// <summary>Moves one actor.</summary>
        public void SetPosition(Actor actor, Vector3 position)
        {
            using (Client.Occupy())
                Check(Native.copse_set_position(Handle, actor.Raw, position.ToRaw()));
        }

        /// <summary>Turns one actor.</summary>
        public void SetForward(Actor actor, Vector3 forward)
        {
            using (Client.Occupy())
                Check(Native.copse_set_forward(Handle, actor.Raw, forward.ToRaw()));
        }

        /// <summary>
        /// A driver's fastest way to move actors: item i is for slot <paramref name="firstSlot"/> + i.
        /// </summary>
        public void SetPositions(ReadOnlySpan<Vector3> positions, int firstSlot = 0) =>
            SetPositions(positions, firstSlot, 0);

        /// <summary>
        /// The same for any struct with three floats at <paramref name="offset"/> bytes, such as an engine's own
        /// vector.
        /// </summary>
        public void SetPositions<T>(ReadOnlySpan<T> items, int firstSlot, int offset) where T : struct
        {
            using (Client.Occupy())
                SetBySlot(true, items, firstSlot, offset);
        }

        /// <summary>
        /// Moves these actors. One that is refused does not stop the others, and the exception names the first.
        /// </summary>
        public void SetPositions(ReadOnlySpan<Actor> actors, ReadOnlySpan<Vector3> positions)
        {
            using (Client.Occupy())
            {
                Arrays.CheckLength(positions.Length, actors.Length, nameof(positions));
                fixed (byte* who = &Arrays.Start(actors), values = &Arrays.Start(positions))
                    Check(Native.copse_set_actor_positions(Handle, Arrays.Column(who, sizeof(Actor)),
                        (UIntPtr)actors.Length, Arrays.Column(values, sizeof(Vector3))));
            }
        }

        /// <summary>
        /// A driver's fastest way to turn actors: item i is for slot <paramref name="firstSlot"/> + i.
        /// </summary>
        public void SetForwards(ReadOnlySpan<Vector3> forwards, int firstSlot = 0) =>
            SetForwards(forwards, firstSlot, 0);

        /// <summary>The same for any struct with three floats at <paramref name="offset"/> bytes.</summary>
        public void SetForwards<T>(ReadOnlySpan<T> items, int firstSlot, int offset) where T : struct
        {
            using (Client.Occupy())
                SetBySlot(false, items, firstSlot, offset);
        }

        /// <summary>
        /// Turns these actors. One that is refused does not stop the others, and the exception names the first.
        /// </summary>
        public void SetForwards(ReadOnlySpan<Actor> actors, ReadOnlySpan<Vector3> forwards)
        {
            using (Client.Occupy())
            {
                Arrays.CheckLength(forwards.Length, actors.Length, nameof(forwards));
                fixed (byte* who = &Arrays.Start(actors), values = &Arrays.Start(forwards))
                    Check(Native.copse_set_actor_forwards(Handle, Arrays.Column(who, sizeof(Actor)),
                        (UIntPtr)actors.Length, Arrays.Column(values, sizeof(Vector3))));
            }
        }

        /// <summary>Changes the actor's capsule.</summary>
        public void SetSize(Actor actor, float radius, float halfHeight)
        {
            using (Client.Occupy())
                Check(Native.copse_set_size(Handle, actor.Raw, radius, halfHeight));
        }

        /// <summary>Replaces the actor's gameplay tags.</summary>
        public void SetTags(Actor actor, params string[] tags)
        {
            using (Client.Occupy())
            {
                Arrays.Reserve(ref tagNames, Conversions.NotNull(tags, nameof(tags)).Length);
                for (int i = 0; i < tags.Length; i++)
                    tagNames[i] = Name(tags[i]);
                fixed (uint* items = tagNames)
                    Check(Native.copse_set_tags(Handle, actor.Raw, items, (UIntPtr)tags.Length));
            }
        }

        /// <summary>Changes the actor's class. Null: none.</summary>
        public void SetClass(Actor actor, string className)
        {
            using (Client.Occupy())
                Check(Native.copse_set_actor_class(Handle, actor.Raw, OptionalName(className)));
        }

        /// <summary>Says which class another derives from. Null: none.</summary>
        public void DefineClass(string className, string parent)
        {
            using (Client.Occupy())
                Check(Native.copse_define_class(Handle, Name(className), OptionalName(parent)));
        }

        /// <summary>Says who moves the actor, and how fast.</summary>
        /// <param name="actor">It may be in the middle of a move_to.</param>
        /// <param name="motion">Who moves it.</param>
        /// <param name="speed">Per second. Zero: 600 cm.</param>
        /// <param name="acceleration">Per second squared. Zero: 2048 cm.</param>
        /// <param name="turnRate">Degrees per second. Zero: 360.</param>
        /// <param name="pace">It senses and avoids this many times less often.</param>
        public void SetMotion(Actor actor, MotionMode motion, float speed = 0, float acceleration = 0,
            float turnRate = 0, int pace = 1)
        {
            using (Client.Occupy())
            {
                copse_motion_def def = copse_motion_def.Default;
                def.motion = motion;
                def.speed = speed;
                def.acceleration = acceleration;
                def.turn_rate = turnRate;
                def.pace = Conversions.Unsigned(pace, nameof(pace));
                Check(Native.copse_set_motion(Handle, actor.Raw, &def));
            }
        }

        /// <summary>
        /// Writes the poses of the actors that Copse moves or steers into the game's own spans, by slot, and leaves the
        /// other items as they are. An empty span is not wanted, and the others must be of one length. With
        /// <paramref name="onlyChanged"/> it writes those of <see cref="ChangedSlots"/>.
        /// </summary>
        public void ReadPoses(Span<Vector3> positions, Span<Vector3> velocities = default(Span<Vector3>),
            Span<Vector3> facings = default(Span<Vector3>), int firstSlot = 0, bool onlyChanged = false)
        {
            using (Client.Occupy())
            {
                int count = Math.Max(positions.Length, Math.Max(velocities.Length, facings.Length));
                copse_pose_arrays arrays = copse_pose_arrays.Default;
                arrays.first_slot = Conversions.Unsigned(firstSlot, nameof(firstSlot));
                arrays.count = (uint)count;
                arrays.only_changed = onlyChanged.ToRaw();
                fixed (byte* at = &Arrays.Start<Vector3>(positions), moving = &Arrays.Start<Vector3>(velocities),
                    facing = &Arrays.Start<Vector3>(facings))
                {
                    arrays.positions = PoseArray(at, positions.Length, count, nameof(positions));
                    arrays.velocities = PoseArray(moving, velocities.Length, count, nameof(velocities));
                    arrays.facings = PoseArray(facing, facings.Length, count, nameof(facings));
                    Check(Native.copse_get_poses(Handle, &arrays));
                }
            }
        }

        private static copse_vector_array PoseArray(byte* start, int length, int count, string name)
        {
            if (length == 0)
                return default(copse_vector_array);
            Arrays.CheckLength(length, count, name);
            return new copse_vector_array { xyz = (float*)start, stride = (UIntPtr)sizeof(Vector3) };
        }

        private void SetBySlot<T>(bool arePositions, ReadOnlySpan<T> items, int firstSlot, int offset) where T : struct
        {
            uint first = Conversions.Unsigned(firstSlot, nameof(firstSlot)), count = (uint)items.Length;
            var stride = (UIntPtr)(items.IsEmpty ? 0 : Arrays.VectorStride(items, offset));
            fixed (byte* start = &Arrays.Start(items))
            {
                var xyz = (float*)(start + offset);
                Check(arePositions
                    ? Native.copse_set_positions(Handle, first, count, xyz, stride)
                    : Native.copse_set_forwards(Handle, first, count, xyz, stride));
            }
        }
    }
}
