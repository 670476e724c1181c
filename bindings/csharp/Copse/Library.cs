using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Copse.Raw;

namespace Copse
{
    /// <summary>Finds libcopse, and makes sure that it has all that this assembly calls.</summary>
    public static unsafe class Library
    {
        private const int ResolveNow = 2;
        private static readonly object Gate = new object();
        private static bool isLoaded;

        /// <summary>The release of the libcopse that is loaded, which may be newer than this assembly.</summary>
        public static string Version
        {
            get
            {
                Load();
                return LoadedVersion();
            }
        }

        /// <summary>
        /// Loads libcopse, as the first client does by itself. Without a path it takes COPSE_LIBRARY, or else looks
        /// beside the program, where the system keeps libraries, and in the prefix of a copsed on PATH.
        /// </summary>
        /// <exception cref="DllNotFoundException">It is missing or too old.</exception>
        public static void Load(string path = null)
        {
            lock (Gate)
            {
                if (isLoaded)
                    return;
                if (!RuntimeInformation.IsOSPlatform(OSPlatform.Linux))
                    throw new PlatformNotSupportedException("Copse runs only on Linux.");
                var problems = new List<string>();
                foreach (string candidate in Candidates(path ?? Environment.GetEnvironmentVariable("COPSE_LIBRARY")))
                {
                    IntPtr library = Open(candidate, problems);
                    if (library == IntPtr.Zero)
                        continue;
                    // Imports go by the soname, which the first library that is loaded takes for good.
                    string fault = FindFault(library);
                    isLoaded = fault == null;
                    if (isLoaded)
                        return;
                    problems.Add($"{candidate} {fault}");
                    break;
                }
                throw new DllNotFoundException(
                    $"Cannot use libcopse ({string.Join("; ", problems)}). Install Copse {Native.COPSE_VERSION} " +
                    "or later, with its .deb or `sudo make install`, " +
                    $"or set COPSE_LIBRARY to the path of its {Native.Soname}.");
            }
        }

        private static IEnumerable<string> Candidates(string chosen)
        {
            if (!string.IsNullOrEmpty(chosen))
            {
                yield return chosen;
                yield break;
            }
            string beside = Path.Combine(AppContext.BaseDirectory ?? "", Native.Soname);
            if (Path.IsPathRooted(beside) && File.Exists(beside))
                yield return beside;
            yield return Native.Soname;
            // The loader does not look in a prefix such as ~/.local, but its programs are usually on PATH.
            foreach (string folder in (Environment.GetEnvironmentVariable("PATH") ?? "").Split(':'))
            {
                string path = Path.Combine(folder, "..", "lib", Native.Soname);
                if (Path.IsPathRooted(folder) && File.Exists(Path.Combine(folder, "copsed")) && File.Exists(path))
                    yield return path;
            }
        }

        private static IntPtr Open(string path, List<string> problems)
        {
            // The runtime binds an import at its first call, and that would clear the error of dlopen.
            dlerror();
            fixed (byte* text = Utf8.Encode(path))
            {
                IntPtr library = dlopen(text, ResolveNow);
                if (library == IntPtr.Zero)
                    problems.Add(Utf8.Read(dlerror()));
                return library;
            }
        }

        private static bool Has(IntPtr library, string symbol)
        {
            fixed (byte* text = Utf8.Encode(symbol))
                return dlsym(library, text) != IntPtr.Zero;
        }

        // Mono binds a method's imports as it compiles it, so these two must stay apart from their callers.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private static string LoadedVersion() => Utf8.Read(Native.copse_version());

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static string FindFault(IntPtr library)
        {
            if (!Has(library, nameof(Native.copse_version_number)))
                return "is not libcopse";
            string missing = Array.Find(Native.Symbols, symbol => !Has(library, symbol));
            if (missing == null && Native.copse_version_number() >= Native.COPSE_VERSION_NUMBER)
                return null;
            string lack = missing == null ? "" : ", and lacks " + missing;
            return $"is too old: it is of release {LoadedVersion()}{lack}";
        }

        [DllImport("libdl.so.2")]
        private static extern IntPtr dlopen(byte* path, int flags);

        [DllImport("libdl.so.2")]
        private static extern IntPtr dlsym(IntPtr library, byte* symbol);

        [DllImport("libdl.so.2")]
        private static extern byte* dlerror();
    }
}
