using System;
using System.Collections.Generic;
using System.Numerics;
using Copse.Raw;

namespace Copse
{
    /// <summary>The kinds of <see cref="Key{T}"/>, one for each C# type.</summary>
    internal static unsafe class Keys
    {
        public static Key<T> Create<T>(CopseWorld world, string name)
        {
            if (typeof(T) == typeof(bool))
                return new BoolKey(world, name) as Key<T>;
            if (typeof(T) == typeof(int))
                return new IntKey(world, name) as Key<T>;
            if (typeof(T) == typeof(float))
                return new FloatKey(world, name) as Key<T>;
            if (typeof(T) == typeof(Vector3))
                return new VectorKey(world, name) as Key<T>;
            if (typeof(T) == typeof(Actor))
                return new ActorKey(world, name) as Key<T>;
            if (typeof(T) == typeof(string))
                return new TextKey(world, name) as Key<T>;
            if (typeof(T).IsEnum)
                return new EnumKey<T>(world, name);
            throw new NotSupportedException(
                $"A key holds a bool, int, float, string, Vector3, Actor or enum, not a {typeof(T)}.");
        }

        /// <summary>Its values have the same bytes in C, so a span of them goes in one call.</summary>
        private abstract class ColumnKey<T> : Key<T> where T : struct
        {
            private readonly KeyType columnType;
            private readonly int size;

            protected ColumnKey(CopseWorld world, string name, KeyType columnType, int size) : base(world, name)
            {
                this.columnType = columnType;
                this.size = size;
            }

            internal override bool Reads(KeyType type) => type == columnType;

            internal override void WriteAll(ReadOnlySpan<Actor> actors, ReadOnlySpan<T> values)
            {
                fixed (byte* who = &Arrays.Start(actors), items = &Arrays.Start(values))
                    World.Check(Native.copse_set_keys(World.Handle, Arrays.Column(who, sizeof(Actor)),
                        (UIntPtr)actors.Length, Id, columnType, Arrays.Column(items, size)));
            }

            internal override void ReadAll(ReadOnlySpan<Actor> actors, Span<T> values)
            {
                fixed (byte* who = &Arrays.Start(actors), items = &Arrays.Start<T>(values))
                    World.Check(Native.copse_get_keys(World.Handle, Arrays.Column(who, sizeof(Actor)),
                        (UIntPtr)actors.Length, Id, columnType, items, null));
            }
        }

        private sealed class BoolKey : ColumnKey<bool>
        {
            public BoolKey(CopseWorld world, string name) : base(world, name, KeyType.Bool, sizeof(bool)) { }

            internal override bool Read(copse_value* value) => value->boolean != 0;

            internal override Status Write(copse_actor actor, bool value) =>
                Native.copse_set_bool(World.Handle, actor, Id, value.ToRaw());
        }

        private sealed class IntKey : ColumnKey<int>
        {
            public IntKey(CopseWorld world, string name) : base(world, name, KeyType.Int, sizeof(int)) { }

            internal override bool Reads(KeyType type) => type == KeyType.Int || type == KeyType.Enum;

            internal override int Read(copse_value* value) => value->integer;

            internal override Status Write(copse_actor actor, int value) =>
                Native.copse_set_int(World.Handle, actor, Id, value);
        }

        private sealed class FloatKey : ColumnKey<float>
        {
            public FloatKey(CopseWorld world, string name) : base(world, name, KeyType.Float, sizeof(float)) { }

            internal override float Read(copse_value* value) => value->real;

            internal override Status Write(copse_actor actor, float value) =>
                Native.copse_set_float(World.Handle, actor, Id, value);
        }

        private sealed class VectorKey : ColumnKey<Vector3>
        {
            public VectorKey(CopseWorld world, string name) : base(world, name, KeyType.Vector, sizeof(Vector3)) { }

            internal override bool Reads(KeyType type) => type == KeyType.Vector || type == KeyType.Rotator;

            internal override Vector3 Read(copse_value* value) => value->vector.ToVector();

            internal override Status Write(copse_actor actor, Vector3 value) =>
                Native.copse_set_vector(World.Handle, actor, Id, value.ToRaw());
        }

        private sealed class ActorKey : ColumnKey<Actor>
        {
            public ActorKey(CopseWorld world, string name) : base(world, name, KeyType.Actor, sizeof(Actor)) { }

            internal override Actor Read(copse_value* value) => new Actor(value->actor);

            internal override Status Write(copse_actor actor, Actor value) =>
                Native.copse_set_actor(World.Handle, actor, Id, value.Raw);
        }

        private sealed class TextKey : Key<string>
        {
            public TextKey(CopseWorld world, string name) : base(world, name) { }

            internal override bool Reads(KeyType type) =>
                type == KeyType.String || type == KeyType.Name || type == KeyType.Class || type == KeyType.Enum;

            internal override string Read(copse_value* value) => Utf8.Read(value->text);

            internal override Status Write(copse_actor actor, string value)
            {
                fixed (byte* text = World.Scratch(value))
                    return Native.copse_set_text(World.Handle, actor, Id, text);
            }
        }

        /// <summary>It goes by the members' names, since a push may reorder an enum's words.</summary>
        private sealed class EnumKey<T> : Key<T>
        {
            private readonly Dictionary<T, byte[]> words = new Dictionary<T, byte[]>();

            public EnumKey(CopseWorld world, string name) : base(world, name)
            {
                foreach (T member in Enum.GetValues(typeof(T)))
                    words[member] = Utf8.Encode(member.ToString());
            }

            internal override bool Reads(KeyType type) => type == KeyType.Enum;

            internal override T Read(copse_value* value)
            {
                ReadOnlySpan<byte> found = Utf8.Bytes(value->text);
                foreach (KeyValuePair<T, byte[]> word in words)
                {
                    if (found.SequenceEqual(new ReadOnlySpan<byte>(word.Value, 0, word.Value.Length - 1)))
                        return word.Key;
                }
                throw new CopseException(Status.Invalid,
                    $"key \"{Name}\" holds \"{Utf8.Read(value->text)}\", which is no member of {typeof(T).Name}");
            }

            internal override Status Write(copse_actor actor, T value)
            {
                if (!words.TryGetValue(value, out byte[] word))
                    throw new ArgumentOutOfRangeException(nameof(value), value,
                        $"It is no member of {typeof(T).Name}.");
                fixed (byte* text = word)
                    return Native.copse_set_text(World.Handle, actor, Id, text);
            }
        }
    }
}
