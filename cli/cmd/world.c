/* copse world: looking at worlds, pinning them, and moving them between daemons. */
#include "cli/client/revisions.h"
#include "cli/output/table.h"
#include "core/base/file.h"

#include <stdio.h>

/* The least that a daemon can be set to take in one request. */
enum { PIECE_BYTES = 1 << 20 };

static const char *pin_note(const json_t *world)
{
    return member_true(world, "pinned") ? " (pinned)" : "";
}

static const char *state_of(const json_t *world)
{
    return member_true(world, "loaded") ? "loaded" : "stored";
}

static void print_worlds(const json_t *reply)
{
    static const char *const headings[] = {"WORLD",    "STATE",   ">TICK",  ">ACTORS", ">AGENTS",
                                           "REVISION", "PERSIST", "DRIVER", NULL};
    table rows = table_of(headings);
    size_t i;
    const json_t *each;
    json_array_foreach (json_object_get(reply, "worlds"), i, each) {
        table_cell(&rows, "%s", member_text(each, "name"));
        if (*member_text(each, "host"))
            table_cell(&rows, "on %s", member_text(each, "host"));
        else
            table_cell(&rows, "%s", state_of(each));
        table_cell(&rows, "%lld", member_integer(each, "tick"));
        table_cell(&rows, "%lld", member_integer(each, "actors"));
        table_cell(&rows, "%lld", member_integer(each, "agents"));
        table_cell(&rows, "%lld%s", member_integer(each, "revision"), pin_note(each));
        table_cell(&rows, "%s", member_text(each, "persist"));
        table_cell(&rows, "%s", member_text(each, "driver"));
    }
    table_print(&rows);
    if (*member_text(reply, "fleet_error"))
        complain(EXIT_NO, "these are only this host's worlds: %s", member_text(reply, "fleet_error"));
}

static int list_worlds(const invocation *call)
{
    return remote_show(call, "world.list", json_object(), print_worlds);
}

static void print_sessions(const json_t *sessions)
{
    static const char *const headings[] = {"CLIENT", "ROLE", "TRANSPORT", ">ATTACHED", NULL};
    table rows = table_of(headings);
    size_t i;
    const json_t *each;
    json_array_foreach (sessions, i, each) {
        table_cell(&rows, "%s", member_text(each, "client"));
        table_cell(&rows, "%s", member_text(each, "role"));
        table_cell(&rows, "%s", member_text(each, "transport"));
        table_duration(&rows, member_number(each, "seconds"));
    }
    putchar('\n');
    table_print(&rows);
}

static void print_past(const json_t *past)
{
    char wanted[AMOUNT_TEXT_BYTES], reach[AMOUNT_TEXT_BYTES], size[AMOUNT_TEXT_BYTES];
    long long first = member_integer(past, "first_tick"), unbroken = member_integer(past, "unbroken_tick");
    bool is_unbroken = json_is_integer(json_object_get(past, "unbroken_tick"));
    duration_text(member_number(past, "seconds"), wanted);
    if (!member_integer(past, "seconds"))
        print_line("history       off");
    else if (!is_unbroken)
        print_line("history       reaches back nothing of %s", wanted);
    else
        print_line("history       reaches back %s of %s, to tick %lld, in %s",
                   duration_text(member_number(past, "reach"), reach), wanted, unbroken,
                   bytes_text(member_number(past, "bytes"), size));
    if (json_is_integer(json_object_get(past, "first_tick")) && (!is_unbroken || first < unbroken))
        print_line("              with holes, where the journal could not keep up, back to tick %lld", first);
}

static void print_world(const json_t *world)
{
    print_line("world         %s (%s)", member_text(world, "name"), state_of(world));
    print_line("clock         tick %lld, %.3f s", member_integer(world, "tick"), member_number(world, "time"));
    print_line("revision      %lld%s", member_integer(world, "revision"), pin_note(world));
    print_line("space         %s up, in %s", member_text(world, "up"), member_text(world, "unit"));
    print_line("persist       %s", member_text(world, "persist"));
    print_line("offline       %s", member_text(world, "offline"));
    print_past(json_object_get(world, "history"));
    print_line("actors        %lld", member_integer(world, "actors"));
    print_line("agents        %lld", member_integer(world, "agents"));
    print_line("cooldowns     %lld", member_integer(world, "cooldowns"));
    print_names("trees         ", json_object_get(world, "trees"));
    print_names("navigation    ", json_object_get(world, "navs"));
    print_names("closed areas  ", json_object_get(world, "closed_areas"));
    const json_t *sessions = json_object_get(world, "sessions");
    if (json_array_size(sessions))
        print_sessions(sessions);
}

static json_t *naming_world(const invocation *call)
{
    return json_pack("{ss}", "world", call->operands[0]);
}

static int show_world(const invocation *call)
{
    return remote_show(call, "world.show", naming_world(call), print_world);
}

static void print_pin(const json_t *reply)
{
    if (*pin_note(reply))
        print_line("pinned to revision %lld", member_integer(reply, "revision"));
    else
        print_line("follows the latest revision");
}

/* NULL for anything but a number, "current" or "latest". */
static json_t *revision_of(const char *word)
{
    if (strcmp(word, "latest") == 0)
        return json_null();
    if (strcmp(word, "current") == 0)
        return json_string(word);
    return revision_from_text(word);
}

static int pin_world(const invocation *call)
{
    const char *word = call->operand_count > 1 ? call->operands[1] : "current";
    json_t *revision = revision_of(word);
    if (!revision)
        return complain(EXIT_USAGE, "REVISION is a number, \"current\" or \"latest\", not \"%s\"", word);
    json_t *arguments = json_pack("{ss so}", "world", call->operands[0], "revision", revision);
    if (option_text(call, "--force"))
        json_object_set_new(arguments, "force", json_true());
    return remote_show(call, "world.pin", arguments, print_pin);
}

static int export_world(const invocation *call)
{
    copse_client *client;
    json_t *reply = NULL;
    span state;
    error err;
    int status = remote_connect(call, &client);
    copse_set_timeout(client, TRANSFER_TIMEOUT_MS);
    if (status == EXIT_DONE)
        status = remote_exchange(client, "world.export", naming_world(call), (span){0}, &reply, &state);
    if (status == EXIT_DONE && !file_write_private(call->operands[1], state, &err))
        status = complain(EXIT_USAGE, "%s", err.text);
    if (status == EXIT_DONE)
        remote_print(call, json_incref(reply), NULL);
    json_decref(reply);
    copse_disconnect(client);
    return status;
}

/* An export may be larger than a request can be, so it goes in pieces that any daemon takes. */
static int upload_export(copse_client *client, span state)
{
    int status = EXIT_DONE;
    for (reader in = reader_of(state); status == EXIT_DONE && in.rest.size;) {
        json_t *arguments =
            json_pack("{sI sI}", "offset", (json_int_t)(state.size - in.rest.size), "size", (json_int_t)state.size);
        span piece = reader_take(&in, in.rest.size < PIECE_BYTES ? in.rest.size : PIECE_BYTES);
        status = remote_exchange(client, "upload", arguments, piece, NULL, NULL);
    }
    return status;
}

static int send_world(const invocation *call, span state)
{
    copse_client *client;
    int status = remote_connect(call, &client);
    if (status != EXIT_DONE)
        return status;
    copse_set_timeout(client, TRANSFER_TIMEOUT_MS);
    json_t *reply = NULL;
    bool uploads = state.size > PIECE_BYTES;
    if (uploads)
        status = upload_export(client, state);
    if (status == EXIT_DONE)
        status = remote_exchange(client, "world.import",
                                 json_pack("{ss sb sb}", "world", call->operands[0], "replace",
                                           option_text(call, "--replace") != NULL, "uploaded", uploads),
                                 uploads ? (span){0} : state, &reply, NULL);
    if (status == EXIT_DONE && option_text(call, "--json"))
        print_json(reply);
    else if (status == EXIT_DONE)
        print_line("imported %s at tick %lld (actors: %lld, agents: %lld)", call->operands[0],
                   member_integer(reply, "tick"), member_integer(reply, "actors"), member_integer(reply, "agents"));
    else if (copse_error_status(client) == COPSE_ERR_DAMAGED)
        status = EXIT_USAGE;
    json_decref(reply);
    copse_disconnect(client);
    return status;
}

/* Whatever could be exported can be imported, so the only limit is half of the usable memory, as in the daemon. */
static int import_world(const invocation *call)
{
    buffer state = {0};
    error err;
    int status = file_read(call->operands[1], half_of_memory(), &state, &err) ? send_world(call, buffer_span(&state))
                                                                              : complain(EXIT_USAGE, "%s", err.text);
    buffer_free(&state);
    return status;
}

static int remove_world(const invocation *call)
{
    return remote_show(call, "world.remove", naming_world(call), NULL);
}

const command world_commands[] = {
    {.name = "world list",
     .about = "list the worlds, loaded and stored",
     .example = "copse world list",
     .options = {JSON_OPTION},
     .run = list_worlds},
    {.name = "world show",
     .operands = "WORLD",
     .least_operands = 1,
     .most_operands = 1,
     .about = "show a world's clock, settings, trees and sessions",
     .example = "copse world show arena",
     .options = {JSON_OPTION},
     .run = show_world},
    {.name = "world pin",
     .operands = "WORLD [REVISION|current|latest]",
     .least_operands = 1,
     .most_operands = 2,
     .about = "hold a world at a revision, by default its current one, or let it follow the latest again",
     .example = "copse world pin arena 12",
     .options = {FORCE_OPTION, JSON_OPTION},
     .run = pin_world},
    {.name = "world export",
     .operands = "WORLD FILE",
     .least_operands = 2,
     .most_operands = 2,
     .about = "write a world's whole state to a file, even while it ticks",
     .example = "copse world export arena arena.world",
     .options = {JSON_OPTION},
     .run = export_world},
    {.name = "world import",
     .operands = "WORLD FILE",
     .least_operands = 2,
     .most_operands = 2,
     .about = "create a world from an exported file",
     .example = "copse world import arena-copy arena.world",
     .options = {{"--replace", NULL, "overwrite a world of that name"}, JSON_OPTION},
     .run = import_world},
    {.name = "world remove",
     .operands = "WORLD",
     .least_operands = 1,
     .most_operands = 1,
     .about = "delete a world that has no sessions, with its agents and cooldowns",
     .example = "copse world remove arena-copy",
     .options = {JSON_OPTION},
     .run = remove_world},
    {0},
};
