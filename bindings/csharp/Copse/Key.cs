using System;
using Copse.Raw;

namespace Copse
{
    /// <summary>
    /// One key of every agent's blackboard, which <see cref="CopseWorld.Key{T}"/> makes. A read needs no round trip,
    /// and sees this session's own writes. A write is an input for the next tick.
    /// </summary>
    public abstract unsafe class Key<T>
    {
        internal Key(CopseWorld world, string name)
        {
            World = world;
            Id = world.NameOf(name).Raw;
            Name = name;
        }

        /// <summary>The key's name in the trees.</summary>
        public string Name { get; }

        internal CopseWorld World { get; }

        internal uint Id { get; }

        /// <summary>An agent's value. An unset actor is none, an unset vector zero, and an unset class "".</summary>
        public T this[Actor actor]
        {
            get
            {
                TryGet(actor, out T value);
                return value;
            }
            set
            {
                using (World.Client.Occupy())
                    World.Check(Write(actor.Raw, value));
            }
        }

        /// <summary>Reads an agent's value, and gives whether it is set.</summary>
        public bool TryGet(Actor actor, out T value)
        {
            using (World.Client.Occupy())
            {
                copse_value raw;
                World.Check(Native.copse_get_key(World.Handle, actor.Raw, Id, &raw));
                if (!Reads(raw.type))
                    throw new CopseException(Status.Invalid,
                        $"key \"{Name}\" has type {raw.type}, not {typeof(T).Name}");
                value = Read(&raw);
                return raw.is_set != 0;
            }
        }

        /// <summary>Clears an agent's value.</summary>
        public void Clear(Actor actor)
        {
            using (World.Client.Occupy())
                World.Check(Native.copse_clear_key(World.Handle, actor.Raw, Id));
        }

        /// <summary>
        /// Writes a value for each actor. One that is refused does not stop the others, and the exception names the
        /// first.
        /// </summary>
        public void Set(ReadOnlySpan<Actor> actors, ReadOnlySpan<T> values)
        {
            Arrays.CheckLength(values.Length, actors.Length, nameof(values));
            using (World.Client.Occupy())
                WriteAll(actors, values);
        }

        /// <summary>Reads each actor's value.</summary>
        public void Get(ReadOnlySpan<Actor> actors, Span<T> values)
        {
            Arrays.CheckRoom(values.Length, actors.Length, nameof(values));
            using (World.Client.Occupy())
                ReadAll(actors, values);
        }

        internal abstract bool Reads(KeyType type);

        internal abstract T Read(copse_value* value);

        internal abstract Status Write(copse_actor actor, T value);

        internal virtual void WriteAll(ReadOnlySpan<Actor> actors, ReadOnlySpan<T> values)
        {
            CopseException first = null;
            for (int i = 0; i < actors.Length; i++)
            {
                if (Write(actors[i].Raw, values[i]) == Status.Ok || first != null)
                    continue;
                CopseException cause = World.Client.Failure();
                first = new CopseException(cause.Status, $"item {i}: {cause.Message}");
            }
            if (first != null)
                throw first;
        }

        internal virtual void ReadAll(ReadOnlySpan<Actor> actors, Span<T> values)
        {
            for (int i = 0; i < actors.Length; i++)
                values[i] = this[actors[i]];
        }
    }
}
