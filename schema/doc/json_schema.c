/* Jansson's packers fail on a NULL part and release the others, so a failure anywhere comes out at the top. */
#include "schema/doc/json_schema.h"

#include "core/base/limits.h"
#include "core/tree/def.h"
#include "core/tree/types/node_table.h"

/* These two take over both references. */
static json_t *with(json_t *object, const char *name, json_t *member)
{
    if (json_object_set_new(object, name, member) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *plus(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *refer(const char *definition)
{
    return json_pack("{s:s+}", "$ref", "#/definitions/", definition);
}

static json_t *list_of(json_t *item)
{
    return json_pack("{s:s, s:o}", "type", "array", "items", item);
}

static json_t *one_of_names(const char *const *names, uint32_t permitted, bool also_ai)
{
    json_t *values = json_array();
    for (unsigned i = 0; names[i]; i++) {
        if (has_bit(permitted, i))
            values = plus(values, json_string(names[i]));
        if (has_bit(permitted, i) && also_ai)
            values = plus(values, json_pack("s+", names[i], "_ai"));
    }
    return json_pack("{s:o}", "enum", values);
}

static json_t *either(json_t *first, json_t *second)
{
    return json_pack("{s:[o, o]}", "anyOf", first, second);
}

static json_t *amount(const char *type, json_int_t least, json_int_t most)
{
    json_t *number = json_pack("{s:s}", "type", type);
    if (least >= 0)
        number = with(number, "minimum", json_integer(least));
    if (most >= 0)
        number = with(number, "maximum", json_integer(most));
    return either(number, refer("key_reference"));
}

/* Draft 7 ignores whatever stands beside a $ref. */
static json_t *name_schema(bool may_be_null)
{
    return may_be_null ? either(refer("name"), json_pack("{s:s}", "type", "null"))
                       : json_pack("{s:[o]}", "allOf", refer("name"));
}

static json_t *param_schema(const param_info *info)
{
    switch (info->kind) {
    case PARAM_BOOL:
        return json_pack("{s:s}", "type", "boolean");
    case PARAM_CHOICE:
        return one_of_names(info->choices, info->permitted, false);
    case PARAM_TIME:
        return amount("number", info->may_be_negative ? -1 : 0, LIMIT_DURATION_MICROS / MICROS_PER_SECOND);
    case PARAM_LENGTH:
        return amount("number", 0, -1);
    case PARAM_ANGLE:
        return amount("number", 0, ANGLE_MOST_DEGREES);
    case PARAM_COUNT:
        return amount("integer", 1, COUNT_MOST);
    case PARAM_NUMBER:
        return either(json_pack("{s:s, s:f, s:f}", "type", info->is_whole ? "integer" : "number", "minimum",
                                info->least, "maximum", info->most),
                      refer("key_reference"));
    case PARAM_KEY:
    case PARAM_NAME:
        return name_schema(!info->required && !info->fallback);
    case PARAM_KEYS:
    case PARAM_TAGS:
        return list_of(refer("name"));
    case PARAM_EVENTS:
        return list_of(one_of_names(event_kind_names, info->permitted, true));
    case PARAM_PARTS:
        return info->parts->most ? with(list_of(refer(info->parts->name)), "maxItems", json_integer(info->parts->most))
                                 : json_pack("{s:[o]}", "allOf", refer(info->parts->name));
    case PARAM_GAME_MAP:
        return json_pack("{s:s}", "type", "object");
    default:
        return json_object();
    }
}

static json_t *described_param(const param_info *info)
{
    return with(param_schema(info), "description",
                info->fallback ? json_sprintf("%s Default: %s.", info->about, info->fallback)
                               : json_string(info->about));
}

static json_t *closed_map(json_t *properties, json_t *required)
{
    return json_pack("{s:s, s:o, s:o, s:b}", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", false);
}

/* Takes over `fields` and `*required`, and adds the type's parameters to both. */
static json_t *with_params(json_t *fields, json_t **required, const node_type *type)
{
    PARAMS_EACH (info, type) {
        fields = with(fields, info->name, described_param(info));
        if (info->required)
            *required = plus(*required, json_string(info->name));
    }
    return fields;
}

static json_t *type_schema(const node_type *type)
{
    json_t *required = json_array();
    json_t *fields = with_params(json_pack("{s:{s:s}, s:o}", "type", "description", type->about, "name", refer("name")),
                                 &required, type);
    if (type->role <= ROLE_TASK) {
        fields = with(fields, "decorators", list_of(refer("decorator")));
        fields = with(fields, "services", list_of(refer("service")));
    }
    if (type->role == ROLE_COMPOSITE || type->takes_operands) {
        bool nodes = type->role == ROLE_COMPOSITE, two = type->is_parallel;
        json_t *list = with(list_of(refer(nodes ? "node" : "operand")), "minItems", json_integer(two ? 2 : 1));
        fields = with(fields, nodes ? "children" : "of", two ? with(list, "maxItems", json_integer(2)) : list);
        required = plus(required, json_string(nodes ? "children" : "of"));
    }
    return closed_map(fields, required);
}

static json_t *having_type(json_t *names)
{
    return json_pack("{s:s, s:[s], s:{s:{s:o}}}", "type", "object", "required", "type", "properties", "type", "enum",
                     names);
}

static json_t *case_of(const node_type *type, json_t *schema)
{
    return json_pack("{s:{s:[s], s:{s:{s:s}}}, s:o}", "if", "required", "type", "properties", "type", "const",
                     type->name, "then", schema);
}

static json_t *part_schema(const part_set *set, const node_type *type)
{
    json_t *required = json_array();
    json_t *fields = parts_have_types(set) ? json_pack("{s:{s:s}}", "type", "description", type->about) : json_object();
    fields = with_params(fields, &required, type);
    return closed_map(fields, required);
}

static json_t *parts_schema(const part_set *set)
{
    if (!parts_have_types(set))
        return part_schema(set, set->types);
    json_t *names = json_array(), *cases = json_array();
    for (const node_type *type = set->types; type->name; type++) {
        names = plus(names, json_string(type->name));
        cases = plus(cases, case_of(type, part_schema(set, type)));
    }
    return with(having_type(names), "allOf", cases);
}

/* `roles` has a bit for each node_role. */
static json_t *typed_as(uint32_t roles, bool operands_only)
{
    json_t *names = json_array();
    NODE_TYPES_EACH (type)
        if (has_bit(roles, type->role) && (!operands_only || type->is_condition))
            names = plus(names, json_string(type->name));
    return having_type(names);
}

/* if/then, not oneOf, so that an editor reports the one wrong field. */
static json_t *item_schema(uint32_t roles)
{
    json_t *cases = json_array();
    NODE_TYPES_EACH (type)
        if (has_bit(roles, type->role))
            cases = plus(cases, case_of(type, type_schema(type)));
    return with(typed_as(roles, false), "allOf", cases);
}

static json_t *narrowed(const char *definition, json_t *types)
{
    return json_pack("{s:[o, o]}", "allOf", refer(definition), types);
}

static json_t *definitions(void)
{
    json_t *declaration = json_pack("{s:o, s:{}, s:o}", "type", refer("key_type"), "default", "values",
                                    with(list_of(refer("name")), "minItems", json_integer(1)));
    declaration = with(declaration, "shared", one_of_names(share_scope_names, ~(1U << SCOPE_ACTOR), false));
    json_t *all = json_pack("{s:{s:[s, s, s], s:s, s:i}}", "name", "type", "string", "number", "boolean", "pattern",
                            "^[^ ]+$", "maxLength", LIMIT_NAME_BYTES);
    all = with(all, "key_type", one_of_names(key_type_names, UINT32_MAX, false));
    all = with(all, "key", either(refer("key_type"), closed_map(declaration, json_pack("[s]", "type"))));
    all = with(all, "key_reference", closed_map(json_pack("{s:o}", "key", refer("name")), json_pack("[s]", "key")));
    all = with(all, "node", item_schema(1U << ROLE_COMPOSITE | 1U << ROLE_TASK));
    all = with(all, "decorator", item_schema(1U << ROLE_DECORATOR));
    all = with(all, "operand", narrowed("decorator", typed_as(1U << ROLE_DECORATOR, true)));
    NODE_TYPES_EACH (type)
        PARAMS_EACH (info, type)
            if (info->parts)
                all = with(all, info->parts->name, parts_schema(info->parts));
    return with(all, "service", item_schema(1U << ROLE_SERVICE));
}

json_t *tree_json_schema(void)
{
    json_t *fields = json_pack("{s:{s:s}, s:o}", "$schema", "type", "string", "tree", refer("name"));
    fields = with(fields, "unit", one_of_names(length_unit_names, UINT32_MAX, false));
    fields = with(fields, "allow_unused_keys", json_pack("{s:s}", "type", "boolean"));
    fields =
        with(fields, "blackboard", json_pack("{s:s, s:o}", "type", "object", "additionalProperties", refer("key")));
    fields = with(fields, "root", narrowed("node", typed_as(1U << ROLE_COMPOSITE, false)));
    json_t *schema = closed_map(fields, json_pack("[s, s]", "tree", "root"));
    schema = with(schema, "$schema", json_string("http://json-schema.org/draft-07/schema#"));
    schema = with(schema, "title", json_string("Copse behaviour tree"));
    return with(schema, "definitions", definitions());
}
