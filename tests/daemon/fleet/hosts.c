#include "tests/daemon/fleet/hosts.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static postgres servers[2];
postgres *primary, *standby;

static void destroy_servers(void)
{
    postgres_destroy(primary);
    postgres_destroy(standby);
}

bool fleet_begin(void)
{
    if (!postgres_is_installed()) {
        suite_skip_without("postgresql");
        return false;
    }
    if (!primary) {
        primary = &servers[0];
        standby = &servers[1];
        REQUIRE(postgres_create(primary) && postgres_create(standby) && atexit(destroy_servers) == 0);
        REQUIRE(postgres_fill(primary, NULL));
    }
    REQUIRE(primary->pid || postgres_start(primary, false));
    fleet_sql("DROP SCHEMA IF EXISTS copse CASCADE");
    return true;
}

static const char *take_text(buffer *text)
{
    const char *copy = formatted("%s", buffer_text(text));
    buffer_free(text);
    return copy;
}

const char *fleet_uri(void)
{
    buffer uri = {0};
    postgres_put_uri(&servers[0], &servers[1], &uri);
    return take_text(&uri);
}

const char *fleet_sql(const char *statements)
{
    buffer answer = {0};
    bool went_well = postgres_ask(primary, statements, &answer);
    const char *text = take_text(&answer);
    if (!went_well)
        puts(text);
    REQUIRE(went_well);
    return text;
}

void await_sql(const char *query, const char *rows)
{
    for (int tries = 0; tries < 1500 && strcmp(fleet_sql(query), rows) != 0; tries++)
        usleep(20000);
    CHECK_TEXT(fleet_sql(query), rows);
}

host host_start(const char *name, const char *settings)
{
    const char *common = formatted("fleet: '%s'\nhost_name: %s\nworkers: 1\n%s\n", fleet_uri(), name, settings);
    host made = {.daemon = daemon_start(formatted("%slisten: tcp://127.0.0.1:0\n", common))};
    made.client = daemon_connect(made.daemon, "game");
    made.endpoint = daemon_tcp_endpoint(made.daemon);
    made.daemon->settings_file =
        scratch_file(formatted("%s.yaml", name), formatted("%slisten: %s\n", common, made.endpoint));
    return made;
}

void host_destroy(const host *doomed)
{
    daemon_stop(doomed->daemon, SIGKILL);
    REQUIRE(shell("rm -r %s", doomed->daemon->folder).status == 0);
}

shell_result try_to_join(const char *folder)
{
    return shell("timeout 60 copsed --state %s --fleet '%s'", folder, fleet_uri());
}
