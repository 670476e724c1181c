using System.Numerics;
using System.Runtime.InteropServices;
using Copse.Raw;

// libcopse fills these structs, where the compiler does not see it.
#pragma warning disable CS0649

namespace Copse
{
    /// <summary>
    /// Something that an agent did in a tick. It may be kept, but its path must be read before the next tick.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct AgentEvent
    {
        internal readonly copse_event Raw;

        /// <summary>What it reports.</summary>
        public EventKind Kind => (EventKind)Raw.kind;

        /// <summary>The agent's actor.</summary>
        public Actor Actor => new Actor(Raw.actor);

        /// <summary>The number that the game gave the agent.</summary>
        public ulong User => Raw.user;

        /// <summary>Identifies one run of an action or a move_to; otherwise it is 0.</summary>
        public ulong Run => Raw.run;

        /// <summary>The node, decorator or service that it comes from.</summary>
        public NodeId Node => new NodeId(Raw.node);

        /// <summary>The action, condition, service or key; for a built-in node its type, such as "move_to".</summary>
        public NameId Name => new NameId(Raw.name);

        /// <summary>How the run or the tree ended, or what a check gave.</summary>
        public Result Result => (Result)Raw.result;

        /// <summary>More about it.</summary>
        public EventFlags Flags => (EventFlags)Raw.flags;

        /// <summary>For a tick, the seconds since the last one or since activation; otherwise 0.</summary>
        public float Elapsed => Kind == EventKind.Tick ? Raw.u.elapsed : 0;

        /// <summary>For an abort, the decorator that asked for it, if one did.</summary>
        public NodeId Cause => new NodeId(Kind == EventKind.Abort ? Raw.u.cause : 0);

        /// <summary>For the finish of a move_to, why it failed.</summary>
        public unsafe MoveFailure MoveFailure
        {
            get
            {
                copse_event raw = Raw;
                return Native.copse_why_move_failed(&raw);
            }
        }
    }

    /// <summary>The check of a custom decorator, or the turn of an immediate service.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Question
    {
        private readonly copse_question raw;

        /// <summary>The agent's actor.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>The number that the game gave the agent.</summary>
        public ulong User => raw.user;

        /// <summary>The decorator or the service.</summary>
        public NodeId Node => new NodeId(raw.node);

        /// <summary>The name of the condition, or of the service.</summary>
        public NameId Condition => new NameId(raw.condition);

        /// <summary>More about it.</summary>
        public EventFlags Flags => (EventFlags)raw.flags;
    }

    /// <summary>An actor that a sense service remembers.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct SenseMemory
    {
        private readonly copse_memory raw;

        /// <summary>Who is remembered.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>Where it was last sensed.</summary>
        public Vector3 Place => raw.place.ToVector();

        /// <summary>How many seconds ago that was.</summary>
        public float Age => raw.age;

        /// <summary>The sum of the damage that it has done.</summary>
        public float Threat => raw.threat;

        /// <summary>The service that remembers it.</summary>
        public NodeId Sense => new NodeId(raw.sense);

        /// <summary>Whether the last look saw it.</summary>
        public bool Seen => raw.seen != 0;

        /// <summary>Whether it is the service's target.</summary>
        public bool Chosen => raw.chosen != 0;
    }
}
