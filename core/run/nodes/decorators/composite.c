/* B44. The operands are the attachments that follow it. */
#include "core/run/nodes/nodes.h"

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    bool deciding = decorator->params->logic == LOGIC_OR, value = !deciding;
    for (const struct attachment *operand = decorator + 1;
         value != deciding && operand < agent->attachments + decorator->end;
         operand = agent->attachments + operand->end)
        value = attachment_holds(agent, operand);
    return value != (decorator->params->logic == LOGIC_NOT);
}

const char *composite_demand(const struct attachment *decorator)
{
    static const char *const demands[][2] = {[LOGIC_AND] = {"all must hold", "one must fail"},
                                             [LOGIC_OR] = {"one must hold", "all must fail"},
                                             [LOGIC_NOT] = {"this must fail", "this must hold"}};
    return demands[decorator->params->logic][decorator->inverts];
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    static const char *const verdicts[] = {
        [RESULT_NONE] = "unknown", [RESULT_SUCCESS] = "true", [RESULT_FAILURE] = "false"};
    buffer_printf(out, "%s ", composite_demand(decorator));
    for (const struct attachment *operand = decorator + 1; operand < agent->attachments + decorator->end;
         operand = agent->attachments + operand->end) {
        buffer_printf(out, "%s[%s] ", operand == decorator + 1 ? "(" : "; ",
                      verdicts[attachment_verdict(agent, operand)]);
        attachment_describe(agent, operand, out);
    }
    buffer_put_u8(out, ')');
}

const attachment_behaviour composite_behaviour = {.holds = holds, .describe = describe};
