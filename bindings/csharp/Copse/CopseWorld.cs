using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Copse.Raw;

namespace Copse
{
    /// <summary>
    /// A session with a world, which <see cref="CopseClient.Attach"/> begins. The methods that add, remove or set
    /// something only write an input, which takes effect in the next tick. Times are seconds, and lengths are in the
    /// world's unit.
    /// </summary>
    public sealed unsafe partial class CopseWorld : IDisposable
    {
        private const int MostKeptTexts = 4096;

        private readonly Dictionary<string, uint> names = new Dictionary<string, uint>();
        private readonly Dictionary<IntPtr, string> lastingTexts = new Dictionary<IntPtr, string>();
        private copse_world* handle;
        private GCHandle checkContext;
        private byte[] scratchText;

        internal CopseWorld(CopseClient client, string name, WorldOptions options)
        {
            Client = client;
            using (var texts = new NativeTexts())
            {
                copse_world_def def = options.ToRaw(texts);
                def.name = texts.Add(name);
                copse_client* owner = client.Handle;
                // It is weak, so that a client that the game has dropped can be collected. It outlasts the game's own
                // finalizers, which may still use the world.
                checkContext = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
                def.check = Marshal.GetFunctionPointerForDelegate(Checker);
                def.check_context = (void*)GCHandle.ToIntPtr(checkContext);
                copse_world* made;
                Status status = Native.copse_attach(owner, &def, &made);
                handle = made;
                if (status != Status.Ok)
                    DropHandle();
                Check(status);
            }
        }

        /// <summary>The client that it belongs to.</summary>
        public CopseClient Client { get; }

        /// <summary>The world's clock and counts, without a round trip.</summary>
        public WorldInfo Info
        {
            get
            {
                using (Client.Occupy())
                {
                    copse_world_info info = copse_world_info.Default;
                    Check(Native.copse_get_world_info(Handle, &info));
                    return new WorldInfo(info);
                }
            }
        }

        internal copse_world* Handle => handle != null && Client.IsOccupied ? handle : ThrowUnusable();

        /// <summary>
        /// Ends the session. A driver waits for the checkpoint, and this throws if that fails; the world is disposed
        /// all the same.
        /// </summary>
        public void Close() => Detach(true);

        /// <summary>
        /// Like <see cref="Close"/>, but it does not report a failed checkpoint. Disposing again does nothing.
        /// </summary>
        /// <exception cref="InvalidOperationException">It is called from a check or a handler.</exception>
        public void Dispose() => Detach(false);

        /// <summary>
        /// The handle by which this world's events and questions know a name. A new one takes a round trip.
        /// </summary>
        public NameId NameOf(string text)
        {
            using (Client.Occupy())
                return new NameId(Name(text));
        }

        /// <summary>The text of a name, or "" if it is none of this world's.</summary>
        public string NameText(NameId name)
        {
            using (Client.Occupy())
                return LastingText(Native.copse_name_text(Handle, name.Raw));
        }

        /// <summary>
        /// A blackboard key that holds a bool, int, float, string, Vector3, Actor or enum. Names and classes are
        /// strings, and rotators Vector3. An enum key is its position as int, its word as string, or an enum with those
        /// words.
        /// </summary>
        public Key<T> Key<T>(string name) => Keys.Create<T>(this, name);

        /// <summary>For a writer: the inputs since the last submit join the next tick, whole.</summary>
        public void Submit()
        {
            using (Client.Occupy())
                Check(Native.copse_submit(Handle));
        }

        /// <summary>Brings this session's copy of the actors and blackboards up to the last finished tick.</summary>
        public void Refresh()
        {
            using (Client.Occupy())
                Check(Native.copse_refresh(Handle));
        }

        /// <summary>
        /// Checkpoints the last finished tick. With <paramref name="wait"/>, it is on disk when this returns.
        /// </summary>
        public void Sync(bool wait = true)
        {
            using (Client.Occupy())
                Check(Native.copse_sync(Handle, wait.ToRaw()));
        }

        internal void Check(Status status)
        {
            if (status != Status.Ok)
                throw Client.Failure();
        }

        /// <summary>The text in a buffer that the next such call overwrites.</summary>
        internal byte[] Scratch(string text) => Utf8.Encode(text, ref scratchText);

        internal void DropHandle()
        {
            handle = null;
            checkContext.Free();
        }

        private copse_world* ThrowUnusable()
        {
            throw handle == null
                ? new ObjectDisposedException(nameof(CopseWorld))
                : new InvalidOperationException("A fault in Copse's C# layer: this call lacks Client.Occupy.");
        }

        private uint Name(string text)
        {
            if (names.TryGetValue(Conversions.NotNull(text, nameof(text)), out uint name))
                return name;
            fixed (byte* bytes = Utf8.Encode(text))
                name = Native.copse_name_of(Handle, bytes);
            return names[text] = name != 0 ? name : throw Client.Failure();
        }

        private uint OptionalName(string text) => text == null ? 0 : Name(text);

        /// <summary>
        /// For a text that stays at its address for the session, so that one string can serve every read.
        /// </summary>
        private string LastingText(byte* text)
        {
            if (lastingTexts.TryGetValue((IntPtr)text, out string known))
                return known;
            // Reloads bring new nodes without end.
            if (lastingTexts.Count >= MostKeptTexts + names.Count)
                lastingTexts.Clear();
            return lastingTexts[(IntPtr)text] = Utf8.Read(text);
        }

        private void Detach(bool reports)
        {
            using (Client.Occupy())
            {
                if (handle == null)
                    return;
                Client.CheckOutermost("dispose a world");
                copse_world* closing = handle;
                DropHandle();
                Client.Forget(this);
                Status status = Native.copse_detach(closing);
                if (reports)
                    Check(status);
            }
        }
    }
}
