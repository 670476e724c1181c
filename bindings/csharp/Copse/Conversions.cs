using System;
using System.Numerics;
using Copse.Raw;

namespace Copse
{
    /// <summary>Single values on their way into and out of C.</summary>
    internal static class Conversions
    {
        public static byte ToRaw(this bool value) => value ? (byte)1 : (byte)0;

        public static copse_vec3 ToRaw(this Vector3 vector) =>
            new copse_vec3 { x = vector.X, y = vector.Y, z = vector.Z };

        public static Vector3 ToVector(this copse_vec3 vector) => new Vector3(vector.x, vector.y, vector.z);

        /// <summary>Null becomes 0, which stands for the default.</summary>
        public static uint Milliseconds(TimeSpan? time, string name)
        {
            if (time == null)
                return 0;
            double milliseconds = Math.Ceiling(time.Value.TotalMilliseconds);
            if (milliseconds < 1 || milliseconds > uint.MaxValue)
                throw new ArgumentOutOfRangeException(name, time, "It must be above zero and under 49 days.");
            return (uint)milliseconds;
        }

        public static uint Unsigned(int value, string name)
        {
            return value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, value, "It is negative.");
        }

        public static T NotNull<T>(T value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);
    }

    /// <summary>
    /// Unity's IL2CPP knows this attribute by its name, and only makes a method with it callable from C.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
