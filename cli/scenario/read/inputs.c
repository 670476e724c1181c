#include "cli/scenario/read/inputs.h"

#include "cli/scenario/read/spelling.h"
#include "core/base/text.h"

#include <float.h>

static bool is_recipient(const struct scenario *scenario, const scenario_agent *agent, uint32_t recipient)
{
    return recipient >= SOME_AGENT || agent == &scenario->agents.items[recipient];
}

/* Its position among the scenario's actors. */
static uint32_t find_actor(scenario_reader *in, const doc_value *name)
{
    spelling near = {0};
    if (!name || !doc_name(name, &near.wrong, in->found))
        return 0;
    name_id actor = names_find(&in->scenario->actors, span_of(near.wrong));
    if (actor)
        return actor - 1;
    ARRAY_EACH (each, in->scenario->actors.texts)
        spelling_offer(&near, *each);
    doc_unknown(name, "actor", near.best, in->found);
    return 0;
}

static void read_value(scenario_reader *in, const doc_value *member, const key_def *key, typed_value *typed)
{
    typed->declared = true;
    if (doc_key_value(member, key, &typed->value, in->found) && key->type == KEY_ACTOR && !typed->value.cleared)
        typed->actor = find_actor(in, member);
}

static void report_unknown_key(scenario_reader *in, const doc_value *name, const tree_def *tree)
{
    spelling near = {.wrong = name->text};
    for (uint32_t i = 0; i < tree->key_count; i++)
        spelling_offer(&near, tree->keys[i].name);
    doc_unknown(name, "key", near.best, in->found);
}

static void read_write(scenario_reader *in, const doc_value *member, uint32_t recipient, key_write *write)
{
    const struct scenario *scenario = in->scenario;
    doc_value name = doc_key(member);
    const scenario_agent *lacking = NULL;
    bool known = false, unsure = false;
    ARRAY_EACH (agent, scenario->agents) {
        if (!is_recipient(scenario, agent, recipient))
            continue;
        if (agent->tree == NO_TREE) {
            unsure = true;
            continue;
        }
        const tree_def *tree = scenario->trees.items[agent->tree];
        key_index key = tree_find_key(tree, span_of(name.text));
        if (key == KEY_SELF) {
            doc_fail(&name, in->found, "SelfActor cannot be written");
            return;
        }
        if (key == KEY_NONE)
            lacking = lacking ? lacking : agent;
        else if (!write->by_tree[agent->tree].declared)
            read_value(in, member, &tree->keys[key], &write->by_tree[agent->tree]);
        known |= key != KEY_NONE;
    }
    if (lacking && !known && !unsure)
        report_unknown_key(in, &name, scenario->trees.items[lacking->tree]);
    else if (lacking && recipient == EVERY_AGENT)
        doc_fail(&name, in->found, "the tree of agent '%s' has no key '%s'; give this entry an 'agent'", lacking->name,
                 name.text);
}

write_list read_writes(scenario_reader *in, const doc_value *value, uint32_t recipient)
{
    const doc_value *members = doc_map(value, in->found);
    write_list writes = {scenario_alloc_items(in, members, 0, sizeof(key_write)), 0};
    DOC_EACH (each, members) {
        key_write write = {each->key, each->key_place,
                           scenario_alloc_items(in, NULL, in->scenario->trees.count, sizeof(typed_value))};
        if (!writes.items || !write.by_tree)
            break;
        read_write(in, each, recipient, &write);
        writes.items[writes.count++] = write;
    }
    return writes;
}

condition_list read_conditions(scenario_reader *in, const doc_value *value)
{
    const doc_value *members = doc_map(value, in->found);
    condition_list answers = {scenario_alloc_items(in, members, 0, sizeof(condition_answer)), 0};
    DOC_EACH (each, members) {
        doc_value name = doc_key(each);
        condition_answer answer = {.condition = scenario_intern_name(in, &in->scenario->conditions, &name)};
        check_spelling(in, TREE_NAME_CONDITION, name.text, name.place);
        if (doc_bool(each, &answer.holds, in->found) && answers.items)
            answers.items[answers.count++] = answer;
    }
    return answers;
}

static void read_cooldown(scenario_reader *in, const doc_value *value, agent_inputs *inputs)
{
    static const char *const fields[] = {"tag", "duration", "add_to_existing", NULL};
    if (!value || !scenario_check_fields(in, value, fields))
        return;
    inputs->cooldown_micros = 5 * MICROS_PER_SECOND;
    doc_name(doc_require(value, "tag", in->found), &inputs->cooldown_tag, in->found);
    if (inputs->cooldown_tag)
        check_spelling(in, TREE_NAME_COOLDOWN_TAG, inputs->cooldown_tag, doc_get(value, "tag")->place);
    doc_seconds(doc_get(value, "duration"), &inputs->cooldown_micros, in->found);
    doc_bool(doc_get(value, "add_to_existing"), &inputs->cooldown_adds, in->found);
}

static void check_subtree(scenario_reader *in, const doc_value *value, const tree_def *subtree, uint32_t recipient)
{
    const struct scenario *scenario = in->scenario;
    error misfit = {0};
    bool fits_one = false;
    ARRAY_EACH (agent, scenario->agents)
        if (is_recipient(scenario, agent, recipient))
            fits_one |= agent->tree == NO_TREE || tree_keys_fit(scenario->trees.items[agent->tree], subtree, &misfit);
    if (misfit.code && !(fits_one && recipient == SOME_AGENT))
        doc_fail(value, in->found, "%s", misfit.text);
}

static pair_list read_subtrees(scenario_reader *in, const doc_value *value, uint32_t recipient)
{
    const doc_value *members = doc_map(value, in->found);
    pair_list subtrees = {scenario_alloc_items(in, members, 0, sizeof(name_pair)), 0};
    DOC_EACH (each, members) {
        doc_value tag = doc_key(each);
        name_pair pair = {0};
        uint32_t tree = each->kind == DOC_NULL ? NO_TREE : scenario_find_tree(in, each);
        if (tree != NO_TREE) {
            check_subtree(in, each, in->scenario->trees.items[tree], recipient);
            pair.value = each->text;
        }
        check_spelling(in, TREE_NAME_SUBTREE_TAG, tag.text, tag.place);
        if (doc_name(&tag, &pair.name, in->found) && subtrees.items)
            subtrees.items[subtrees.count++] = pair;
    }
    return subtrees;
}

static void read_noise(scenario_reader *in, const doc_value *value, scenario_noise *noise)
{
    static const char *const fields[] = {"source", "at", "loudness", NULL};
    if (!value || !scenario_check_fields(in, value, fields))
        return;
    double loudness = 1;
    doc_number(doc_get(value, "loudness"), 0, FLT_MAX, &loudness, in->found);
    *noise = (scenario_noise){.given = true,
                              .has_place = optional_member(value, "at"),
                              .source = find_actor(in, doc_require(value, "source", in->found)),
                              .loudness = (float)loudness};
    doc_vec3(optional_member(value, "at"), &noise->place, in->found);
}

static void read_damage(scenario_reader *in, const doc_value *value, scenario_damage *damage)
{
    static const char *const fields[] = {"source", "amount", NULL};
    if (!value || !scenario_check_fields(in, value, fields))
        return;
    double amount = 1;
    doc_number(doc_get(value, "amount"), -FLT_MAX, FLT_MAX, &amount, in->found);
    *damage = (scenario_damage){true, find_actor(in, doc_require(value, "source", in->found)), (float)amount};
}

agent_inputs read_inputs(scenario_reader *in, const doc_value *entry, uint32_t recipient)
{
    agent_inputs inputs = {0};
    inputs.conditions = read_conditions(in, doc_get(entry, "conditions"));
    inputs.writes = read_writes(in, doc_get(entry, "set"), recipient);
    read_cooldown(in, optional_member(entry, "tag_cooldown"), &inputs);
    inputs.subtrees = read_subtrees(in, doc_get(entry, "subtrees"), recipient);
    read_noise(in, optional_member(entry, "noise"), &inputs.noise);
    read_damage(in, optional_member(entry, "damage"), &inputs.damage);
    doc_bool(doc_get(entry, "forget"), &inputs.forgets, in->found);
    doc_bool(doc_get(entry, "stop"), &inputs.stop, in->found);
    return inputs;
}

static action_answer read_answer(scenario_reader *in, const doc_value *value)
{
    static const char *const fields[] = {"ticks", "result", "set", "abort_ticks", NULL};
    static const char *const outcomes[] = {"success", "failure", NULL};
    action_answer answer = {.ticks = 1, .abort_ticks = 1};
    if (!scenario_check_fields(in, value, fields))
        return answer;
    const doc_value *ticks = doc_get(value, "ticks");
    if (ticks && text_equal_folded(span_of(ticks->text), span_of("never")))
        answer.ticks = 0;
    else
        doc_integer(ticks, 1, MOST_TICKS, &answer.ticks, in->found);
    doc_integer(doc_get(value, "abort_ticks"), 1, MOST_TICKS, &answer.abort_ticks, in->found);
    int outcome = 0;
    doc_choice(doc_get(value, "result"), outcomes, &outcome, in->found);
    answer.outcome = outcome ? RESULT_FAILURE : RESULT_SUCCESS;
    answer.writes = read_writes(in, doc_get(value, "set"), SOME_AGENT);
    return answer;
}

static answer_list read_answers(scenario_reader *in, const doc_value *value)
{
    bool several = value->kind == DOC_LIST;
    const doc_value *first = several ? value->items : value;
    uint32_t count = several ? value->count : 1;
    if (!count)
        doc_fail(value, in->found, "a list of answers needs at least one");
    answer_list answers = {scenario_alloc_items(in, NULL, count, sizeof(action_answer)), 0};
    for (; answers.items && answers.count < count; answers.count++)
        answers.items[answers.count] = read_answer(in, first + answers.count);
    return answers;
}

void read_actions(scenario_reader *in, const doc_value *value)
{
    struct scenario *scenario = in->scenario;
    const doc_value *members = doc_map(value, in->found);
    scenario->answers = scenario_alloc_items(in, members, 0, sizeof(answer_list));
    DOC_EACH (each, members) {
        doc_value name = doc_key(each);
        name_id action = scenario_intern_name(in, &scenario->actions, &name);
        check_spelling(in, TREE_NAME_ACTION, name.text, name.place);
        answer_list answers = read_answers(in, each);
        if (action && scenario->answers)
            scenario->answers[action - 1] = answers;
    }
}
