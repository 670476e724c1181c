/* Nodes and their params. */
#include "libclient/world/session.h"

#include "schema/wire/json_text.h"

static mirror_node *node_of(const copse_world *world, copse_node node)
{
    return node && node <= world->mirror.nodes.count ? &world->mirror.nodes.items[node - 1] : NULL;
}

const char *copse_node_name(const copse_world *world, copse_node node)
{
    return node_of(world, node) ? node_of(world, node)->name : "";
}

const char *copse_node_type(const copse_world *world, copse_node node)
{
    return node_of(world, node) ? node_of(world, node)->type : "";
}

copse_node copse_node_parent(const copse_world *world, copse_node node)
{
    return node_of(world, node) ? node_of(world, node)->parent : 0;
}

const char *copse_params_json(const copse_world *world, copse_node node)
{
    return node_of(world, node) && *node_of(world, node)->params ? node_of(world, node)->params : "{}";
}

static json_t *member_of(json_t *holder, const char *name, size_t length)
{
    if (!json_is_array(holder))
        return json_object_getn(holder, name, length);
    bool is_index = length && strspn(name, "0123456789") == length;
    return is_index ? json_array_get(holder, strtoul(name, NULL, 10)) : NULL;
}

static json_t *find_param(const copse_world *world, copse_node node, const char *name)
{
    mirror_node *known = node_of(world, node);
    if (!known || !name)
        return NULL;
    if (!known->parsed)
        known->parsed = json_text_read(span_of(copse_params_json(world, node)), &(json_error_t){0});
    for (json_t *holder = known->parsed; holder;) {
        /* A name with a dot in it goes before a path. */
        json_t *whole = member_of(holder, name, strlen(name));
        const char *dot = strchr(name, '.');
        if (whole || !dot)
            return whole;
        holder = member_of(holder, name, (size_t)(dot - name));
        name = dot + 1;
    }
    return NULL;
}

bool copse_param_bool(const copse_world *world, copse_node node, const char *name, bool fallback)
{
    json_t *param = find_param(world, node, name);
    return json_is_boolean(param) ? json_is_true(param) : fallback;
}

int64_t copse_param_int(const copse_world *world, copse_node node, const char *name, int64_t fallback)
{
    json_t *param = find_param(world, node, name);
    double real = json_real_value(param);
    /* Such as 1e3, or 2.0. */
    if (json_is_real(param) && real > -0x1p63 && real < 0x1p63 && real == (double)(int64_t)real)
        return (int64_t)real;
    return json_is_integer(param) ? json_integer_value(param) : fallback;
}

double copse_param_number(const copse_world *world, copse_node node, const char *name, double fallback)
{
    json_t *param = find_param(world, node, name);
    return json_is_number(param) ? json_number_value(param) : fallback;
}

const char *copse_param_text(const copse_world *world, copse_node node, const char *name, const char *fallback)
{
    json_t *param = find_param(world, node, name);
    return json_is_string(param) ? json_string_value(param) : fallback;
}

copse_vec3 copse_param_vector(const copse_world *world, copse_node node, const char *name, copse_vec3 fallback)
{
    json_t *param = find_param(world, node, name);
    double x, y, z;
    if (!param || json_unpack(param, "[FFF!]", &x, &y, &z) != 0)
        return fallback;
    return (copse_vec3){(float)x, (float)y, (float)z};
}

size_t copse_param_count(const copse_world *world, copse_node node, const char *name)
{
    return json_array_size(find_param(world, node, name));
}

copse_name copse_param_key(const copse_world *world, copse_node node, const char *name)
{
    json_t *param = find_param(world, node, name);
    const char *key = json_object_size(param) == 1 ? json_string_value(json_object_get(param, "key")) : NULL;
    return key ? names_find(&world->mirror.names, span_of(key)) : 0;
}
