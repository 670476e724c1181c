using System.Numerics;
using Copse.Raw;

namespace Copse
{
    /// <summary>A world's clock and counts at one moment.</summary>
    public readonly struct WorldInfo
    {
        private readonly copse_world_info raw;

        internal WorldInfo(copse_world_info raw) => this.raw = raw;

        /// <summary>Whether this attach made or emptied the world.</summary>
        public bool Created => raw.created != 0;

        /// <summary>The axis that points up.</summary>
        public UpAxis Up => raw.up;

        /// <summary>The unit of its lengths.</summary>
        public LengthUnit Unit => raw.unit;

        /// <summary>The number of the last finished tick.</summary>
        public ulong Tick => raw.tick;

        /// <summary>The revision of the trees and meshes that it runs.</summary>
        public ulong Revision => raw.revision;

        /// <summary>The tick of the last checkpoint that is known to be on disk.</summary>
        public ulong SavedTick => raw.saved_tick;

        /// <summary>The world's time in seconds.</summary>
        public double Time => raw.time;

        /// <summary>How many actors it has.</summary>
        public int Actors => (int)raw.actors;

        /// <summary>How many of them have an agent.</summary>
        public int Agents => (int)raw.agents;

        /// <summary>Every actor's slot is below this.</summary>
        public int SlotCount => (int)raw.slot_count;
    }

    /// <summary>What a session knows of an actor.</summary>
    public readonly struct ActorInfo
    {
        internal ActorInfo(copse_actor_info raw, string name, string tree)
        {
            Id = raw.id;
            User = raw.user;
            Position = raw.position.ToVector();
            Forward = raw.forward.ToVector();
            Name = name;
            Tree = tree;
        }

        /// <summary>The game's own id.</summary>
        public ulong Id { get; }

        /// <summary>The number that the game gave its agent.</summary>
        public ulong User { get; }

        /// <summary>Its name, or null.</summary>
        public string Name { get; }

        /// <summary>Its agent's tree, or null if it has no agent.</summary>
        public string Tree { get; }

        /// <summary>As at the attach or the last refresh; zero for an actor added since.</summary>
        public Vector3 Position { get; }

        /// <summary>As at the attach or the last refresh; zero for an actor added since.</summary>
        public Vector3 Forward { get; }
    }

    /// <summary>The answer to a request.</summary>
    public sealed class Reply
    {
        internal Reply(string json, byte[] data)
        {
            Json = json;
            Data = data;
        }

        /// <summary>A JSON object.</summary>
        public string Json { get; }

        /// <summary>The bytes that some operations add.</summary>
        public System.ReadOnlyMemory<byte> Data { get; }
    }
}
