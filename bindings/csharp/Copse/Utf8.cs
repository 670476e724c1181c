using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Copse.Raw;

namespace Copse
{
    /// <summary>Texts on their way into and out of C.</summary>
    internal static unsafe class Utf8
    {
        // It throws at half a surrogate pair, where the usual encoder would write another character.
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
                length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Read(byte* text) => text == null ? "" : Encoding.UTF8.GetString(text, Bytes(text).Length);

        public static byte[] Encode(string text)
        {
            byte[] bytes = null;
            return Encode(text, ref bytes);
        }

        /// <summary>Writes the text and its terminator to a buffer that only grows. Null gives null.</summary>
        public static byte[] Encode(string text, ref byte[] buffer)
        {
            if (text == null)
                return null;
            if (text.Contains('\0'))
                throw new ArgumentException("A text for Copse cannot hold a null character.");
            Arrays.Reserve(ref buffer, Strict.GetByteCount(text) + 1);
            buffer[Strict.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
            return buffer;
        }
    }

    /// <summary>Unmanaged copies of the many texts that one call needs, which are freed together.</summary>
    internal sealed unsafe class NativeTexts : IDisposable
    {
        private readonly List<IntPtr> blocks = new List<IntPtr>();

        public byte* Add(string text)
        {
            byte[] bytes = Utf8.Encode(text);
            if (bytes == null)
                return null;
            IntPtr block = Allocate(bytes.Length);
            Marshal.Copy(bytes, 0, block, bytes.Length);
            return (byte*)block;
        }

        public copse_name_list AddAll(IReadOnlyList<string> texts)
        {
            if (texts == null)
                return default(copse_name_list);
            var items = (byte**)Allocate((texts.Count + 1) * sizeof(byte*));
            for (int i = 0; i < texts.Count; i++)
                items[i] = Add(texts[i] ?? throw new ArgumentException("A list of texts holds null.", nameof(texts)));
            return new copse_name_list { items = items, count = (UIntPtr)texts.Count };
        }

        public void Dispose() => blocks.ForEach(Marshal.FreeHGlobal);

        private IntPtr Allocate(int size)
        {
            IntPtr block = Marshal.AllocHGlobal(size);
            blocks.Add(block);
            return block;
        }
    }
}
