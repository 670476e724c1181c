/* copsed: its options, and starting and stopping its parts in order. */
#include "core/base/file.h"
#include "core/base/limits.h"
#include "core/base/version.h"
#include "daemon/base/descriptors.h"
#include "daemon/base/heap.h"
#include "daemon/base/log_output.h"
#include "daemon/fleet/join.h"
#include "daemon/fleet/membership.h"
#include "daemon/inspect/hooks.h"
#include "daemon/server/flow_control.h"
#include "daemon/server/process.h"
#include "daemon/server/router.h"
#include "daemon/server/server.h"
#include "daemon/server/state_folder.h"
#include "daemon/server/world_router.h"
#include "daemon/store/store.h"
#include "schema/wire/endpoint.h"

#include <getopt.h>
#include <stdio.h>

enum { EXIT_BAD_USAGE = 2 };

static const char help[] =
    "usage: copsed [--state DIR] [--config FILE] [--workers N] [--listen ENDPOINT] [--fleet URI]\n\n"
    "  Runs behaviour trees for games, until SIGTERM, SIGINT or SIGHUP.\n\n"
    "options, which override the settings file:\n"
    "  --state DIR        its database and sockets; by default $XDG_STATE_HOME/copse or ~/.local/state/copse\n"
    "  --config FILE      a settings file; copsed.yaml describes them all\n"
    "  --workers N        threads that run agents; by default one for each core\n"
    "  --listen ENDPOINT  also serve tcp://HOST:PORT; beyond loopback that needs keys\n"
    "  --fleet URI        share worlds and trees with other hosts, through postgresql://...\n\n"
    "Exit status: 0 all was saved, 1 it could not start or could not save, 2 bad usage or settings.\n\n"
    "example:\n  copsed --state /srv/copse --workers 4\n";

/* The linker gives libzmq these in place of the C library's: see flow_control.h. They are in this file so that no other
 * program gets them with the daemon's archive. */
#define IN_PLACE_OF(symbol) __asm__(symbol) __attribute__((visibility("default")))
int accept4_of_daemon(int listener, struct sockaddr *address, socklen_t *size, int flags) IN_PLACE_OF("accept4");
ssize_t recv_of_daemon(int descriptor, void *bytes, size_t size, int flags) IN_PLACE_OF("recv");

int accept4_of_daemon(int listener, struct sockaddr *address, socklen_t *size, int flags)
{
    return flow_accept4(listener, address, size, flags);
}

ssize_t recv_of_daemon(int descriptor, void *bytes, size_t size, int flags)
{
    return flow_recv(descriptor, bytes, size, flags);
}

typedef struct options {
    const char *state, *config, *workers, *listen, *fleet;
    const char *private_kind; /* From libcopse: "kept" or "temporary". */
} options;

static options read_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"state", 1, NULL, 's'},  {"config", 1, NULL, 'c'},  {"workers", 1, NULL, 'w'},
        {"listen", 1, NULL, 'l'}, {"fleet", 1, NULL, 'f'},   {"private", 1, NULL, 'p'},
        {"help", 0, NULL, 'h'},   {"version", 0, NULL, 'v'}, {0}};
    options given = {0};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        const char **value = letter == 's'   ? &given.state
                             : letter == 'c' ? &given.config
                             : letter == 'w' ? &given.workers
                             : letter == 'l' ? &given.listen
                             : letter == 'f' ? &given.fleet
                             : letter == 'p' ? &given.private_kind
                                             : NULL;
        if (letter == 'h' || letter == 'v')
            exit(fputs(letter == 'h' ? help : "copsed " COPSE_RELEASE "\n", stdout) < 0);
        if (!value)
            exit(EXIT_BAD_USAGE);
        *value = optarg;
    }
    if (optind < argc) {
        fputs("copsed: it takes only options; see --help\n", stderr);
        exit(EXIT_BAD_USAGE);
    }
    return given;
}

static bool read_settings_file(struct settings *settings, const char *path, error *err)
{
    buffer text = {0};
    report found = {0};
    bool read = file_read(path, LIMIT_DOCUMENT_BYTES, &text, err) &&
                (settings_read(settings, path, buffer_span(&text), &found) ||
                 FAIL(err, ERROR_DOCUMENT, "the settings are refused"));
    buffer_clear(&text);
    report_print(&found, &text);
    log_output_put(buffer_span(&text));
    report_free(&found);
    buffer_free(&text);
    return read;
}

/* Early, so that a bad one counts as bad settings, which a service manager does not try again. */
static bool check_key_file(const struct settings *settings, error *err)
{
    key_file keys;
    bool usable = !settings->listen || !settings->key_file || key_file_read(settings->key_file, &keys, err);
    explicit_bzero(&keys, sizeof keys);
    return usable;
}

/* A private daemon has no settings file. */
static bool read_private_budget(struct settings *settings, error *err)
{
    const char *text = getenv("COPSE_PATH_BUDGET");
    if (!text)
        return true;
    unsigned long budget = strtoul(text, NULL, 10);
    settings->path_budget = (uint32_t)budget;
    return (!text[strspn(text, "0123456789")] && budget <= INT32_MAX) ||
           FAIL(err, ERROR_INVALID, "COPSE_PATH_BUDGET takes a number from 0 to %d, not \"%s\"", INT32_MAX, text);
}

static bool choose_settings(struct settings *settings, const options *given, error *err)
{
    if (given->private_kind) {
        settings->log_level = LEVEL_ERROR;
        settings->temporary = strcmp(given->private_kind, "temporary") == 0;
        if (!read_private_budget(settings, err))
            return false;
    }
    if (given->config && !read_settings_file(settings, given->config, err))
        return false;
    log_configure(settings->log_level, settings->log_format);
    if (given->workers) {
        unsigned long count = strtoul(given->workers, NULL, 10);
        if (!*given->workers || given->workers[strspn(given->workers, "0123456789")] || count > MOST_WORKERS)
            return FAIL(err, ERROR_INVALID, "--workers takes a number from 0 to %d, not \"%s\"", MOST_WORKERS,
                        given->workers);
        settings->workers = (uint32_t)count;
    }
    settings->state = given->state ? given->state : settings->state;
    settings->listen = given->listen ? given->listen : settings->listen;
    settings->fleet = given->fleet ? given->fleet : settings->fleet;
    return settings_settle(settings, err) && check_key_file(settings, err) &&
           (!settings->fleet || fleet_check_uri(settings->fleet, err));
}

/* The worlds are started and stopped first, which brings what their journals hold into their checkpoints. */
static bool join_fleet(const struct settings *settings, error *err)
{
    bool must_join = false;
    if (!settings->fleet || !fleet_must_join(settings, &must_join, err))
        return !settings->fleet && membership_check_none(settings, err);
    if (!must_join)
        return true;
    struct store *store = store_open(settings, err);
    world_set *worlds = store ? worlds_start(settings, store, NULL, &agent_inspector, err) : NULL;
    bool has_joined = worlds && worlds_stop(worlds, err) && fleet_join(settings, store, err);
    store_close(store);
    return has_joined;
}

static bool serve(const struct settings *settings, const process *self, int lock, error *err)
{
    struct store *store = join_fleet(settings, err) ? store_open(settings, err) : NULL;
    struct fleet *fleet = store && settings->fleet ? fleet_open(settings, store, err) : NULL;
    bool has_stores = store && (fleet || !settings->fleet);
    world_set *worlds = has_stores ? worlds_start(settings, store, fleet, &agent_inspector, err) : NULL;
    struct server *server = worlds ? server_open(settings, err) : NULL;
    struct router *router = server ? router_start(settings, store, worlds, server_tcp_address(server), err) : NULL;
    bool served = router;
    if (router) {
        worlds_listen_to_fleet(worlds, server_tcp_address(server));
        log_info("copsed %s is ready at %s with %u workers", COPSE_RELEASE, settings->state, settings->workers);
        process_announce_ready(self);
        server_run(server, (server_handler){router, router_route, router_connection_closed}, self->stop_descriptor);
        log_info("stopping");
        process_announce_stopping(self);
    }
    folder_announce_stopping(lock);
    router_stop(router);
    served &= worlds_stop(worlds, served ? err : NULL);
    fleet_close(fleet);
    served &= !router || store_check(store, served ? err : NULL);
    server_close(server);
    store_close(store);
    return served;
}

static int run(struct settings *settings, const options *given, const process *self, error *err)
{
    /* A host name that could not be looked up just now is no fault of the settings, so a service manager may retry. */
    if (!choose_settings(settings, given, err))
        return err->code == ERROR_TIMEOUT ? EXIT_FAILURE : EXIT_BAD_USAGE;
    int lock = descriptors_open(err) ? folder_claim(settings, err) : -1;
    if (lock < 0)
        return EXIT_FAILURE;
    bool served = serve(settings, self, lock, err);
    if (settings->temporary && process_is_orphan(self))
        endpoint_remove_folder(settings->state);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    heap_configure();
    options given = read_options(argc, argv);
    struct settings settings = settings_default();
    process self;
    error err;
    int status = process_prepare(&self, given.private_kind, &err) ? run(&settings, &given, &self, &err) : EXIT_FAILURE;
    if (status != EXIT_SUCCESS)
        process_announce_failure(&self, &err);
    settings_free(&settings);
    log_output_flush();
    return status;
}
