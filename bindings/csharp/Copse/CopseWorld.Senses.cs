using System;
using System.Numerics;
using Copse.Raw;

namespace Copse
{
    // What agents hear and remember, and the search for actors near a place.
    public sealed unsafe partial class CopseWorld
    {
        /// <summary>Says which point of an actor its position is; at first, the feet. The world keeps it.</summary>
        public void SetPositionOrigin(Origin origin)
        {
            using (Client.Occupy())
                Check(Native.copse_set_position_origin(Handle, origin));
        }

        /// <summary>An actor senses and finds only those of its own layer. It starts in 0.</summary>
        public void SetLayer(Actor actor, uint layer)
        {
            using (Client.Occupy())
                Check(Native.copse_set_layer(Handle, actor.Raw, layer));
        }

        /// <summary>Replaces the points for <c>next_patrol_point</c>.</summary>
        public void SetPatrol(Actor actor, ReadOnlySpan<Vector3> points)
        {
            using (Client.Occupy())
            {
                fixed (byte* items = &Arrays.Start(points))
                    Check(Native.copse_set_patrol(Handle, actor.Raw, (copse_vec3*)items, (UIntPtr)points.Length));
            }
        }

        /// <summary>
        /// Agents hear it within their hearing times the loudness. By default it is at the source's position.
        /// </summary>
        public void MakeNoise(Actor source, float loudness = 1, Vector3? at = null)
        {
            using (Client.Occupy())
            {
                copse_vec3 place = at.GetValueOrDefault().ToRaw();
                Check(Native.copse_make_noise(Handle, source.Raw, at.HasValue ? &place : null, loudness));
            }
        }

        /// <summary>Adds the amount, which may be negative, to the source's threat in the victim's memory.</summary>
        public void ReportDamage(Actor victim, Actor source, float amount)
        {
            using (Client.Occupy())
                Check(Native.copse_report_damage(Handle, victim.Raw, source.Raw, amount));
        }

        /// <summary>The agent forgets the other actor, or by default everyone, and looks again.</summary>
        public void Forget(Actor actor, Actor other = default(Actor))
        {
            using (Client.Occupy())
                Check(Native.copse_forget(Handle, actor.Raw, other.Raw));
        }

        /// <summary>
        /// What agents remembered after the last tick, in one round trip. Agent i remembers <c>found[i]</c> actors, and
        /// the first <paramref name="most"/> of them are written from <c>memories[i * most]</c> on.
        /// </summary>
        public void GetMemories(ReadOnlySpan<Actor> agents, int most, Span<SenseMemory> memories, Span<int> found)
        {
            Arrays.CheckRoom(memories.Length, agents.Length * Conversions.Unsigned(most, nameof(most)),
                nameof(memories));
            Arrays.CheckRoom(found.Length, agents.Length, nameof(found));
            using (Client.Occupy())
            {
                fixed (byte* who = &Arrays.Start(agents), items = &Arrays.Start<SenseMemory>(memories),
                    counts = &Arrays.Start<int>(found))
                    Check(Native.copse_get_memories(Handle, (copse_actor*)who, (UIntPtr)agents.Length, (UIntPtr)most,
                        (copse_memory*)items, (uint*)counts));
            }
        }

        /// <summary>
        /// Finds actors by their positions in the last tick, in one round trip. Query i has <c>found[i]</c> actors
        /// within its radius, and the nearest <paramref name="most"/> are written in order from <c>actors[i * most]</c>
        /// on.
        /// </summary>
        public void FindActorsNear(ReadOnlySpan<NearQuery> queries, int most, Span<Actor> actors, Span<int> found,
            string tag = null, string className = null)
        {
            Arrays.CheckRoom(actors.Length, queries.Length * Conversions.Unsigned(most, nameof(most)), nameof(actors));
            Arrays.CheckRoom(found.Length, queries.Length, nameof(found));
            using (Client.Occupy())
            {
                fixed (byte* asked = &Arrays.Start(queries), items = &Arrays.Start<Actor>(actors),
                    counts = &Arrays.Start<int>(found))
                {
                    Check(Native.copse_actors_near(Handle, OptionalName(tag), OptionalName(className),
                        (copse_near_query*)asked, (UIntPtr)queries.Length, (UIntPtr)most,
                        (copse_actor*)items, (uint*)counts));
                }
            }
        }
    }
}
