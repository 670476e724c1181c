using System;
using System.Collections.Generic;
using System.Numerics;
using Copse.Raw;

namespace Copse
{
    // The paths of events, and the game's own queries. Each query call takes one round trip for its batch.
    public sealed unsafe partial class CopseWorld
    {
        private readonly PathLists eventLists = new PathLists(), answerLists = new PathLists();
        // Filled at its first use in a tick.
        private readonly Dictionary<uint, AgentEvent> eventsByPath = new Dictionary<uint, AgentEvent>();
        private copse_nav_answer[] navAnswers;
        private int navAnswerCount;

        private enum NavCall { Paths, Existence, Raycasts, SightRays, Moves, NearestPoints, RandomPoints }

        /// <summary>
        /// The points of one of the last tick's path events, from the agent to the end. The next tick writes over the
        /// span.
        /// </summary>
        public ReadOnlySpan<Vector3> Waypoints(AgentEvent path)
        {
            using (Client.Occupy())
            {
                copse_event raw = Current(path);
                return CopyPoints(eventLists, Native.copse_waypoints(Handle, &raw));
            }
        }

        /// <summary>
        /// The off-mesh links of one of the last tick's path events, in order. The next tick writes over the span.
        /// </summary>
        public ReadOnlySpan<PathLink> Links(AgentEvent path)
        {
            using (Client.Occupy())
            {
                copse_event raw = Current(path);
                return CopyLinks(eventLists, Native.copse_path_links(Handle, &raw));
            }
        }

        /// <summary>
        /// Opens or closes a named area, such as a door, in this world alone. The agents that it concerns get new
        /// paths.
        /// </summary>
        public void SetAreaOpen(string area, bool open)
        {
            using (Client.Occupy())
                Check(Native.copse_set_area_open(Handle, Name(area), open.ToRaw()));
        }

        /// <summary>
        /// Finds paths, whose points <see cref="AnswerWaypoints"/> then gives. One that stops short is partial.
        /// </summary>
        public void FindPaths(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.Paths, queries, results);

        /// <summary>Yes where a complete path exists.</summary>
        public void PathsExist(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.Existence, queries, results);

        /// <summary>
        /// Yes where the straight walk arrives. Otherwise it gives where the walk stopped, and that edge's normal.
        /// </summary>
        public void Raycasts(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.Raycasts, queries, results);

        /// <summary>Yes where no triangle of the level, and no volume of a closed area, lies in between.</summary>
        public void SightRays(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.SightRays, queries, results);

        /// <summary>Steps towards each end, and slides along the walls in the way.</summary>
        public void MoveAlongSurface(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.Moves, queries, results);

        /// <summary>The nearest points on the mesh.</summary>
        public void NearestPoints(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.NearestPoints, queries, results);

        /// <summary>Points that can be reached from each query's start.</summary>
        public void RandomPoints(ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results) =>
            Ask(NavCall.RandomPoints, queries, results);

        /// <summary>
        /// The points of one answer of the last navigation call. The next such call writes over the span.
        /// </summary>
        public ReadOnlySpan<Vector3> AnswerWaypoints(int index)
        {
            using (Client.Occupy())
            {
                CheckAnswer(index);
                return CopyPoints(answerLists, navAnswers[index].waypoints);
            }
        }

        /// <summary>
        /// The off-mesh links of one answer of the last navigation call. The next such call writes over the span.
        /// </summary>
        public ReadOnlySpan<PathLink> AnswerLinks(int index)
        {
            using (Client.Occupy())
            {
                CheckAnswer(index);
                return CopyLinks(answerLists, Native.copse_answer_links(Handle, (UIntPtr)index));
            }
        }

        // Paths are numbered anew in each tick, so an event that was kept would lead to another agent's.
        private copse_event Current(AgentEvent path)
        {
            if (path.Kind != EventKind.Path)
                return path.Raw;
            foreach (AgentEvent each in eventsByPath.Count == 0 ? Events : default(ReadOnlySpan<AgentEvent>))
            {
                if (each.Kind == EventKind.Path)
                    eventsByPath[each.Raw.u.path] = each;
            }
            if (!eventsByPath.TryGetValue(path.Raw.u.path, out AgentEvent now) || now.Actor != path.Actor
                || now.Run != path.Run)
                throw new InvalidOperationException("The path of an event must be read before the next tick begins.");
            return path.Raw;
        }

        private void CheckAnswer(int index)
        {
            if (handle == null)
                ThrowUnusable();
            if (index < 0 || index >= navAnswerCount)
                throw new ArgumentOutOfRangeException(nameof(index), index,
                    $"The last navigation call gave {navAnswerCount} answers.");
        }

        private static ReadOnlySpan<Vector3> CopyPoints(PathLists lists, copse_point_list points) =>
            lists.Points.Copy(points.items, points.count);

        private ReadOnlySpan<PathLink> CopyLinks(PathLists lists, copse_link_list links)
        {
            Span<PathLink> copy = lists.Links.Take((int)links.count);
            for (int i = 0; i < copy.Length; i++)
                copy[i] = new PathLink((int)links.items[i].waypoint, LastingText(links.items[i].area));
            return copy;
        }

        private void Ask(NavCall call, ReadOnlySpan<NavQuery> queries, Span<NavAnswer> results)
        {
            Arrays.CheckRoom(results.Length, queries.Length, nameof(results));
            using (Client.Occupy())
            {
                navAnswerCount = 0;
                answerLists.Clear();
                Arrays.Reserve(ref navAnswers, queries.Length);
                fixed (byte* asked = &Arrays.Start(queries))
                fixed (copse_nav_answer* given = navAnswers)
                    Check(Ask(call, (copse_nav_query*)asked, (UIntPtr)queries.Length, given));
                navAnswerCount = queries.Length;
                for (int i = 0; i < queries.Length; i++)
                {
                    Vector3 normal = call == NavCall.Raycasts
                        ? Native.copse_answer_normal(Handle, (UIntPtr)i).ToVector() : Vector3.Zero;
                    results[i] = new NavAnswer(navAnswers[i].verdict, navAnswers[i].point.ToVector(), normal);
                }
            }
        }

        private Status Ask(NavCall call, copse_nav_query* queries, UIntPtr count, copse_nav_answer* given)
        {
            switch (call)
            {
                case NavCall.Paths: return Native.copse_find_paths(Handle, queries, count, given);
                case NavCall.Existence: return Native.copse_paths_exist(Handle, queries, count, given);
                case NavCall.Raycasts: return Native.copse_raycasts(Handle, queries, count, given);
                case NavCall.SightRays: return Native.copse_sight_rays(Handle, queries, count, given);
                case NavCall.Moves: return Native.copse_move_along_surface(Handle, queries, count, given);
                case NavCall.NearestPoints: return Native.copse_nearest_points(Handle, queries, count, given);
                default: return Native.copse_random_points(Handle, queries, count, given);
            }
        }

        private sealed class PathLists
        {
            public Arena<Vector3> Points { get; } = new Arena<Vector3>();

            public Arena<PathLink> Links { get; } = new Arena<PathLink>();

            public void Clear()
            {
                Points.Clear();
                Links.Clear();
            }
        }
    }
}
