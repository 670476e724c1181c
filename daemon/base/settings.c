#include "daemon/base/settings.h"

#include "core/base/limits.h"
#include "core/base/quota.h"
#include "daemon/base/listen_address.h"
#include "schema/doc/document.h"

#include <grp.h>
#include <stdio.h>

#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { MIB_SHIFT = 20 };

struct settings settings_default(void)
{
    const char *simd = getenv("COPSE_SIMD");
    return (struct settings){.scalar = simd && strcasecmp(simd, "scalar") == 0,
                             .checkpoint_micros = 5 * MICROS_PER_SECOND,
                             .history_bytes = UINT64_C(4096) << MIB_SHIFT,
                             .most_actors = 2000000,
                             .most_worlds = 1024,
                             .most_sessions = 1024,
                             .most_shared_bytes = UINT64_C(1024) << MIB_SHIFT,
                             .most_request_bytes = UINT64_C(256) << MIB_SHIFT,
                             .most_log_entries = 100000,
                             .kept_revisions = 100,
                             .log_level = LEVEL_INFO,
                             .heartbeat_micros = 10 * MICROS_PER_SECOND,
                             .lease_micros = 5 * MICROS_PER_SECOND};
}

void settings_free(struct settings *settings)
{
    arena_free(&settings->storage);
}

static void read_count(const doc_value *value, int64_t least, int64_t most, uint32_t *count, report *found)
{
    int64_t number = *count;
    doc_integer(value, least, most, &number, found);
    *count = (uint32_t)number;
}

static void read_mib(const doc_value *value, int64_t least, int64_t most, uint64_t *bytes, report *found)
{
    int64_t mib = (int64_t)(*bytes >> MIB_SHIFT);
    doc_integer(value, least, most, &mib, found);
    *bytes = (uint64_t)mib << MIB_SHIFT;
}

static void read_seconds(const doc_value *value, double least, double most, int64_t *micros, report *found)
{
    double seconds;
    if (value && doc_number(value, least, most, &seconds, found))
        micros_from_seconds(seconds, micros);
}

/* With `beside`, it is a path, and a relative one starts from that file's folder. */
static void read_text(struct settings *settings, const doc_value *value, const char *beside, const char **text,
                      report *found)
{
    const char *given = NULL;
    if (!doc_text(value, &given, found) || !given)
        return;
    const char *slash = beside && given[0] != '/' ? strrchr(beside, '/') : NULL;
    int folder_length = slash ? (int)(slash - beside) + 1 : 0;
    size_t size = (size_t)folder_length + strlen(given) + 1;
    char *copy = arena_alloc(&settings->storage, size, 1);
    if (!copy || !*given) {
        doc_fail(value, found, copy ? "must not be empty" : "out of memory");
        return;
    }
    snprintf(copy, size, "%.*s%s", folder_length, slash ? beside : "", given);
    *text = copy;
}

static void read_limits(struct settings *settings, const doc_value *limits, report *found)
{
    doc_check_fields(limits, FIELDS("actors", "worlds", "sessions", "shared_mib", "request_mib"), found);
    read_count(doc_get(limits, "actors"), 1, 1 << 24, &settings->most_actors, found);
    read_count(doc_get(limits, "worlds"), 1, 1 << 16, &settings->most_worlds, found);
    read_count(doc_get(limits, "sessions"), 1, 1 << 16, &settings->most_sessions, found);
    read_mib(doc_get(limits, "shared_mib"), 1, 1 << 16, &settings->most_shared_bytes, found);
    read_mib(doc_get(limits, "request_mib"), 1, 2047, &settings->most_request_bytes, found);
}

static void read_log(struct settings *settings, const doc_value *log, report *found)
{
    int level = (int)settings->log_level, format = (int)settings->log_format;
    doc_check_fields(log, FIELDS("level", "format", "entries"), found);
    doc_choice(doc_get(log, "level"), log_level_names, &level, found);
    doc_choice(doc_get(log, "format"), log_format_names, &format, found);
    read_count(doc_get(log, "entries"), 1, 100000000, &settings->most_log_entries, found);
    settings->log_level = (log_level)level;
    settings->log_format = (log_format)format;
}

static void read_group(struct settings *settings, const doc_value *value, report *found)
{
    const char *name = NULL;
    if (!doc_name(value, &name, found) || !name)
        return;
    const struct group *known = getgrnam(name);
    settings->has_group = true;
    if (known)
        settings->group = known->gr_gid;
    else if (name[strspn(name, "0123456789")])
        doc_fail(value, found, "this system has no group '%s'", name);
    else
        read_count(value, 0, UINT32_MAX - 1, &settings->group, found);
}

static void read_client(struct settings *settings, const doc_value *value, report *found)
{
    allowed_client *client = &settings->clients[settings->client_count++];
    doc_check_fields(value, FIELDS("name", "key", "access"), found);
    read_text(settings, doc_require(value, "name", found), NULL, &client->name, found);
    int access = 0;
    doc_choice(doc_require(value, "access", found), FIELDS("read_only", "full"), &access, found);
    client->read_only = access == 0;
    const doc_value *key = doc_require(value, "key", found);
    if (key && !key_from_text(key->text, client->public_key)) {
        doc_fail(key, found, "must be a public key of 64 hexadecimal digits, as `copse keygen` prints");
        return;
    }
    for (const allowed_client *earlier = settings->clients; key && earlier < client; earlier++)
        if (memcmp(earlier->public_key, client->public_key, KEY_BYTES) == 0)
            doc_fail(key, found, "an earlier client has the same");
}

static void read_clients(struct settings *settings, const doc_value *list, report *found)
{
    if (!list)
        return;
    settings->client_count = 0;
    settings->clients = arena_alloc(&settings->storage, list->count, sizeof *settings->clients);
    if (!settings->clients) {
        doc_fail(list, found, "out of memory");
        return;
    }
    DOC_EACH (each, list) {
        if (each->kind == DOC_MAP)
            read_client(settings, each, found);
        else
            doc_fail(each, found, "a client needs a name, a key and its access");
    }
}

bool settings_read(struct settings *settings, const char *file, span text, report *found)
{
    document doc = {0};
    if (!document_parse(&doc, text, file, found))
        return false;
    const doc_value *root = doc_map(&doc.root, found);
    doc_check_fields(root,
                     FIELDS("state", "workers", "checkpoint_seconds", "history_mib", "keep_revisions", "path_budget",
                            "limits", "log", "group", "listen", "key_file", "clients", "heartbeat_seconds", "fleet",
                            "host_name", "lease_seconds"),
                     found);
    read_text(settings, doc_get(root, "state"), file, &settings->state, found);
    read_count(doc_get(root, "workers"), 0, MOST_WORKERS, &settings->workers, found);
    read_seconds(doc_get(root, "checkpoint_seconds"), 0.001, 86400, &settings->checkpoint_micros, found);
    read_mib(doc_get(root, "history_mib"), 0, 1 << 30, &settings->history_bytes, found);
    read_count(doc_get(root, "keep_revisions"), 2, 1000000, &settings->kept_revisions, found);
    read_count(doc_get(root, "path_budget"), 0, INT32_MAX, &settings->path_budget, found);
    read_limits(settings, doc_map(doc_get(root, "limits"), found), found);
    read_log(settings, doc_map(doc_get(root, "log"), found), found);
    read_group(settings, doc_get(root, "group"), found);
    read_text(settings, doc_get(root, "listen"), NULL, &settings->listen, found);
    read_text(settings, doc_get(root, "key_file"), file, &settings->key_file, found);
    read_clients(settings, doc_list(doc_get(root, "clients"), found), found);
    read_seconds(doc_get(root, "heartbeat_seconds"), 0.1, 3600, &settings->heartbeat_micros, found);
    read_text(settings, doc_get(root, "fleet"), NULL, &settings->fleet, found);
    if (doc_name(doc_get(root, "host_name"), &(const char *){NULL}, found))
        read_text(settings, doc_get(root, "host_name"), NULL, &settings->host_name, found);
    read_seconds(doc_get(root, "lease_seconds"), 0.5, 3600, &settings->lease_micros, found);
    document_free(&doc);
    return !found->errors;
}

static bool settle_listen(struct settings *settings, error *err)
{
    const char *given = settings->listen;
    listen_address address;
    if (!listen_address_find(given, &address, err))
        return false;
    if (!address.is_loopback && !settings->key_file)
        return FAIL(err, ERROR_INVALID,
                    "listen: %s reaches beyond loopback, so the settings need key_file and clients; see `copse keygen "
                    "--help`",
                    given);
    if (!settings->key_file != !settings->client_count)
        return FAIL(err, ERROR_INVALID, "listen: encryption needs both key_file and at least one entry in clients");
    settings->listen = arena_text(&settings->storage, address.endpoint, strlen(address.endpoint));
    return settings->listen || FAIL_MEMORY(err);
}

bool settings_settle(struct settings *settings, error *err)
{
    if (!settings->workers)
        settings->workers = usable_cores() < MOST_WORKERS ? usable_cores() : MOST_WORKERS;
    if (!settings->state) {
        buffer folder = {0};
        endpoint_default_folder(&folder);
        settings->state = folder.failed ? NULL : arena_text(&settings->storage, folder.bytes, folder.size);
        buffer_free(&folder);
    }
    if (!settings->state)
        return FAIL_MEMORY(err);
    if (strstr(settings->state, "://"))
        return FAIL(err, ERROR_INVALID, "the state must be a folder; give \"%s\" to --listen", settings->state);
    struct sockaddr_un address;
    return endpoint_address(settings->state, ENDPOINT_REQUESTS, &address, err) &&
           (!settings->listen || settle_listen(settings, err));
}
