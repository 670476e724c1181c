#include "cli/scenario/read/actors.h"

#include <float.h>

/* By actor_field. */
static const char *const actor_fields[] = {"position",     "forward",   "tags",  "class",  "radius",
                                           "half_height",  "speed",     "group", "patrol", "motion",
                                           "acceleration", "turn_rate", "pace",  NULL};

static float read_amount(scenario_reader *in, const doc_value *value)
{
    double amount = 0;
    doc_number(value, 0, FLT_MAX, &amount, in->found);
    return (float)amount;
}

static text_list read_tags(scenario_reader *in, const doc_value *value)
{
    const doc_value *list = doc_list(value, in->found);
    text_list tags = {scenario_alloc_items(in, list, 0, sizeof(const char *)), 0};
    if (list && list->count > LIMIT_ACTOR_TAGS)
        doc_fail(list, in->found, "an actor has at most %d tags", LIMIT_ACTOR_TAGS);
    DOC_EACH (each, list)
        if (tags.items && doc_name(each, &tags.items[tags.count], in->found))
            tags.count++;
    return tags;
}

static void read_patrol(scenario_reader *in, const doc_value *value, actor_change *change)
{
    const doc_value *list = doc_list(value, in->found);
    change->patrol.items = scenario_alloc_items(in, list, 0, sizeof(vec3));
    if (list && list->count > LIMIT_PATROL_POINTS)
        doc_fail(list, in->found, "an actor has at most %d patrol points", LIMIT_PATROL_POINTS);
    DOC_EACH (each, list)
        if (change->patrol.items && doc_vec3(each, &change->patrol.items[change->patrol.count], in->found))
            change->patrol.count++;
}

static actor_change read_change(scenario_reader *in, const doc_value *fields, name_id actor)
{
    actor_change change = {.actor = actor - 1};
    if (!scenario_check_fields(in, fields, actor_fields))
        return change;
    for (int i = 0; i < ACTOR_FIELD_COUNT; i++)
        change.given[i] = doc_get(fields, actor_fields[i]);
    doc_vec3(doc_get(fields, "position"), &change.position, in->found);
    doc_vec3(doc_get(fields, "forward"), &change.forward, in->found);
    change.tags = read_tags(in, doc_get(fields, "tags"));
    doc_name(optional_member(fields, "class"), &change.class_name, in->found);
    doc_name(optional_member(fields, "group"), &change.group, in->found);
    read_patrol(in, doc_get(fields, "patrol"), &change);
    change.radius = read_amount(in, doc_get(fields, "radius"));
    change.half_height = read_amount(in, doc_get(fields, "half_height"));
    change.speed = read_amount(in, doc_get(fields, "speed"));
    change.acceleration = read_amount(in, doc_get(fields, "acceleration"));
    change.turn_rate = read_amount(in, doc_get(fields, "turn_rate"));
    doc_choice(doc_get(fields, "motion"), motion_kind_names, &change.motion, in->found);
    doc_integer(doc_get(fields, "pace"), 1, LIMIT_PACE, &change.pace, in->found);
    return change;
}

static const scenario_agent *agent_on(const struct scenario *scenario, uint32_t actor)
{
    ARRAY_EACH (each, scenario->agents)
        if (each->actor == actor)
            return each;
    return NULL;
}

/* Creates the agent's actor if it was not listed. */
static uint32_t read_agent_actor(scenario_reader *in, const doc_value *value)
{
    struct scenario *scenario = in->scenario;
    uint32_t known = scenario->actors.texts.count;
    name_id actor = scenario_intern_name(in, &scenario->actors, value);
    const scenario_agent *other = actor && actor <= known ? agent_on(scenario, actor - 1) : NULL;
    if (other)
        doc_fail(value, in->found, "actor '%s' already has agent '%s'; an actor runs one tree", value->text,
                 other->name);
    if (actor > known)
        scenario->first_actors.items[scenario->first_actors.count++] = (actor_change){.actor = actor - 1};
    return actor - 1;
}

static scenario_agent read_agent(scenario_reader *in, const doc_value *member)
{
    static const char *const fields[] = {"tree", "actor", "controller", "mode", "blackboard", "seed", NULL};
    static const char *const modes[] = {"loop", "once", NULL};
    scenario_agent agent = {.name = member->key, .tree = NO_TREE, .controller = true};
    doc_value name = doc_key(member);
    const doc_value *actor = optional_member(member, "actor");
    if (actor)
        doc_name(&name, &agent.name, in->found);
    agent.actor = read_agent_actor(in, actor ? actor : &name);
    if (!scenario_check_fields(in, member, fields))
        return agent;
    if (member->kind == DOC_NULL)
        doc_fail(member, in->found, "an agent needs a 'tree'");
    else
        agent.tree = scenario_find_tree(in, doc_require(member, "tree", in->found));
    int mode = 0;
    doc_choice(doc_get(member, "mode"), modes, &mode, in->found);
    agent.once = mode == 1;
    doc_bool(doc_get(member, "controller"), &agent.controller, in->found);
    doc_unsigned(doc_get(member, "seed"), &agent.seed, in->found);
    return agent;
}

void read_actors_and_agents(scenario_reader *in, const doc_value *root)
{
    struct scenario *scenario = in->scenario;
    const doc_value *actors = doc_map(doc_get(root, "actors"), in->found);
    const doc_value *given = doc_require(root, "agents", in->found), *agents = doc_map(given, in->found);
    if (given && (given->kind == DOC_NULL || (agents && !agents->count)))
        doc_fail(given, in->found, "a scenario needs at least one agent");
    scenario->first_actors.items = scenario_alloc_items(in, actors, agents ? agents->count : 0, sizeof(actor_change));
    scenario->agents.items = scenario_alloc_items(in, agents, 0, sizeof(scenario_agent));
    if (!scenario->first_actors.items || !scenario->agents.items)
        return;
    DOC_EACH (each, actors) {
        doc_value name = doc_key(each);
        actor_change change = read_change(in, each, scenario_intern_name(in, &scenario->actors, &name));
        scenario->first_actors.items[scenario->first_actors.count++] = change;
    }
    DOC_EACH (each, agents) {
        scenario_agent agent = read_agent(in, each);
        scenario->agents.items[scenario->agents.count++] = agent;
    }
}

static void check_removal(scenario_reader *in, const doc_value *name, name_table *removed)
{
    name_id actor = names_find(&in->scenario->actors, span_of(name->text));
    const scenario_agent *agent = actor ? agent_on(in->scenario, actor - 1) : NULL;
    if (!actor)
        doc_fail(name, in->found, "there is no actor '%s' to remove at this tick", name->text);
    else if (agent)
        doc_fail(name, in->found, "actor '%s' belongs to agent '%s' and cannot be removed", name->text, agent->name);
    else
        scenario_intern_name(in, removed, name);
}

static change_list read_changes(scenario_reader *in, const doc_value *value, name_table *removed)
{
    const doc_value *members = doc_map(value, in->found);
    change_list changes = {scenario_alloc_items(in, members, 0, sizeof(actor_change)), 0};
    if (!changes.items)
        return changes;
    DOC_EACH (each, members) {
        doc_value name = doc_key(each);
        if (names_find(removed, span_of(name.text)))
            doc_fail(&name, in->found, "actor '%s' has been removed by this tick", name.text);
        else if (each->kind == DOC_NULL)
            check_removal(in, &name, removed);
        actor_change change = read_change(in, each, scenario_intern_name(in, &in->scenario->actors, &name));
        change.removes = each->kind == DOC_NULL;
        changes.items[changes.count++] = change;
    }
    return changes;
}

void read_actor_changes(scenario_reader *in)
{
    name_table removed = {0};
    ARRAY_EACH (entry, in->scenario->script)
        entry->changes = read_changes(in, doc_get(entry->source, "actors"), &removed);
    names_free(&removed);
}
