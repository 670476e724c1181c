using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Copse.Raw;

namespace Copse
{
    // Ticks, with the handlers that answer their questions and take their events.
    public sealed unsafe partial class CopseWorld
    {
        // The field keeps the delegate, and so its address, alive.
        private static readonly copse_check_fn Checker = AnswerFromC;

        // The key is the kind above the name, where the name 0 stands for any.
        private readonly Dictionary<ulong, Action<AgentEvent>[]> handlers =
            new Dictionary<ulong, Action<AgentEvent>[]>();
        private readonly Dictionary<uint, Func<Question, bool>> checks = new Dictionary<uint, Func<Question, bool>>();
        private AgentEvent[] events = Array.Empty<AgentEvent>();
        private int eventCount = -1; // Until they have been copied.
        // The handlers have not had the present events. At first these are the resumed ones.
        private bool isUnhandled = true;
        private int handlerDepth;
        private Question[] questions;
        private byte[] answers;
        private ExceptionDispatchInfo firstFailure;

        /// <summary>
        /// Those of the last tick, agent by agent. After an attach they are what is under way, flagged as resumed. The
        /// next tick writes over the span.
        /// </summary>
        public ReadOnlySpan<AgentEvent> Events
        {
            get
            {
                using (Client.Occupy())
                {
                    copse_event_list list = Native.copse_events(Handle);
                    int count = checked((int)list.count);
                    if (count != eventCount)
                    {
                        Arrays.Reserve(ref events, count);
                        new ReadOnlySpan<AgentEvent>(list.items, count).CopyTo(events);
                        eventCount = count;
                    }
                    return new ReadOnlySpan<AgentEvent>(events, 0, count);
                }
            }
        }

        /// <summary>
        /// A descriptor that becomes readable when <see cref="PollTick"/> has more to do. Do not read or close it.
        /// </summary>
        public int TickDescriptor
        {
            get
            {
                using (Client.Occupy())
                {
                    int descriptor = Native.copse_tick_descriptor(Handle);
                    return descriptor >= 0 ? descriptor : throw Client.Failure();
                }
            }
        }

        /// <summary>
        /// At the end of each tick, the handler gets the events of this kind and name, or with null of any name. If a
        /// handler throws, the others still run, and the tick then throws the first exception.
        /// </summary>
        public void On(EventKind kind, string name, Action<AgentEvent> handler)
        {
            using (Client.Occupy())
            {
                Conversions.NotNull(handler, nameof(handler));
                ulong key = HandlerKey(kind, OptionalName(name));
                handlers.TryGetValue(key, out Action<AgentEvent>[] list);
                Array.Resize(ref list, (list?.Length ?? 0) + 1);
                list[list.Length - 1] = handler;
                handlers[key] = list;
            }
        }

        /// <summary>Registers what begins this action.</summary>
        public void OnStart(string action, Action<AgentEvent> handler) => On(EventKind.Start, action, handler);

        /// <summary>Registers what stops this action.</summary>
        public void OnAbort(string action, Action<AgentEvent> handler) => On(EventKind.Abort, action, handler);

        /// <summary>Registers what runs this service.</summary>
        public void OnTick(string service, Action<AgentEvent> handler) => On(EventKind.Tick, service, handler);

        /// <summary>
        /// Registers what answers this condition, or runs this immediate service. If it throws, that answer is false,
        /// the tick completes, and the tick then throws the exception.
        /// </summary>
        public void OnCheck(string condition, Func<Question, bool> check)
        {
            using (Client.Occupy())
                checks[Name(condition)] = Conversions.NotNull(check, nameof(check));
        }

        /// <summary>
        /// Sends the inputs, runs the agents for <paramref name="dt"/> seconds, answers their checks and calls the
        /// handlers. After a timeout the tick is still under way: collect it with <see cref="EndTick"/>.
        /// </summary>
        public void Tick(double dt)
        {
            using (Client.Occupy())
                Check(RunTick(dt));
        }

        /// <summary>
        /// Like <see cref="Tick"/>, but gives false while the daemon is away. The game goes on, and its inputs wait.
        /// </summary>
        public bool TryTick(double dt)
        {
            using (Client.Occupy())
            {
                Status status = RunTick(dt);
                Check(status == Status.NoDaemon ? Status.Ok : status);
                return status == Status.Ok;
            }
        }

        /// <summary>
        /// Begins a tick, so that the game can work meanwhile. What it writes from now on joins the next tick.
        /// </summary>
        public void BeginTick(double dt)
        {
            using (Client.Occupy())
                Check(Begin(dt));
        }

        /// <summary>Waits for the rest of the tick, answers its checks and calls the handlers.</summary>
        public void EndTick()
        {
            using (Client.Occupy())
                Check(Advance(true, out bool _));
        }

        /// <summary>Does what <see cref="EndTick"/> can do without waiting. Gives whether the tick is over.</summary>
        public bool PollTick()
        {
            using (Client.Occupy())
            {
                Check(Advance(false, out bool isOver));
                return isOver;
            }
        }

        /// <summary>
        /// How many inputs the daemon refused in the last tick, and why it refused the first. The rest took effect.
        /// </summary>
        public int GetRefusedInputs(out string firstCause)
        {
            using (Client.Occupy())
            {
                byte* cause = null;
                uint count = Native.copse_refused_inputs(Handle, &cause);
                firstCause = count == 0 ? null : Utf8.Read(cause);
                return (int)count;
            }
        }

        /// <summary>
        /// Tests the first decorator of this name in each agent's tree, as of the last tick. Nothing changes.
        /// </summary>
        public void Evaluate(string decorator, ReadOnlySpan<Actor> actors, Span<bool> verdicts)
        {
            Arrays.CheckRoom(verdicts.Length, actors.Length, nameof(verdicts));
            using (Client.Occupy())
            {
                ExceptionDispatchInfo earlier = firstFailure;
                firstFailure = null;
                try
                {
                    // A check may use the scratch buffer while the library still needs this name.
                    fixed (byte* name = Utf8.Encode(decorator), agents = &Arrays.Start(actors),
                        results = &Arrays.Start<bool>(verdicts))
                        Check(Native.copse_evaluate(Handle, name, (copse_actor*)agents, (UIntPtr)actors.Length,
                            results));
                    firstFailure?.Throw();
                }
                finally
                {
                    firstFailure = earlier;
                }
            }
        }

        private static ulong HandlerKey(EventKind kind, uint name) => ((ulong)kind << 32) | name;

        // Only copse_evaluate calls back. Answer catches everything, so no exception passes through C.
        [MonoPInvokeCallback(typeof(copse_check_fn))]
        private static void AnswerFromC(void* context, copse_world* world, copse_question* asked, UIntPtr count,
            byte* given)
        {
            var self = (CopseWorld)GCHandle.FromIntPtr((IntPtr)context).Target;
            self.Answer(new ReadOnlySpan<Question>(asked, (int)count), new Span<byte>(given, (int)count));
        }

        private Status RunTick(double dt)
        {
            Status status = Begin(dt);
            return status == Status.Ok ? Advance(true, out bool _) : status;
        }

        private Status Begin(double dt)
        {
            CheckOutsideHandlers();
            RunHandlers();
            Status status = Native.copse_tick_begin(Handle, dt);
            // A tick that is refused at once leaves the last events in place, and those have been handled.
            if (Native.copse_events(Handle).count == UIntPtr.Zero)
            {
                isUnhandled = true;
                eventCount = -1;
                eventLists.Clear();
                eventsByPath.Clear();
            }
            return status;
        }

        private Status Advance(bool waits, out bool isOver)
        {
            CheckOutsideHandlers();
            copse_question_list asked;
            byte finished;
            Status status;
            do
            {
                status = waits
                    ? Native.copse_tick_wait(Handle, &asked, &finished)
                    : Native.copse_tick_poll(Handle, &asked, &finished);
                if (asked.count != UIntPtr.Zero)
                    status = AnswerRound(asked);
            }
            while (status == Status.Ok && asked.count != UIntPtr.Zero);
            isOver = finished != 0;
            if (!isOver)
                return status;
            RunHandlers();
            ExceptionDispatchInfo failure = firstFailure;
            firstFailure = null;
            failure?.Throw();
            return status;
        }

        private Status AnswerRound(copse_question_list asked)
        {
            int count = checked((int)asked.count);
            Arrays.Reserve(ref questions, count);
            Arrays.Reserve(ref answers, count);
            new ReadOnlySpan<Question>(asked.items, count).CopyTo(questions);
            Answer(new ReadOnlySpan<Question>(questions, 0, count), answers);
            fixed (byte* given = answers)
                return Native.copse_tick_answer(Handle, given, asked.count);
        }

        private void Answer(ReadOnlySpan<Question> asked, Span<byte> given)
        {
            handlerDepth++;
            for (int i = 0; i < asked.Length; i++)
            {
                Question question = asked[i];
                given[i] = 0;
                try
                {
                    if (checks.TryGetValue(question.Condition.Raw, out Func<Question, bool> check))
                        given[i] = check(question).ToRaw();
                    else if (firstFailure == null)
                        throw Unanswered(question.Condition);
                }
                catch (Exception failure)
                {
                    KeepFailure(failure);
                }
            }
            handlerDepth--;
        }

        private CopseException Unanswered(NameId condition)
        {
            return new CopseException(Status.Invalid, $"\"{NameText(condition)}\" was asked and counts as false: " +
                "register it with OnCheck, or publish the answer");
        }

        private void RunHandlers()
        {
            bool isDue = isUnhandled && handlers.Count > 0;
            isUnhandled = false;
            if (!isDue)
                return;
            ReadOnlySpan<AgentEvent> all = Events;
            handlerDepth++;
            foreach (AgentEvent each in all)
            {
                if (!each.Name.IsNone)
                    Deliver(HandlerKey(each.Kind, each.Name.Raw), each);
                Deliver(HandlerKey(each.Kind, 0), each);
            }
            handlerDepth--;
        }

        private void Deliver(ulong key, AgentEvent happened)
        {
            if (!handlers.TryGetValue(key, out Action<AgentEvent>[] list))
                return;
            foreach (Action<AgentEvent> handler in list)
            {
                try
                {
                    handler(happened);
                }
                catch (Exception failure)
                {
                    KeepFailure(failure);
                }
            }
        }

        private void KeepFailure(Exception failure) =>
            firstFailure = firstFailure ?? ExceptionDispatchInfo.Capture(failure);

        private void CheckOutsideHandlers()
        {
            if (handlerDepth > 0)
                throw new InvalidOperationException("Cannot tick inside a check or a handler.");
        }
    }
}
