using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;

namespace Copse.Tests
{
    /// <summary>
    /// Runs each public method of each WorldTest, from the project's root. xUnit would need NuGet, and Mono could not
    /// run it.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length > 0 && arguments[0] == "--load")
                return ShowLoad();
            int passed = 0, failed = 0;
            IEnumerable<MethodInfo> tests =
                typeof(Program).Assembly.GetTypes().Where(type => type.BaseType == typeof(WorldTest))
                .SelectMany(type => type.GetMethods().Where(method => method.DeclaringType == type));
            using (CopseClient client = WorldTest.NewClient())
            {
                string mesh = Path.GetTempFileName();
                WorldTest.Shell($"cd {WorldTest.Data}; copse nav bake ledges.obj --settings ledges.yaml -o {mesh}");
                client.PushNavFile("ledges", mesh);
                File.Delete(mesh);
                foreach (MethodInfo test in tests.Where(test => arguments.Length == 0 || arguments.Contains(test.Name)))
                {
                    try
                    {
                        ((WorldTest)Activator.CreateInstance(test.DeclaringType)).Run(client, test);
                        passed++;
                    }
                    catch (TargetInvocationException failure)
                    {
                        Console.WriteLine($"FAIL {test.Name}: {failure.InnerException}");
                        failed++;
                    }
                }
            }
            Console.WriteLine($"{passed} passed, {failed} failed, 0 skipped");
            return failed == 0 && passed > 0 ? 0 : 1;
        }

        private static int ShowLoad()
        {
            try
            {
                Console.WriteLine(Library.Version);
            }
            catch (DllNotFoundException failure)
            {
                Console.WriteLine(failure.Message);
            }
            return 0;
        }
    }

    /// <summary>Each test has a new world in metres, on one shared daemon.</summary>
    internal abstract class WorldTest
    {
        public const string Data = "tests/bindings/data";
        private ulong lastId;

        protected CopseClient Client { get; private set; }

        protected CopseWorld World { get; set; }

        protected string WorldName { get; private set; }

        public static CopseClient NewClient()
        {
            var client = new CopseClient(new ClientOptions { PrivateDaemon = true, Workers = 1 });
            client.PushTreeFiles($"{Data}/guard.yaml", $"{Data}/sentry.yaml", $"{Data}/walker.yaml");
            return client;
        }

        public static string Shell(string script)
        {
            var start = new ProcessStartInfo("sh") { UseShellExecute = false };
            start.RedirectStandardInput = start.RedirectStandardOutput = true;
            using (Process shell = Process.Start(start))
            {
                shell.StandardInput.BaseStream.Write(System.Text.Encoding.UTF8.GetBytes(script + "\n"));
                shell.StandardInput.Close();
                string printed = shell.StandardOutput.ReadToEnd();
                shell.WaitForExit();
                return shell.ExitCode == 0
                    ? printed : throw new InvalidOperationException($"A command failed: {printed}");
            }
        }

        public void Run(CopseClient client, MethodInfo test)
        {
            Client = client;
            WorldName = test.Name;
            World = client.Attach(WorldName, new WorldOptions { Unit = LengthUnit.M, Navs = new[] { "ledges" } });
            try
            {
                test.Invoke(this, null);
            }
            finally
            {
                World.Dispose();
            }
        }

        protected static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
                throw new InvalidOperationException($"Expected <{expected}>, but got <{actual}>.");
        }

        protected static void Contains(string part, string text) => Equal(part, text.Contains(part) ? part : text);

        protected static void Near(Vector3 expected, Vector3 actual, float distance) =>
            Equal(expected, Vector3.Distance(expected, actual) <= distance ? expected : actual);

        protected static T Throws<T>(Action action, string cause = "") where T : Exception
        {
            try
            {
                action();
            }
            catch (T failure)
            {
                Contains(cause, failure.Message);
                return failure;
            }
            throw new InvalidOperationException($"Expected a {typeof(T).Name}.");
        }

        protected Actor Spawn(string tree = "guard", Vector3 position = default(Vector3), string name = null)
        {
            Actor actor = World.AddActor(++lastId, position, name: name);
            if (tree != null)
                World.AddAgent(actor, tree, lastId);
            return actor;
        }

        protected AgentEvent[] EventsOf(EventKind kind) =>
            World.Events.ToArray().Where(each => each.Kind == kind).ToArray();

        protected string Starts() =>
            string.Join(", ", EventsOf(EventKind.Start).Select(each => $"{each.User} {World.NameText(each.Name)}"));

        protected string Tick()
        {
            World.Tick(0.1);
            World.GetRefusedInputs(out string cause);
            Equal(null, cause);
            return Starts();
        }
    }
}
