#include "cli/unreal/handlers/stubs.h"

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MOST_STUB_BYTES = 64 << 20, MOST_IDENTIFIER_BYTES = 80 };

static const char opening[] =
    "/* The game's side of some behaviour trees. Fill in the TODOs, and drive it like this:\n"
    " *\n"
    " *     game_ai *ai = game_ai_create();\n"
    " *     world_def.check = game_ai_check;\n"
    " *     world_def.check_context = ai;\n"
    " *     copse_attach(client, &world_def, &world);\n"
    " *     game_ai_bind(ai, world);\n"
    " *     while (copse_tick(world, dt) == COPSE_OK)\n"
    " *         game_ai_handle_events(ai, world);\n"
    " *     free(ai);\n"
    " *\n"
    " * A param at its class's default may be absent: give that default as the fallback. */\n"
    "#include <copse.h>\n"
    "\n"
    "#include <math.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "\n"
    "typedef struct game_ai game_ai;\n"
    "game_ai *game_ai_create(void);\n"
    "bool game_ai_bind(game_ai *ai, copse_world *world);\n"
    "void game_ai_handle_events(const game_ai *ai, copse_world *world);\n"
    "void game_ai_check(void *ai, copse_world *world, const copse_question *questions, size_t count, bool *answers);\n";

static const char movement[] =
    "\n"
    "static void follow_path(copse_world *world, const copse_event *event)\n"
    "{\n"
    "    if (event->kind != COPSE_EVENT_PATH)\n"
    "        return;\n"
    "    /* TODO: walk the actor along these, and stop at COPSE_EVENT_ABORT or COPSE_EVENT_FINISH. */\n"
    "    copse_point_list path = copse_waypoints(world, event);\n"
    "    if (path.count)\n"
    "        copse_set_position(world, event->actor, path.items[path.count - 1]);\n"
    "}\n";

static const char turning[] =
    "\n"
    "/* Copse gives a facing without a position for an actor that the game must turn. */\n"
    "static void turn_actors(copse_world *world)\n"
    "{\n"
    "    copse_slot_list slots = copse_changed_slots(world);\n"
    "    for (size_t i = 0; i < slots.count; i++) {\n"
    "        float facing[3] = {NAN, NAN, NAN}, position[3] = {NAN, NAN, NAN};\n"
    "        copse_pose_arrays pose = copse_default_pose_arrays();\n"
    "        pose.first_slot = slots.items[i];\n"
    "        pose.count = 1;\n"
    "        pose.facings.xyz = facing;\n"
    "        pose.positions.xyz = position;\n"
    "        pose.facings.stride = pose.positions.stride = sizeof facing;\n"
    "        /* TODO: turn at the actor's own rate. */\n"
    "        if (copse_get_poses(world, &pose) == COPSE_OK && !isnan(facing[0]) && isnan(position[0]))\n"
    "            copse_set_forwards(world, pose.first_slot, 1, facing, sizeof facing);\n"
    "    }\n"
    "}\n";

static const char table_opening[] = "\n"
                                    "static const struct {\n"
                                    "    const char *name;\n"
                                    "    void (*on_event)(copse_world *world, const copse_event *event);\n"
                                    "    bool (*check)(copse_world *world, const copse_question *question);\n"
                                    "} handlers[] = {\n";

static const char table_closing[] = "    {NULL, NULL, NULL},\n"
                                    "};\n"
                                    "\n"
                                    "/* One for each world, as names are. */\n"
                                    "struct game_ai {\n"
                                    "    copse_name names[sizeof handlers / sizeof *handlers];\n"
                                    "};\n"
                                    "\n"
                                    "game_ai *game_ai_create(void)\n"
                                    "{\n"
                                    "    return (game_ai *)calloc(1, sizeof(game_ai));\n"
                                    "}\n"
                                    "\n"
                                    "bool game_ai_bind(game_ai *ai, copse_world *world)\n"
                                    "{\n"
                                    "    for (size_t h = 0; handlers[h].name; h++)\n"
                                    "        if (!(ai->names[h] = copse_name_of(world, handlers[h].name)))\n"
                                    "            return false;\n"
                                    "    return true;\n"
                                    "}\n"
                                    "\n"
                                    "void game_ai_handle_events(const game_ai *ai, copse_world *world)\n"
                                    "{\n"
                                    "    copse_event_list events = copse_events(world);\n";

static const char closing[] =
    "    for (size_t i = 0; i < events.count; i++)\n"
    "        for (size_t h = 0; handlers[h].name; h++)\n"
    "            if (ai->names[h] == events.items[i].name && handlers[h].on_event &&\n"
    "                !(events.items[i].flags & COPSE_FLAG_IMMEDIATE))\n"
    "                handlers[h].on_event(world, &events.items[i]);\n"
    "}\n"
    "\n"
    "/* An immediate service's function gets these events inside the search, so the keys that it writes count at once. "
    "*/\n"
    "static void run_in_search(size_t h, copse_world *world, const copse_question *question)\n"
    "{\n"
    "    copse_event event;\n"
    "    memset(&event, 0, sizeof event);\n"
    "    event.actor = question->actor;\n"
    "    event.user = question->user;\n"
    "    event.node = question->node;\n"
    "    event.name = question->condition;\n"
    "    event.flags = (uint16_t)question->flags;\n"
    "    event.kind = COPSE_EVENT_SEARCH_START;\n"
    "    if (question->flags & COPSE_FLAG_SEARCH_START)\n"
    "        handlers[h].on_event(world, &event);\n"
    "    event.kind = COPSE_EVENT_TICK;\n"
    "    if (question->flags & COPSE_FLAG_TICK)\n"
    "        handlers[h].on_event(world, &event);\n"
    "}\n"
    "\n"
    "void game_ai_check(void *ai, copse_world *world, const copse_question *questions, size_t count, bool *answers)\n"
    "{\n"
    "    const copse_name *names = ((const game_ai *)ai)->names;\n"
    "    for (size_t i = 0; i < count; i++) {\n"
    "        bool is_service = (questions[i].flags & COPSE_FLAG_IMMEDIATE) != 0;\n"
    "        for (size_t h = 0; handlers[h].name; h++) {\n"
    "            if (names[h] == questions[i].condition && is_service && handlers[h].on_event)\n"
    "                run_in_search(h, world, &questions[i]);\n"
    "            else if (names[h] == questions[i].condition && !is_service && handlers[h].check)\n"
    "                answers[i] = handlers[h].check(world, &questions[i]);\n"
    "        }\n"
    "    }\n"
    "}\n";

/* A user's name reaches the file only through these two functions, and never inside a comment. */
static void put_literal(buffer *out, const char *text)
{
    buffer_put_u8(out, '"');
    for (; *text; text++) {
        unsigned byte = (uint8_t)*text;
        if (byte < ' ' || byte > '~')
            buffer_printf(out, "\\%03o", byte);
        else
            buffer_printf(out, "%s%c", strchr("\"\\?", *text) ? "\\" : "", *text);
    }
    buffer_put_u8(out, '"');
}

/* Makes a C identifier that is not yet in `taken`. The caller adds a prefix, which also keeps it clear of keywords and
 * macros. */
static const char *identifier(buffer *out, name_table *taken, const char *name)
{
    char word[MOST_IDENTIFIER_BYTES + 16];
    size_t size = 0;
    for (; *name && size < MOST_IDENTIFIER_BYTES; name++) {
        char letter = text_fold(*name);
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            word[size++] = *name;
        else if (size && word[size - 1] != '_')
            word[size++] = '_';
    }
    if (!size)
        word[size++] = 'n';
    word[size] = '\0';
    for (unsigned number = 2; names_find(taken, span_of(word)); number++)
        snprintf(word + size, sizeof word - size, "_%u", number);
    name_id id = names_intern(taken, span_of(word));
    out->failed |= !id;
    return names_text(taken, id);
}

static void put_params(buffer *out, const required_handler *owner, const char *subject)
{
    static const struct {
        const char *type, *accessor, *fallback;
    } forms[] = {[FORM_BOOL] = {"bool ", "bool", ", false"},     [FORM_INT] = {"int64_t ", "int", ", 0"},
                 [FORM_NUMBER] = {"double ", "number", ", 0.0"}, [FORM_TEXT] = {"const char *", "text", ", \"\""},
                 [FORM_KEY] = {"copse_name ", "key", ""},        [FORM_VECTOR] = {"copse_vec3 ", "vector", ", zero"}};
    name_table variables = {0};
    uint32_t seen = 0;
    ARRAY_EACH (each, owner->params) {
        bool is_first = !(seen & 1U << each->form);
        seen |= 1U << each->form;
        if (each->form == FORM_VECTOR && is_first)
            buffer_printf(out, "    const copse_vec3 zero = {0, 0, 0};\n");
        if (each->form == FORM_JSON)
            continue;
        buffer_printf(out, "    %sparam_%s = copse_param_%s(world, %s->node, ", forms[each->form].type,
                      identifier(out, &variables, each->name), forms[each->form].accessor, subject);
        put_literal(out, each->name);
        buffer_printf(out, "%s);\n", forms[each->form].fallback);
    }
    if (seen & 1U << FORM_JSON)
        buffer_printf(out, "    const char *all_params = copse_params_json(world, %s->node);\n    (void)all_params;\n",
                      subject);
    for (name_id id = 1; id <= variables.texts.count; id++)
        buffer_printf(out, "    (void)param_%s;\n", names_text(&variables, id));
    if (!seen)
        buffer_printf(out, "    (void)world;\n    (void)%s;\n", subject);
    names_free(&variables);
}

static void put_action_cases(buffer *out, const required_handler *action)
{
    buffer_printf(out, "    case COPSE_EVENT_START:\n"
                       "        /* TODO: begin, and finish in a later tick if it takes time. */\n"
                       "        copse_finish(world, event->actor, event->run, COPSE_SUCCESS);\n"
                       "        break;\n"
                       "    case COPSE_EVENT_ABORT:\n");
    if (action->latent_abort)
        buffer_printf(out, "        /* TODO: wind down. The agent waits for this acknowledgement. */\n"
                           "        copse_finish(world, event->actor, event->run, COPSE_ABORTED);\n");
    else
        buffer_printf(out, "        /* TODO: stop. */\n");
    buffer_printf(out, "        break;\n");
}

static bool gets_events(const required_handler *owner)
{
    return owner->kind == HANDLER_ACTION || owner->events & ~(1U << EVENT_CHECK);
}

static bool gets_checks(const required_handler *owner)
{
    return owner->events & 1U << EVENT_CHECK;
}

static void put_event_function(buffer *out, const required_handler *owner, const char *word)
{
    buffer_printf(out, "\nstatic void on_%s(copse_world *world, const copse_event *event)\n{\n", word);
    put_params(out, owner, "event");
    buffer_printf(out, "    switch (event->kind) {\n");
    if (owner->kind == HANDLER_ACTION)
        put_action_cases(out, owner);
    for (int kind = EVENT_EXECUTION_START; kind <= EVENT_SEARCH_START; kind++) {
        if (!(owner->events & 1U << kind))
            continue;
        buffer_printf(out, "    case COPSE_EVENT_");
        for (const char *letter = event_kind_names[kind]; *letter; letter++)
            buffer_put_u8(out, (uint8_t)(*letter == '_' ? '_' : *letter - 'a' + 'A'));
        buffer_printf(out, ":\n        /* TODO */\n        break;\n");
    }
    buffer_printf(out, "    default:\n        break;\n    }\n}\n");
}

static void put_handler(buffer *out, buffer *rows, const required_handler *owner, const char *word)
{
    bool events = gets_events(owner), checks = gets_checks(owner);
    if (events)
        put_event_function(out, owner, word);
    if (checks) {
        buffer_printf(out, "\nstatic bool check_%s(copse_world *world, const copse_question *question)\n{\n", word);
        put_params(out, owner, "question");
        buffer_printf(out, "    return true; /* TODO */\n}\n");
    }
    buffer_printf(rows, "    {");
    put_literal(rows, owner->name);
    buffer_printf(rows, ", %s%s, %s%s},\n", events ? "on_" : "NULL", events ? word : "", checks ? "check_" : "NULL",
                  checks ? word : "");
}

static void put_body(buffer *out, const handler_list *handlers)
{
    buffer rows = {0};
    name_table words = {0};
    buffer_printf(out, "%s", opening);
    ARRAY_EACH (each, handlers->all)
        if (each->kind < HANDLER_FILTER)
            put_handler(out, &rows, each, identifier(out, &words, each->name));
    if (handlers->moves) {
        buffer_printf(out, "%s", movement);
        buffer_printf(&rows, "    {\"move_to\", follow_path, NULL},\n");
    }
    buffer_printf(out, "%s%s%s%s", handlers->turns ? turning : "", table_opening, buffer_text(&rows), table_closing);
    buffer_printf(out, "%s%s", handlers->turns ? "    turn_actors(world);\n" : "", closing);
    out->failed |= rows.failed;
    names_free(&words);
    buffer_free(&rows);
}

static void put_signed(buffer *out, span body)
{
    buffer_printf(out, "/* Written by copse import (%016" PRIx64 "), which will not replace it once it is edited. */\n",
                  hash_add_span(0, body));
    buffer_put(out, body.bytes, body.size);
}

static bool check_unedited(const char *path, error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    buffer old = {0}, again = {0};
    bool fine = file_read(path, MOST_STUB_BYTES, &old, err);
    const char *line_end = fine ? memchr(old.bytes, '\n', old.size) : NULL;
    if (line_end)
        put_signed(&again, (span){line_end + 1, (size_t)(old.bytes + old.size - line_end - 1)});
    if (again.failed)
        fine = FAIL_MEMORY(err);
    else if (fine && !text_equal(buffer_span(&old), buffer_span(&again)))
        fine = FAIL(err, ERROR_CONFLICT, "%s has been edited, so it was kept: give --stubs another file", path);
    buffer_free(&old);
    buffer_free(&again);
    return fine;
}

bool stubs_write(const handler_list *handlers, const char *path, error *err)
{
    buffer body = {0}, whole = {0};
    put_body(&body, handlers);
    put_signed(&whole, buffer_span(&body));
    bool written = body.failed || whole.failed
                       ? FAIL_MEMORY(err)
                       : check_unedited(path, err) && file_write(path, buffer_span(&whole), err);
    buffer_free(&body);
    buffer_free(&whole);
    return written;
}
