using System.Numerics;
using System.Runtime.InteropServices;
using Copse.Raw;

namespace Copse
{
    /// <summary>One question to a world's navigation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NavQuery
    {
        private readonly copse_nav_query raw;

        /// <summary>Makes a query. Those for points use only <paramref name="from"/> of the two places.</summary>
        /// <param name="from">Where it starts.</param>
        /// <param name="to">Where it should end.</param>
        /// <param name="range">How far a point may be. Zero: anywhere if random, close by if nearest.</param>
        /// <param name="seed">The same seed gives the same random point.</param>
        /// <param name="radius">With the half height, it chooses the mesh. Zero: 34 cm.</param>
        /// <param name="halfHeight">Zero: 88 cm.</param>
        /// <param name="filter">One of the mesh's filters.</param>
        public NavQuery(Vector3 from, Vector3 to = default(Vector3), float range = 0, ulong seed = 0, float radius = 0,
            float halfHeight = 0, NameId filter = default(NameId))
        {
            raw = new copse_nav_query
            {
                from = from.ToRaw(),
                to = to.ToRaw(),
                range = range,
                seed = seed,
                radius = radius,
                half_height = halfHeight,
                filter = filter.Raw,
            };
        }

        /// <summary>Where it starts.</summary>
        public Vector3 From => raw.from.ToVector();

        /// <summary>Where it should end.</summary>
        public Vector3 To => raw.to.ToVector();
    }

    /// <summary>The answer to one <see cref="NavQuery"/>.</summary>
    public readonly struct NavAnswer
    {
        internal NavAnswer(NavVerdict verdict, Vector3 point, Vector3 normal)
        {
            Verdict = verdict;
            Point = point;
            Normal = normal;
        }

        /// <summary>The outcome.</summary>
        public NavVerdict Verdict { get; }

        /// <summary>Where a path, ray or move ends, or the point that was found.</summary>
        public Vector3 Point { get; }

        /// <summary>For a raycast that was stopped, the normal of that edge: level, and facing the floor.</summary>
        public Vector3 Normal { get; }
    }

    /// <summary>A leg of a path that is a jump, a ladder or another off-mesh link.</summary>
    public readonly struct PathLink
    {
        internal PathLink(int waypoint, string area)
        {
            Waypoint = waypoint;
            Area = area;
        }

        /// <summary>It leads from the waypoint of this index to the next.</summary>
        public int Waypoint { get; }

        /// <summary>Its area, as the mesh spells it.</summary>
        public string Area { get; }
    }

    /// <summary>A sphere in which to look for actors.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NearQuery
    {
        private readonly copse_near_query raw;

        /// <summary>Makes a query for the actors of one layer.</summary>
        public NearQuery(Vector3 place, float radius, uint layer = 0)
        {
            raw = new copse_near_query { place = place.ToRaw(), radius = radius, layer = layer };
        }

        /// <summary>The centre.</summary>
        public Vector3 Place => raw.place.ToVector();

        /// <summary>How far from it an actor may be.</summary>
        public float Radius => raw.radius;
    }
}
