using System;
using System.Collections.Generic;
using Copse.Raw;

namespace Copse
{
    /// <summary>How to reach a daemon.</summary>
    public sealed class ClientOptions
    {
        /// <summary>A state folder, or tcp://HOST:PORT. Null: COPSE_ENDPOINT, or the default folder.</summary>
        public string Endpoint { get; set; }

        /// <summary>How operators and other sessions see this client. Null: the program's name.</summary>
        public string Name { get; set; }

        /// <summary>After this, a wait for the daemon ends. Null: 10 seconds.</summary>
        public TimeSpan? Timeout { get; set; }

        /// <summary>For an encrypted endpoint: this client's key pair and the daemon's public key.</summary>
        public string KeyFile { get; set; }

        /// <summary>Starts a daemon that lasts as long as the client, in the endpoint or a temporary folder.</summary>
        public bool PrivateDaemon { get; set; }

        /// <summary>The workers of a private daemon. Zero: one for each core.</summary>
        public int Workers { get; set; }

        /// <summary>The program of a private daemon. Null: COPSE_DAEMON, or copsed on PATH or as installed.</summary>
        public string DaemonPath { get; set; }

        internal unsafe copse_client_def ToRaw(NativeTexts texts)
        {
            copse_client_def def = copse_client_def.Default;
            def.endpoint = texts.Add(Endpoint);
            def.name = texts.Add(Name);
            def.timeout_ms = Conversions.Milliseconds(Timeout, nameof(Timeout));
            def.key_file = texts.Add(KeyFile);
            def.private_daemon = PrivateDaemon.ToRaw();
            def.workers = Conversions.Unsigned(Workers, nameof(Workers));
            def.daemon_path = texts.Add(DaemonPath);
            return def;
        }
    }

    /// <summary>
    /// How to attach to a world. All but the role and the transport are for a driver. A default keeps what the world
    /// has.
    /// </summary>
    public sealed class WorldOptions
    {
        /// <summary>What the session may do.</summary>
        public Role Role { get; set; }

        /// <summary>How ticks travel.</summary>
        public Transport Transport { get; set; }

        /// <summary>What to do with a world that exists.</summary>
        public StartMode Start { get; set; }

        /// <summary>The axis that points up. It changes only with a fresh start.</summary>
        public UpAxis Up { get; set; }

        /// <summary>The unit of lengths. It changes only with a fresh start.</summary>
        public LengthUnit Unit { get; set; }

        /// <summary>What is stored.</summary>
        public Persist Persist { get; set; }

        /// <summary>What becomes of tag cooldowns while there is no driver.</summary>
        public Offline Offline { get; set; }

        /// <summary>The names of pushed meshes. Each agent uses the one for its size.</summary>
        public IReadOnlyList<string> Navs { get; set; }

        /// <summary>Ends the session of a driver that is still there.</summary>
        public bool TakeOver { get; set; }

        /// <summary>The game finds its own paths, and move_to is an action of that name.</summary>
        public bool MoveToAsAction { get; set; }

        /// <summary>The kinds of event to produce. None: every kind but checks, without built-in tasks.</summary>
        public Subscription Events { get; set; }

        /// <summary>The session ends if a round of checks takes longer. Null: 10 seconds.</summary>
        public TimeSpan? AnswerTimeout { get; set; }

        /// <summary>
        /// If this or one of the next two is set, a tree that needs anything else is refused for the world.
        /// </summary>
        public IReadOnlyList<string> Actions { get; set; }

        /// <summary>The conditions that the game answers. See <see cref="Actions"/>.</summary>
        public IReadOnlyList<string> Conditions { get; set; }

        /// <summary>The services that the game runs. See <see cref="Actions"/>.</summary>
        public IReadOnlyList<string> Services { get; set; }

        internal copse_world_def ToRaw(NativeTexts texts)
        {
            copse_world_def def = copse_world_def.Default;
            def.role = Role;
            def.transport = Transport;
            def.start = Start;
            def.up = Up;
            def.unit = Unit;
            def.persist = Persist;
            def.offline = Offline;
            def.navs = texts.AddAll(Navs);
            def.take_over = TakeOver.ToRaw();
            def.move_to_as_action = MoveToAsAction.ToRaw();
            def.events = (uint)Events;
            def.answer_timeout_ms = Conversions.Milliseconds(AnswerTimeout, nameof(AnswerTimeout));
            def.declares = ((Actions ?? Conditions ?? Services) != null).ToRaw();
            def.actions = texts.AddAll(Actions);
            def.conditions = texts.AddAll(Conditions);
            def.services = texts.AddAll(Services);
            return def;
        }
    }
}
