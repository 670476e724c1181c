/* The decorator `composite` (B44) combines its operands, which are the attachments that follow it. */
#include "core/run/nodes/node.h"

typedef enum logic { LOGIC_AND, LOGIC_OR, LOGIC_NOT } logic;

typedef struct composite_params {
    logic op;
} composite_params;

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const composite_params *params = decorator->params;
    bool deciding = params->op == LOGIC_OR, value = !deciding;
    for (const struct attachment *operand = decorator + 1;
         value != deciding && operand < agent->attachments + decorator->end;
         operand = agent->attachments + operand->end)
        value = attachment_holds(agent, operand);
    return value != (params->op == LOGIC_NOT);
}

static result verdict_of(agent_context *agent, const struct attachment *decorator)
{
    const composite_params *params = decorator->params;
    result deciding = params->op == LOGIC_OR ? RESULT_SUCCESS : RESULT_FAILURE;
    bool known = true, decided = false;
    for (const struct attachment *operand = decorator + 1; !decided && operand < agent->attachments + decorator->end;
         operand = agent->attachments + operand->end) {
        result verdict = attachment_verdict(agent, operand);
        known &= verdict != RESULT_NONE;
        decided = verdict == deciding;
    }
    if (!known && !decided)
        return RESULT_NONE;
    bool value = (decided == (deciding == RESULT_SUCCESS)) != (params->op == LOGIC_NOT);
    return value != decorator->inverts ? RESULT_SUCCESS : RESULT_FAILURE;
}

static void describe_alone(const struct attachment *decorator, buffer *out)
{
    const composite_params *params = decorator->params;
    static const char *const demands[][2] = {[LOGIC_AND] = {"all must hold", "one must fail"},
                                             [LOGIC_OR] = {"one must hold", "all must fail"},
                                             [LOGIC_NOT] = {"this must fail", "this must hold"}};
    buffer_printf(out, "%s", demands[params->op][decorator->inverts]);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    static const char *const verdicts[] = {
        [RESULT_NONE] = "unknown", [RESULT_SUCCESS] = "true", [RESULT_FAILURE] = "false"};
    describe_alone(decorator, out);
    buffer_put_u8(out, ' ');
    for (const struct attachment *operand = decorator + 1; operand < agent->attachments + decorator->end;
         operand = agent->attachments + operand->end) {
        buffer_printf(out, "%s[%s] ", operand == decorator + 1 ? "(" : "; ",
                      verdicts[attachment_verdict(agent, operand)]);
        attachment_describe(agent, operand, out);
    }
    buffer_put_u8(out, ')');
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (composite_params){node_chose(def, "op", "and")  ? LOGIC_AND
                                           : node_chose(def, "op", "or") ? LOGIC_OR
                                                                         : LOGIC_NOT});
}

const decorator_behaviour composite_decorator = {.prepare = prepare,
                                                 .holds = holds,
                                                 .describe = describe,
                                                 .describe_alone = describe_alone,
                                                 .verdict = verdict_of,
                                                 .never_blocks = true /* Its operands do. */};
