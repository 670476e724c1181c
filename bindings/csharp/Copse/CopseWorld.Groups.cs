using System;
using Copse.Raw;

namespace Copse
{
    // Groups, whose members share keys, cooldowns and claims. A read takes a round trip, and is as of the last tick.
    public sealed unsafe partial class CopseWorld
    {
        /// <summary>Puts the actor in a group, or with null in none. A group exists while it has a member.</summary>
        public void SetGroup(Actor actor, string group)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = Scratch(group))
                    Check(Native.copse_set_group(Handle, actor.Raw, text));
            }
        }

        /// <summary>The actor's group, or null.</summary>
        public string GetGroup(Actor actor)
        {
            using (Client.Occupy())
            {
                byte* group;
                Check(Native.copse_get_group(Handle, actor.Raw, &group));
                return *group == 0 ? null : Utf8.Read(group);
            }
        }

        /// <summary>
        /// Writes as many of the group's actors as fit, in order of slot, and gives the number of all.
        /// </summary>
        public int GetMembers(string group, Span<Actor> members)
        {
            UIntPtr count;
            using (Client.Occupy())
            {
                fixed (byte* text = Scratch(group), found = &Arrays.Start<Actor>(members))
                    Check(Native.copse_get_members(Handle, text, (copse_actor*)found, (UIntPtr)members.Length, &count));
            }
            return (int)count;
        }

        /// <summary>
        /// Writes as many of a claim's holders as fit, and gives the number of all. Without a group it is a claim of
        /// the scope <c>world</c>.
        /// </summary>
        public int GetHolders(string token, Span<Actor> holders, Actor target = default(Actor), string group = null)
        {
            UIntPtr count;
            using (Client.Occupy())
            {
                fixed (byte* text = Scratch(group), found = &Arrays.Start<Actor>(holders))
                    Check(Native.copse_get_holders(Handle, Name(token), target.Raw, text, (copse_actor*)found,
                        (UIntPtr)holders.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Starts a cooldown that the group shares, or with <paramref name="add"/> lengthens it.</summary>
        public void SetGroupCooldown(string group, string tag, double seconds, bool add = false)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = Scratch(group))
                    Check(Native.copse_set_group_cooldown(Handle, text, Name(tag), seconds, add.ToRaw()));
            }
        }

        /// <summary>
        /// Starts a cooldown that the whole world shares, or with <paramref name="add"/> lengthens it.
        /// </summary>
        public void SetWorldCooldown(string tag, double seconds, bool add = false)
        {
            using (Client.Occupy())
                Check(Native.copse_set_world_cooldown(Handle, Name(tag), seconds, add.ToRaw()));
        }

        /// <summary>The seconds left of a group's cooldown, or 0.</summary>
        public double GetGroupCooldown(string group, string tag)
        {
            double seconds;
            using (Client.Occupy())
            {
                fixed (byte* text = Scratch(group))
                    Check(Native.copse_get_group_cooldown(Handle, text, Name(tag), &seconds));
            }
            return seconds;
        }

        /// <summary>The seconds left of the world's cooldown, or 0.</summary>
        public double GetWorldCooldown(string tag)
        {
            double seconds;
            using (Client.Occupy())
                Check(Native.copse_get_world_cooldown(Handle, Name(tag), &seconds));
            return seconds;
        }
    }
}
