using System.Numerics;
using Copse.Raw;

namespace Copse
{
    // Nodes and their params. None of these takes a round trip. "a.b" and "a.0" reach into maps and lists.
    public sealed unsafe partial class CopseWorld
    {
        /// <summary>The node's name in its tree.</summary>
        public string NodeName(NodeId node)
        {
            using (Client.Occupy())
                return LastingText(Native.copse_node_name(Handle, node.Raw));
        }

        /// <summary>Such as "action" or "cone_check".</summary>
        public string NodeType(NodeId node)
        {
            using (Client.Occupy())
                return LastingText(Native.copse_node_type(Handle, node.Raw));
        }

        /// <summary>The node above it; for a decorator or a service, the one that it is on.</summary>
        public NodeId NodeParent(NodeId node)
        {
            using (Client.Occupy())
                return new NodeId(Native.copse_node_parent(Handle, node.Raw));
        }

        /// <summary>All the node's params, as a JSON object.</summary>
        public string ParamsJson(NodeId node)
        {
            using (Client.Occupy())
                return LastingText(Native.copse_params_json(Handle, node.Raw));
        }

        /// <summary>The param, or the fallback if it is missing or no bool.</summary>
        public bool ParamBool(NodeId node, string name, bool fallback = false)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                    return Native.copse_param_bool(Handle, node.Raw, text, fallback.ToRaw()) != 0;
            }
        }

        /// <summary>The param, or the fallback if it is missing or no whole number.</summary>
        public long ParamInt(NodeId node, string name, long fallback = 0)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                    return Native.copse_param_int(Handle, node.Raw, text, fallback);
            }
        }

        /// <summary>The param, or the fallback if it is missing or no number.</summary>
        public double ParamNumber(NodeId node, string name, double fallback = 0)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                    return Native.copse_param_number(Handle, node.Raw, text, fallback);
            }
        }

        /// <summary>The param, or the fallback if it is missing or no text.</summary>
        public string ParamText(NodeId node, string name, string fallback = null)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                {
                    byte* found = Native.copse_param_text(Handle, node.Raw, text, null);
                    return found == null ? fallback : LastingText(found);
                }
            }
        }

        /// <summary>The param, or the fallback if it is missing or no list of three numbers.</summary>
        public Vector3 ParamVector(NodeId node, string name, Vector3 fallback = default(Vector3))
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                    return Native.copse_param_vector(Handle, node.Raw, text, fallback.ToRaw()).ToVector();
            }
        }

        /// <summary>How many items a list has; 0 if the param is missing or no list.</summary>
        public int ParamCount(NodeId node, string name)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                    return (int)Native.copse_param_count(Handle, node.Raw, text);
            }
        }

        /// <summary>The key of a <c>{key: Name}</c> param, or null.</summary>
        public string ParamKey(NodeId node, string name)
        {
            using (Client.Occupy())
            {
                fixed (byte* text = ParamName(name))
                {
                    uint key = Native.copse_param_key(Handle, node.Raw, text);
                    return key == 0 ? null : NameText(new NameId(key));
                }
            }
        }

        private byte[] ParamName(string name) => Scratch(Conversions.NotNull(name, nameof(name)));
    }
}
