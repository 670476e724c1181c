using System;
using System.Runtime.InteropServices;
using Copse.Raw;

namespace Copse
{
    /// <summary>The handle of an actor in one world. The default is no actor.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Actor : IEquatable<Actor>
    {
        internal readonly copse_actor Raw;

        internal Actor(copse_actor raw) => Raw = raw;

        /// <summary>No actor.</summary>
        public static Actor None => default(Actor);

        /// <summary>
        /// Slots count up from 0 and are used again, so they can index a game's own arrays. No actor has -1.
        /// </summary>
        public int Slot => IsNone ? -1 : (int)Raw.slot;

        /// <summary>Tells this actor from others that have had its slot.</summary>
        public uint Generation => Raw.generation;

        /// <summary>Whether this is no actor.</summary>
        public bool IsNone => Raw.generation == 0;

        /// <summary>Whether they are the same actor.</summary>
        public static bool operator ==(Actor left, Actor right) => left.Equals(right);

        /// <summary>Whether they are different actors.</summary>
        public static bool operator !=(Actor left, Actor right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Actor other) => Raw.slot == other.Raw.slot && Raw.generation == other.Raw.generation;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Actor other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked((int)(Raw.slot ^ (Raw.generation << 20)));

        /// <inheritdoc/>
        public override string ToString() => IsNone ? "no actor" : $"actor {Slot}/{Generation}";
    }

    /// <summary>A name as one world's events and questions carry it. See <see cref="CopseWorld.NameOf"/>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NameId : IEquatable<NameId>
    {
        internal readonly uint Raw;

        internal NameId(uint raw) => Raw = raw;

        /// <summary>Whether this is no name.</summary>
        public bool IsNone => Raw == 0;

        /// <summary>Whether they are the same name.</summary>
        public static bool operator ==(NameId left, NameId right) => left.Raw == right.Raw;

        /// <summary>Whether they are different names.</summary>
        public static bool operator !=(NameId left, NameId right) => left.Raw != right.Raw;

        /// <inheritdoc/>
        public bool Equals(NameId other) => Raw == other.Raw;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is NameId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked((int)Raw);
    }

    /// <summary>A node, decorator or service at one place in an agent's tree. It is valid for the session.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NodeId : IEquatable<NodeId>
    {
        internal readonly uint Raw;

        internal NodeId(uint raw) => Raw = raw;

        /// <summary>Whether this is no node.</summary>
        public bool IsNone => Raw == 0;

        /// <summary>Whether they are the same node.</summary>
        public static bool operator ==(NodeId left, NodeId right) => left.Raw == right.Raw;

        /// <summary>Whether they are different nodes.</summary>
        public static bool operator !=(NodeId left, NodeId right) => left.Raw != right.Raw;

        /// <inheritdoc/>
        public bool Equals(NodeId other) => Raw == other.Raw;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is NodeId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked((int)Raw);
    }
}
