/* What the page may ask the daemon. The table below is all of it: no operation's name comes from a browser. */
#include "cli/view/queries.h"

#include "cli/client/connect.h"
#include "core/base/array.h"
#include "nav/nav.h"

#define JSON "application/json"
/* The size of a JSON header as 32 bits, that header, and then records from a multiple of 8 bytes. */
#define PACKET "application/octet-stream"

/* `arguments` holds the query's parameters. */
typedef bool query_fn(copse_client *client, const char *operation, json_t *arguments, buffer *out, error *err);

static bool request(copse_client *client, const char *operation, const json_t *arguments, copse_reply *reply,
                    error *err)
{
    char *text = json_dumps(arguments, JSON_COMPACT);
    if (!text)
        return FAIL_MEMORY(err);
    copse_status status = copse_request(client, operation, text, NULL, reply);
    free(text);
    return !status || FAIL(err, (error_code)status, "%s", copse_error_text(client));
}

static void put_packet_header(buffer *out, const char *json)
{
    size_t size = strlen(json), padding = -(sizeof(uint32_t) + size) % 8;
    buffer_put_u32(out, (uint32_t)(size + padding));
    buffer_printf(out, "%s%*s", json, (int)padding, "");
}

static bool pass_json(copse_client *client, const char *operation, json_t *arguments, buffer *out, error *err)
{
    copse_reply reply;
    if (!request(client, operation, arguments, &reply, err))
        return false;
    buffer_put(out, reply.json, strlen(reply.json));
    return true;
}

static bool pass_packet(copse_client *client, const char *operation, json_t *arguments, buffer *out, error *err)
{
    copse_reply reply;
    if (!request(client, operation, arguments, &reply, err))
        return false;
    put_packet_header(out, reply.json);
    buffer_put(out, reply.bytes.data, reply.bytes.size);
    return true;
}

static json_t *request_json(copse_client *client, const char *operation, const json_t *arguments, error *err)
{
    copse_reply reply;
    if (!request(client, operation, arguments, &reply, err))
        return NULL;
    json_t *answer = json_loads(reply.json, 0, NULL);
    if (!answer)
        error_set(err, ERROR_MEMORY, "out of memory");
    return answer;
}

static bool pass_metrics(copse_client *client, const char *operation, json_t *arguments, buffer *out, error *err)
{
    copse_reply reply;
    if (!request(client, operation, arguments, &reply, err))
        return false;
    buffer_put(out, reply.bytes.data, reply.bytes.size);
    return true;
}

/* A record is floats: the number of corners, the area, 1 for a one-way link, and each corner's x, y and z. */
static void put_mesh(const nav_view *view, buffer *out)
{
    const nav_mesh *mesh = nav_view_mesh(view);
    const nav_info *info = nav_mesh_info(mesh);
    json_t *areas = json_array();
    for (uint32_t area = 0; area < info->areas; area++)
        out->failed |= json_array_append_new(areas, json_string(nav_mesh_area_name(mesh, area))) != 0;
    json_t *header = json_pack("{so}", "areas", areas);
    char *text = json_dumps(header, JSON_COMPACT);
    out->failed |= !text;
    put_packet_header(out, text ? text : "");
    free(text);
    json_decref(header);
    for (uint32_t i = 0; i < info->polygons + info->links; i++) {
        nav_polygon polygon = nav_view_polygon(view, i);
        float about[] = {(float)polygon.corner_count, (float)polygon.area, polygon.one_way ? 1.0f : 0.0f};
        buffer_put(out, about, sizeof about);
        buffer_put(out, polygon.corners, polygon.corner_count * sizeof *polygon.corners);
    }
}

/* The mesh as the world sees it: of its revision unless one is given, in its axes and unit. */
static bool pass_mesh(copse_client *client, const char *operation, json_t *arguments, buffer *out, error *err)
{
    json_t *named = json_pack("{ss}", "world", member_text(arguments, "world"));
    json_t *world = request_json(client, "world.show", named, err);
    json_decref(named);
    if (!world)
        return false;
    up_axis up = strcmp(member_text(world, "up"), up_axis_names[UP_Y]) == 0 ? UP_Y : UP_Z;
    length_unit unit = strcmp(member_text(world, "unit"), length_unit_names[UNIT_M]) == 0 ? UNIT_M : UNIT_CM;
    const json_t *timed = json_object_get(arguments, "revision") ? arguments : world;
    json_t *wanted =
        json_pack("{ss sI}", "name", member_text(arguments, "nav"), "revision", member_integer(timed, "revision"));
    copse_reply reply;
    nav_mesh *mesh = request(client, operation, wanted, &reply, err)
                         ? nav_mesh_load((span){reply.bytes.data, reply.bytes.size}, err)
                         : NULL;
    nav_view *view = mesh ? nav_view_new(mesh, up, unit, err) : NULL;
    bool found = view;
    if (found)
        put_mesh(view, out);
    nav_view_free(view);
    nav_mesh_free(mesh);
    json_decref(wanted);
    json_decref(world);
    return found;
}

/* The page jumps to decisions, and passes over the changes of keys. */
static bool pass_decisions(copse_client *client, const char *operation, json_t *arguments, buffer *out, error *err)
{
    return (json_object_set_new(arguments, "without_keys", json_true()) == 0 || FAIL_MEMORY(err)) &&
           pass_json(client, operation, arguments, out, err);
}

typedef struct view_query {
    const char *path, *operation, *media_type;
    query_fn *answer;
    /* A name after "?" is an optional text, and one after "#" an optional whole number. A query that takes a cursor may
     * answer with one, so that no long look into the past holds up this server's thread. */
    const char *parameters[8];
} view_query;

static const view_query queries[] = {
    {"/metrics", "metrics", "text/plain; version=0.0.4; charset=utf-8", pass_metrics, {NULL}},
    {"/api/worlds", "world.list", JSON, pass_json, {NULL}},
    {"/api/past", "world.past", JSON, pass_json, {"world"}},
    {"/api/frame", "agent.frame", PACKET, pass_packet, {"world", "?actor", "?node", "#nth", "#at", "#cursor"}},
    {"/api/mesh", "nav.get", PACKET, pass_mesh, {"world", "nav", "#revision"}},
    {"/api/agent", "agent.show", JSON, pass_json, {"world", "actor", "#at", "#cursor"}},
    {"/api/search", "actor.search", JSON, pass_json, {"world", "text", "#at", "#cursor"}},
    {"/api/decisions",
     "agent.history",
     JSON,
     pass_decisions,
     {"world", "actor", "#from", "#to", "#first", "#limit", "#cursor"}},
};

/* NULL unless it is all digits, and not too many. */
static json_t *number_of(const char *text)
{
    enum { MOST_DIGITS = 18 };
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= MOST_DIGITS && !text[digits] ? json_integer(strtoll(text, NULL, 10)) : NULL;
}

static bool read_parameters(const view_query *query, struct MHD_Connection *connection, json_t *arguments, error *err)
{
    for (const char *const *each = query->parameters; *each; each++) {
        bool is_number = **each == '#', is_optional = is_number || **each == '?';
        const char *name = *each + is_optional, *value = NULL;
        size_t size = 0;
        if (strcmp(name, "cursor") == 0 && json_object_set_new(arguments, "progress", json_true()) != 0)
            return FAIL_MEMORY(err);
        MHD_lookup_connection_value_n(connection, MHD_GET_ARGUMENT_KIND, name, strlen(name), &value, &size);
        if (!value && is_optional)
            continue;
        if (!value || strlen(value) != size ||
            json_object_set_new(arguments, name, is_number ? number_of(value) : json_string(value)) != 0)
            return FAIL(err, ERROR_INVALID, "%s needs the parameter %s, as %s", query->path, name,
                        is_number ? "a whole number" : "UTF-8 text");
    }
    return true;
}

static unsigned status_of(error_code code)
{
    switch (code) {
    case ERROR_INVALID:
        return MHD_HTTP_BAD_REQUEST;
    case ERROR_NOT_FOUND:
    case ERROR_STALE:
        return MHD_HTTP_NOT_FOUND;
    case ERROR_NO_DAEMON:
    case ERROR_TIMEOUT:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_BAD_GATEWAY;
    }
}

bool view_answer_query(const char *path, struct MHD_Connection *connection, copse_client *client, view_answer *answer)
{
    const view_query *query = queries;
    while (query < queries + COUNT_OF(queries) && strcmp(query->path, path) != 0)
        query++;
    if (query == queries + COUNT_OF(queries))
        return false;
    json_t *arguments = json_object();
    error err;
    answer->media_type = query->media_type;
    if (!read_parameters(query, connection, arguments, &err) ||
        !query->answer(client, query->operation, arguments, &answer->body, &err)) {
        answer->status = status_of(err.code);
        answer->media_type = "text/plain; charset=utf-8";
        buffer_printf(&answer->body, "%s\n", err.text);
    }
    json_decref(arguments);
    return true;
}
