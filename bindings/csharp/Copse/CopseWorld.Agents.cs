using System;
using Copse.Raw;

namespace Copse
{
    // Agents, which are the minds of actors, and what a game tells them.
    public sealed unsafe partial class CopseWorld
    {
        /// <summary>Gives the actor a tree to run.</summary>
        /// <param name="actor">It must have no agent yet.</param>
        /// <param name="tree">The name of a pushed tree.</param>
        /// <param name="user">It comes back in the agent's events and questions, and is stored.</param>
        /// <param name="seed">Null: it derives from the actor's id.</param>
        /// <param name="controller">False for an agent that Unreal would run without an AI controller.</param>
        /// <param name="once">The tree does not run again when it is done.</param>
        public void AddAgent(Actor actor, string tree, ulong user = 0, ulong? seed = null, bool controller = true,
            bool once = false)
        {
            using (Client.Occupy())
            {
                copse_agent_def def = copse_agent_def.Default;
                def.tree = Name(tree);
                def.user = user;
                def.seed = seed ?? 0;
                def.has_seed = seed.HasValue.ToRaw();
                def.no_controller = (!controller).ToRaw();
                def.once = once.ToRaw();
                Check(Native.copse_add_agent(Handle, actor.Raw, &def));
            }
        }

        /// <summary>Aborts what it does. The actor and its tag cooldowns stay.</summary>
        public void RemoveAgent(Actor actor)
        {
            using (Client.Occupy())
                Check(Native.copse_remove_agent(Handle, actor.Raw));
        }

        /// <summary>
        /// Aborts what it does and starts its tree again, or another. Keys carry over by name and type.
        /// </summary>
        public void RestartAgent(Actor actor, string tree = null)
        {
            using (Client.Occupy())
                Check(Native.copse_restart_agent(Handle, actor.Raw, OptionalName(tree)));
        }

        /// <summary>
        /// A paused agent takes inputs but decides nothing. Its timers stand still; tag cooldowns do not.
        /// </summary>
        public void PauseAgent(Actor actor, bool paused = true)
        {
            using (Client.Occupy())
                Check(Native.copse_pause_agent(Handle, actor.Raw, paused.ToRaw()));
        }

        /// <summary>Aborts what it does, and leaves its tree stopped.</summary>
        public void StopAgent(Actor actor)
        {
            using (Client.Occupy())
                Check(Native.copse_stop_agent(Handle, actor.Raw));
        }

        /// <summary>Changes the number that comes back in the agent's events and questions.</summary>
        public void SetUser(Actor actor, ulong user)
        {
            using (Client.Occupy())
                Check(Native.copse_set_user(Handle, actor.Raw, user));
        }

        /// <summary>
        /// The actor's tag cooldowns and its agent, for <see cref="ImportAgent"/> in any world. It changes nothing.
        /// </summary>
        public byte[] ExportAgent(Actor actor)
        {
            using (Client.Occupy())
            {
                copse_bytes state;
                Check(Native.copse_export_agent(Handle, actor.Raw, &state));
                return new Span<byte>(state.data, checked((int)state.size)).ToArray();
            }
        }

        /// <summary>
        /// Gives an actor without an agent what was exported. What it has under way is in the next tick's events.
        /// </summary>
        public void ImportAgent(Actor actor, ReadOnlySpan<byte> state, ulong user = 0)
        {
            using (Client.Occupy())
            {
                fixed (byte* data = &Arrays.Start(state))
                    Check(Native.copse_import_agent(Handle, actor.Raw,
                        new copse_bytes { data = data, size = (UIntPtr)state.Length }, user));
            }
        }

        /// <summary>
        /// Ends a run, or acknowledges its latent abort. A run that is over, or was lost in a crash, is ignored.
        /// </summary>
        public void Finish(Actor actor, ulong run, Result result = Result.Success)
        {
            using (Client.Occupy())
                Check(Native.copse_finish(Handle, actor.Raw, run, result));
        }

        /// <summary>Ends the run of this start event, or acknowledges this latent abort.</summary>
        public void Finish(AgentEvent started, Result result = Result.Success) =>
            Finish(started.Actor, started.Run, result);

        /// <summary>
        /// Ends a run of each actor. One that is refused does not stop the others, and the exception names the first.
        /// </summary>
        public void Finish(ReadOnlySpan<Actor> actors, ReadOnlySpan<ulong> runs, Result result = Result.Success)
        {
            using (Client.Occupy())
            {
                Arrays.CheckLength(runs.Length, actors.Length, nameof(runs));
                fixed (byte* who = &Arrays.Start(actors), numbers = &Arrays.Start(runs))
                    Check(Native.copse_finish_runs(Handle, Arrays.Column(who, sizeof(Actor)), (UIntPtr)actors.Length,
                        Arrays.Column(numbers, sizeof(ulong)), result));
            }
        }

        /// <summary>
        /// Starts a tag cooldown, or with <paramref name="add"/> lengthens it. The actor needs no agent.
        /// </summary>
        public void SetCooldown(Actor actor, string tag, double seconds, bool add = false)
        {
            using (Client.Occupy())
                Check(Native.copse_set_cooldown(Handle, actor.Raw, Name(tag), seconds, add.ToRaw()));
        }

        /// <summary>The seconds left as of the last tick, or 0. It takes a round trip.</summary>
        public double GetCooldown(Actor actor, string tag)
        {
            double seconds;
            using (Client.Occupy())
                Check(Native.copse_get_cooldown(Handle, actor.Raw, Name(tag), &seconds));
            return seconds;
        }

        /// <summary>
        /// Chooses the tree of the run_behavior_dynamic tasks with this tag. Null gives them their defaults.
        /// </summary>
        public void SetSubtree(Actor actor, string tag, string tree)
        {
            using (Client.Occupy())
                Check(Native.copse_set_subtree(Handle, actor.Raw, Name(tag), OptionalName(tree)));
        }

        /// <summary>
        /// Answers a custom condition for this agent until further notice, so that it is never asked.
        /// </summary>
        public void Publish(Actor actor, string condition, bool answer)
        {
            using (Client.Occupy())
                Check(Native.copse_publish(Handle, actor.Raw, Name(condition), answer.ToRaw()));
        }

        /// <summary>Publishes an answer for each actor. One that is refused does not stop the others.</summary>
        public void Publish(ReadOnlySpan<Actor> actors, string condition, ReadOnlySpan<bool> values)
        {
            using (Client.Occupy())
            {
                Arrays.CheckLength(values.Length, actors.Length, nameof(values));
                fixed (byte* who = &Arrays.Start(actors), given = &Arrays.Start(values))
                    Check(Native.copse_publish_answers(Handle, Arrays.Column(who, sizeof(Actor)),
                        (UIntPtr)actors.Length, Name(condition), Arrays.Column(given, sizeof(bool))));
            }
        }

        /// <summary>Lets the agent ask this condition again.</summary>
        public void Unpublish(Actor actor, string condition)
        {
            using (Client.Occupy())
                Check(Native.copse_unpublish(Handle, actor.Raw, Name(condition)));
        }
    }
}
