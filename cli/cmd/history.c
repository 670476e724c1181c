/* The commands for a world's kept past. */
#include "cli/client/past.h"
#include "cli/output/agent.h"
#include "cli/output/table.h"
#include "core/base/file.h"

#include <math.h>
#include <stdio.h>

/* These are the daemon's limits. Checking them here makes a number that is too large a usage error. */
enum { MOST_DECISIONS = 10000, MOST_KEPT_SECONDS = 366 * 86400 };

/* ---- agent history ---- */

typedef struct history_pages {
    json_t *gathered; /* For --json, which prints one object. NULL: each page is printed as it comes. */
    size_t count;
} history_pages;

static int take_decisions(void *context, json_t *page, span bytes)
{
    (void)bytes;
    history_pages *pages = context;
    json_t *decisions = json_object_get(page, "decisions");
    pages->count += json_array_size(decisions);
    if (pages->gathered)
        return json_array_extend(pages->gathered, decisions) == 0 ? EXIT_DONE : complain(EXIT_NO, "out of memory");
    for (size_t i = 0; i < json_array_size(decisions); i++)
        print_decision(json_array_get(decisions, i));
    return fflush(stdout) == 0 ? EXIT_DONE : EXIT_NO;
}

/* NULL after saying what is wrong. */
static json_t *read_range(const invocation *call)
{
    const char *since = option_text(call, "--since");
    int64_t limit = 0, from = 0, to = INT64_C(1) << 53;
    double seconds = 0;
    if (!option_integer(call, "--limit", 1, MOST_DECISIONS, &limit) || !option_integer(call, "--from", 0, to, &from) ||
        !option_integer(call, "--to", 0, to, &to) || (since && !operand_duration(since, "--since", &seconds)))
        return NULL;
    return json_pack("{so? so? sI sI sb}", "limit", limit ? json_integer(limit) : NULL, "since",
                     since ? json_real(seconds) : NULL, "from", (json_int_t)from, "to", (json_int_t)to, "without_keys",
                     option_text(call, "--no-keys") != NULL);
}

static int show_history(const invocation *call)
{
    json_t *range = read_range(call), *last = NULL;
    if (!range)
        return EXIT_USAGE;
    json_t *arguments = json_pack("{ss ss}", "world", call->operands[0], "actor", call->operands[1]);
    json_object_update_new(arguments, range);
    history_pages pages = {.gathered = option_text(call, "--json") ? json_array() : NULL};
    copse_client *client;
    int status = remote_connect(call, &client);
    if (!status)
        status = remote_work(client, "agent.history", json_incref(arguments), (span){0}, take_decisions, &pages, &last);
    if (!status && pages.gathered) {
        json_object_set(last, "decisions", pages.gathered);
        print_json(last);
    } else if (!status) {
        if (!pages.count)
            complain(EXIT_DONE, "it decided nothing in that time");
        if (member_true(last, "removed"))
            print_line("-- end: the actor was removed");
    }
    json_decref(last);
    json_decref(arguments);
    json_decref(pages.gathered);
    copse_disconnect(client);
    return status;
}

/* ---- world history ---- */

static void print_choice(const json_t *result)
{
    char text[AMOUNT_TEXT_BYTES];
    if (member_integer(result, "seconds"))
        print_line("the world keeps its last %s", duration_text(member_number(result, "seconds"), text));
    else
        print_line("the world keeps no history");
}

static int choose_history(const invocation *call)
{
    const char *word = call->operands[1];
    double seconds;
    if (!operand_duration(word, "DURATION", &seconds))
        return EXIT_USAGE;
    /* Release 0.1.0 took a number of decisions here, which must not pass for a number of seconds. */
    if (seconds > 0 && !word[strspn(word, "0123456789.")])
        return complain(EXIT_USAGE, "a history is kept for a duration, not a count: give a unit, as in 10m or 1h");
    if (seconds > MOST_KEPT_SECONDS)
        return complain(EXIT_USAGE, "DURATION is over the limit of 366d");
    return remote_show(call, "world.history",
                       json_pack("{ss sI}", "world", call->operands[0], "seconds", (json_int_t)ceil(seconds)),
                       print_choice);
}

/* ---- world record ---- */

typedef struct recorder {
    file_draft draft;
    size_t size;
} recorder;

static int take_piece(void *context, json_t *page, span bytes)
{
    (void)page;
    recorder *self = context;
    error err;
    self->size += bytes.size;
    return file_draft_put(&self->draft, bytes, &err) ? EXIT_DONE : complain(EXIT_USAGE, "%s", err.text);
}

static void print_recorded(const json_t *result)
{
    char size[AMOUNT_TEXT_BYTES];
    complain(EXIT_DONE, "recorded ticks %lld to %lld in %s%s", member_integer(result, "first_tick"),
             member_integer(result, "last_tick"), bytes_text(member_number(result, "bytes"), size),
             member_true(result, "has_gaps") ? "; some of them are lost, and `copse replay FILE --verify` says which"
                                             : "");
}

static int save_recording(const invocation *call, copse_client *client, const char *path)
{
    recorder self = {0};
    json_t *result;
    error err;
    if (!file_draft_open(&self.draft, path, true, &err))
        return complain(EXIT_USAGE, "%s", err.text);
    copse_set_timeout(client, TRANSFER_TIMEOUT_MS);
    int status = remote_work(client, "world.record", json_pack("{ss}", "world", call->operands[0]), (span){0},
                             take_piece, &self, &result);
    if (status)
        file_draft_discard(&self.draft);
    else if (!file_draft_commit(&self.draft, &err))
        status = complain(EXIT_USAGE, "%s", err.text);
    json_object_set_new(result, "bytes", json_integer((json_int_t)self.size));
    if (!status)
        remote_print(call, json_incref(result), print_recorded);
    json_decref(result);
    return status;
}

static int record_world(const invocation *call)
{
    const char *path = option_text(call, "-o");
    if (!path)
        return complain(EXIT_USAGE, "world record needs -o FILE, as in: %s", call->command->example);
    copse_client *client;
    int status = remote_connect(call, &client);
    status = status ? status : save_recording(call, client, path);
    copse_disconnect(client);
    return status;
}

const command history_commands[] = {
    {.name = "agent history",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "list an agent's past decisions and key changes, with who wrote each key",
     .example = "copse agent history castle guard7 --since 90s",
     .options = {{"--since", "DURATION", "only those of the last 90s, 5m and so on"},
                 {"--from", "TICK", "only those from this tick on"},
                 {"--to", "TICK", "only those up to this tick"},
                 {"--limit", "N", "only the last N"},
                 {"--no-keys", NULL, "leave out the changes of keys"},
                 JSON_OPTION},
     .run = show_history},
    {.name = "world history",
     .operands = "WORLD DURATION",
     .least_operands = 2,
     .most_operands = 2,
     .about = "choose how much of its past a world keeps, 10m by default; 0 deletes it and keeps none",
     .example = "copse world history castle 1h",
     .options = {JSON_OPTION},
     .run = choose_history},
    {.name = "world record",
     .operands = "WORLD",
     .least_operands = 1,
     .most_operands = 1,
     .about = "write a world's kept past, with its trees and meshes, to one file for `copse replay`",
     .example = "copse world record castle -o bug.rec",
     .options = {{"-o", "FILE", "the file, which only you may read"}, JSON_OPTION},
     .run = record_world},
    {0},
};
