using System;

namespace Copse
{
    /// <summary>A call into libcopse has failed. The message names the cause.</summary>
    public sealed class CopseException : Exception
    {
        /// <summary>Makes one with the kind of failure and its cause.</summary>
        public CopseException(Status status, string message) : base(message)
        {
            Status = status;
        }

        /// <summary>The kind of failure, for a filter such as <c>when (e.Status == Status.Stale)</c>.</summary>
        public Status Status { get; }
    }
}
