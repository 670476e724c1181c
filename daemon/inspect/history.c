#include "daemon/inspect/history.h"

#include "daemon/inspect/history_table.h"

#include "core/base/file.h"
#include "core/base/hash.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/world/admin_changes.h"
#include "schema/wire/endpoint.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { HISTORY_BYTES = 64 << 20 };

typedef struct history {
    history_table kept;
    bool unsaved;
    uint64_t actor_id; /* Whose decisions of this tick are being gathered. */
    ARRAY(decision) gathered;
} history;

/* ---- The file ---- */

/* A world's name may hold slashes, so the file is called after its hash. */
static const char *path_of(const live_world *world, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" ENDPOINT_HISTORY_PREFIX "%016" PRIx64, world->set->settings->state,
             hash_add_span(0, span_of(world->name)));
    return path;
}

static void read_file(const live_world *world, history_table *kept)
{
    char path[PATH_MAX];
    buffer bytes = {0};
    error err;
    if (access(path_of(world, path), F_OK) != 0)
        return;
    if (!file_read(path, (size_t)4 * HISTORY_BYTES, &bytes, &err))
        log_warning("world \"%s\" starts a new history: %s", world->name, err.text);
    else if (!history_table_read(kept, buffer_span(&bytes)))
        log_warning("world \"%s\" starts a new history: %s is damaged", world->name, path);
    buffer_free(&bytes);
}

void history_save(live_world *world)
{
    history *past = world->inspection.history;
    if (!past || !past->unsaved)
        return;
    past->unsaved = false;
    char path[PATH_MAX];
    if (world->header.persist == PERSIST_NONE) {
        unlink(path_of(world, path));
        return;
    }
    buffer bytes = {0};
    error err;
    history_table_write(&past->kept, &bytes);
    if (!(bytes.failed ? FAIL_MEMORY(&err) : file_write(path_of(world, path), buffer_span(&bytes), &err)))
        log_warning("the history of world \"%s\" could not be saved: %s", world->name, err.text);
    buffer_free(&bytes);
}

/* ---- Beginning and ending ---- */

void history_resume(live_world *world)
{
    struct inspection *inspection = &world->inspection;
    if (!inspection->history_length || inspection->history)
        return;
    inspection->history = calloc(1, sizeof *inspection->history);
    if (!inspection->history)
        return;
    inspection->history->kept = (history_table){.length = inspection->history_length, .budget = HISTORY_BYTES};
    read_file(world, &inspection->history->kept);
    sim_trace_all(world->sim, true);
}

static void free_history(live_world *world)
{
    history *past = world->inspection.history;
    if (!past)
        return;
    sim_trace_all(world->sim, false);
    history_table_free(&past->kept);
    ARRAY_FREE(past->gathered);
    free(past);
    world->inspection.history = NULL;
}

void history_close(live_world *world)
{
    history_save(world);
    free_history(world);
}

void history_choose_length(live_world *world, uint32_t length)
{
    struct inspection *inspection = &world->inspection;
    char path[PATH_MAX];
    if (!length || !inspection->history_length) {
        free_history(world);
        unlink(path_of(world, path));
    }
    inspection->history_length = length;
    history_resume(world);
    if (inspection->history) {
        history_table_set_length(&inspection->history->kept, length);
        inspection->history->unsaved = true;
    }
}

/* ---- Ticks ---- */

static void file_gathered(const live_world *world, history *past)
{
    if (!past->gathered.count)
        return;
    sim_actor body = {0};
    sim_get_actor(world->sim, sim_find_actor(world->sim, past->actor_id), &body, NULL);
    history_table_add(&past->kept, past->actor_id, body.name, past->gathered.items, past->gathered.count);
    past->gathered.count = 0;
    past->unsaved = true;
}

void history_take(live_world *world, const decision *made, uint64_t actor_id)
{
    history *past = world->inspection.history;
    if (actor_id != past->actor_id)
        file_gathered(world, past);
    past->actor_id = actor_id;
    (void)ARRAY_PUSH(past->gathered, *made);
}

static bool is_there(void *context, uint64_t actor_id)
{
    return sim_find_actor(context, actor_id).generation;
}

void history_after_tick(live_world *world)
{
    file_gathered(world, world->inspection.history);
    history_table_fit(&world->inspection.history->kept, is_there, world->sim);
}

/* ---- Operations ---- */

bool agent_history(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    char text[LIMIT_NAME_BYTES + 1];
    int64_t limit = HISTORY_MOST_LENGTH;
    if (!actor_argument(request, text, err) ||
        !request_integer(request, "limit", OPTIONAL, 1, HISTORY_MOST_LENGTH, &limit, err))
        return false;
    if (!world->inspection.history_length)
        return FAIL(err, ERROR_INVALID, "world \"%s\" keeps no history; `copse world history` turns it on",
                    world->name);
    inspection_stay(world);
    history_resume(world);
    if (!world->inspection.history)
        return FAIL_MEMORY(err);
    const history_table *kept = &world->inspection.history->kept;
    sim_actor body = {.name = {"", 0}};
    bool present = sim_get_actor(world->sim, actor_by_text(world->sim, text), &body, NULL);
    const agent_history_row *row = present ? history_table_by_id(kept, body.id) : history_table_by_name(kept, text);
    if (!present && !row && id_from_text(text, &body.id))
        row = history_table_by_id(kept, body.id);
    if (!present && !row)
        return FAIL(err, ERROR_NOT_FOUND, "world \"%s\" has no actor \"%s\", and no history of one", world->name, text);
    if (!present)
        body = (sim_actor){.id = row->actor_id, .name = span_of(row->name ? row->name : "")};
    json_t *fields = json_pack("{so ss% sb sI so}", "actor_id", json_of_id(body.id), "actor", body.name.bytes,
                               body.name.size, "removed", !present, "length", (json_int_t)kept->length, "decisions",
                               json_of_history_row(row, limit < kept->length ? (uint32_t)limit : kept->length));
    request_reply(request, json_stamped(world, fields));
    return true;
}

bool world_history(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t length = 0;
    if (!request_integer(request, "length", NEEDED, 0, HISTORY_MOST_LENGTH, &length, err))
        return false;
    change_history(world, request, (uint32_t)length, json_pack("{sI}", "length", (json_int_t)length));
    return true;
}
