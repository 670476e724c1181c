using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using Copse.Raw;

namespace Copse
{
    /// <summary>
    /// A connection to a daemon. Threads that share a client take turns; to tick worlds at once, give each thread its
    /// own. A call that fails throws <see cref="CopseException"/>.
    /// </summary>
    public sealed unsafe class CopseClient : IDisposable
    {
        // The field keeps the delegate, and so its address, alive.
        private static readonly copse_receive_fn Receiver = Receive;

        private readonly List<CopseWorld> worlds = new List<CopseWorld>();
        private readonly object gate = new object();
        private copse_client* handle;
        private int callDepth;

        /// <summary>Connects to a daemon, or starts a private one.</summary>
        /// <exception cref="DllNotFoundException">libcopse is missing or too old.</exception>
        public CopseClient(ClientOptions options = null)
        {
            Library.Load();
            Connect(options ?? new ClientOptions());
        }

        /// <summary>Disconnects a client that the game has dropped, as when Unity reloads its scripts.</summary>
        ~CopseClient()
        {
            // The finalizer of one of the game's objects may have handed the client to another thread.
            using (Occupy())
            {
                if (handle != null)
                    Disconnect();
            }
        }

        /// <summary>Disposes its worlds too, and stops a private daemon. Disposing again does nothing.</summary>
        /// <exception cref="InvalidOperationException">It is called from a handler of any kind.</exception>
        public void Dispose()
        {
            using (Occupy())
            {
                CheckOutermost("dispose a client");
                Disconnect();
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>Changes how long each wait for the daemon may last.</summary>
        public void SetTimeout(TimeSpan timeout)
        {
            using (Occupy())
                Native.copse_set_timeout(Handle, Conversions.Milliseconds(timeout, nameof(timeout)));
        }

        /// <summary>Stops the private daemon, cleanly or as a crash would, and starts it again on its folder.</summary>
        public void RestartDaemon(bool crash = false)
        {
            using (Occupy())
                Check(Native.copse_restart_daemon(Handle, crash.ToRaw()));
        }

        /// <summary>
        /// Stores trees, given as YAML or JSON, as one new revision. Nothing is stored if any is refused.
        /// </summary>
        public void PushTrees(params string[] documents)
        {
            using (Occupy())
            using (var texts = new NativeTexts())
            {
                copse_name_list list = texts.AddAll(Conversions.NotNull(documents, nameof(documents)));
                Check(Native.copse_push_tree_texts(Handle, list.items, list.count));
            }
        }

        /// <summary>Stores the trees in these files as one new revision. Nothing is stored if any is refused.</summary>
        public void PushTreeFiles(params string[] paths)
        {
            using (Occupy())
            using (var texts = new NativeTexts())
            {
                copse_name_list list = texts.AddAll(Conversions.NotNull(paths, nameof(paths)));
                Check(Native.copse_push_tree_files(Handle, list.items, list.count));
            }
        }

        /// <summary>Stores a navigation mesh under this name, as a new revision.</summary>
        public void PushNavFile(string name, string path)
        {
            using (Occupy())
            using (var texts = new NativeTexts())
            {
                Check(Native.copse_push_nav_file(Handle, texts.Add(Conversions.NotNull(name, nameof(name))),
                    texts.Add(Conversions.NotNull(path, nameof(path)))));
            }
        }

        /// <summary>Makes one of the protocol's requests, such as "status". The arguments are a JSON object.</summary>
        public Reply Request(string operation, string arguments = null,
            ReadOnlySpan<byte> data = default(ReadOnlySpan<byte>))
        {
            using (Occupy())
            {
                fixed (byte* name = Utf8.Encode(operation), json = Utf8.Encode(arguments), bytes = &Arrays.Start(data))
                {
                    var sent = new copse_bytes { data = bytes, size = (UIntPtr)data.Length };
                    copse_reply reply;
                    Check(Native.copse_request(Handle, name, json, &sent, &reply));
                    return new Reply(Utf8.Read(reply.json),
                        new Span<byte>(reply.bytes.data, checked((int)reply.bytes.size)).ToArray());
                }
            }
        }

        /// <summary>
        /// Gives each JSON item of a stream to <paramref name="receive"/>, until that returns false or throws, or the
        /// stream ends. While nothing happens it gets null a few times a second, so that it can stop.
        /// </summary>
        public void Stream(string operation, string arguments, Func<string, bool> receive)
        {
            var reader = new StreamReceiver { Receive = Conversions.NotNull(receive, nameof(receive)) };
            GCHandle context = GCHandle.Alloc(reader);
            try
            {
                using (Occupy())
                {
                    fixed (byte* name = Utf8.Encode(operation), json = Utf8.Encode(arguments))
                        Check(Native.copse_stream(Handle, name, json, Marshal.GetFunctionPointerForDelegate(Receiver),
                            (void*)GCHandle.ToIntPtr(context)));
                }
            }
            finally
            {
                context.Free();
            }
            reader.Failure?.Throw();
        }

        /// <summary>Begins a session with a world. A driver creates the world if it is new.</summary>
        public CopseWorld Attach(string name, WorldOptions options = null)
        {
            using (Occupy())
            {
                var world = new CopseWorld(this, Conversions.NotNull(name, nameof(name)),
                    options ?? new WorldOptions());
                worlds.Add(world);
                return world;
            }
        }

        internal copse_client* Handle =>
            handle != null ? handle : throw new ObjectDisposedException(nameof(CopseClient));

        /// <summary>
        /// Surrounds each call into libcopse, until what its pointers lead to has been read. The library allows one
        /// thread at a time, and a Dispose or the finalizer must not free what a call uses.
        /// </summary>
        internal Occupation Occupy()
        {
            Monitor.Enter(gate);
            callDepth++;
            return new Occupation(this);
        }

        internal bool IsOccupied => callDepth > 0;

        internal void CheckOutermost(string what)
        {
            if (callDepth > 1)
                throw new InvalidOperationException($"Cannot {what} inside a check, a handler or a stream's receiver.");
        }

        internal void Check(Status status)
        {
            if (status != Status.Ok)
                throw Failure();
        }

        internal CopseException Failure()
        {
            return new CopseException(Native.copse_error_status(handle), Utf8.Read(Native.copse_error_text(handle)));
        }

        internal void Forget(CopseWorld world) => worlds.Remove(world);

        [MonoPInvokeCallback(typeof(copse_receive_fn))]
        private static byte Receive(void* context, byte* json)
        {
            var reader = (StreamReceiver)GCHandle.FromIntPtr((IntPtr)context).Target;
            try
            {
                return reader.Receive(json == null ? null : Utf8.Read(json)).ToRaw();
            }
            catch (Exception failure)
            {
                reader.Failure = ExceptionDispatchInfo.Capture(failure);
                return 0;
            }
        }

        // Mono binds a method's imports as it compiles it, so these two must stay apart from their callers.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void Connect(ClientOptions options)
        {
            using (var texts = new NativeTexts())
            {
                copse_client_def def = options.ToRaw(texts);
                copse_client* made = null;
                Status status = Native.copse_connect(&def, &made);
                handle = made;
                if (status == Status.Ok)
                    return;
                CopseException failure = made == null ? new CopseException(status, "out of memory") : Failure();
                Dispose();
                throw failure;
            }
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void Disconnect()
        {
            worlds.ForEach(world => world.DropHandle());
            worlds.Clear();
            copse_client* closing = handle;
            handle = null;
            Native.copse_disconnect(closing);
        }

        internal readonly struct Occupation : IDisposable
        {
            private readonly CopseClient client;

            public Occupation(CopseClient client) => this.client = client;

            public void Dispose()
            {
                client.callDepth--;
                Monitor.Exit(client.gate);
            }
        }

        private sealed class StreamReceiver
        {
            public Func<string, bool> Receive { get; set; }

            public ExceptionDispatchInfo Failure { get; set; }
        }
    }
}
