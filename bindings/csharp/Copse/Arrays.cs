using System;
using System.Runtime.InteropServices;
using Copse.Raw;

namespace Copse
{
    /// <summary>What calls with spans share.</summary>
    internal static unsafe class Arrays
    {
        /// <summary>Makes room, and drops the contents if it has to grow. It grows by enough to settle soon.</summary>
        public static void Reserve<T>(ref T[] array, int count)
        {
            if (array == null || array.Length < count)
                array = new T[array == null ? count : Math.Max(count + (count / 2), 16)];
        }

        /// <summary>The place to pin. Mono's compiler cannot pin a span itself.</summary>
        public static ref byte Start<T>(ReadOnlySpan<T> items) where T : struct
        {
            return ref MemoryMarshal.GetReference(MemoryMarshal.AsBytes(items));
        }

        public static copse_column Column(void* items, int stride) =>
            new copse_column { items = items, stride = stride };

        public static void CheckLength(int length, long needed, string name)
        {
            if (length != needed)
                throw new ArgumentException($"It has {length} items, but {needed} are needed.", name);
        }

        public static void CheckRoom(int length, long needed, string name)
        {
            if (length < needed)
                throw new ArgumentException($"It has room for {length} items, but {needed} are needed.", name);
        }

        /// <summary>The size of an item, which must have three floats at the offset.</summary>
        public static int VectorStride<T>(ReadOnlySpan<T> items, int offset) where T : struct
        {
            int stride = MemoryMarshal.AsBytes(items.Slice(0, 1)).Length;
            if (offset < 0 || offset > stride - sizeof(copse_vec3) || (offset | stride) % sizeof(float) != 0)
                throw new ArgumentOutOfRangeException(nameof(offset),
                    $"An item of {stride} bytes has no three floats at {offset}.");
            return stride;
        }
    }

    /// <summary>
    /// Managed copies of lists that libcopse owns. A span into the library's memory would dangle after the next tick or
    /// a Dispose, whereas one into this array at worst shows later items.
    /// </summary>
    internal sealed unsafe class Arena<T> where T : struct
    {
        private T[] items = Array.Empty<T>();
        private int used;

        public void Clear() => used = 0;

        public Span<T> Take(int count)
        {
            if (items.Length - used < count)
            {
                // Earlier spans keep the old array.
                items = new T[Math.Max(2 * (items.Length + count), 16)];
                used = 0;
            }
            used += count;
            return new Span<T>(items, used - count, count);
        }

        public ReadOnlySpan<T> Copy(void* source, UIntPtr count)
        {
            Span<T> copy = Take(checked((int)count));
            new ReadOnlySpan<T>(source, copy.Length).CopyTo(copy);
            return copy;
        }
    }
}
