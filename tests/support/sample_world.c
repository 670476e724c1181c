#include "tests/support/sample_world.h"

#include "core/base/file.h"
#include "daemon/ops/world_json.h"
#include "nav/bake/bake.h"
#include "schema/wire/endpoint.h"
#include "schema/wire/inputs.h"
#include "schema/wire/tick.h"
#include "tests/support/busy_trees.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char WALKER[] =
    "tree: walk\n"
    "blackboard: {Enemy: actor, Home: vector, Health: int, Note: string, Pace: float, Kind: class, Calm: bool,\n"
    "             Turn: rotator, Call: name, Mood: {type: enum, values: [glad, sad]}}\n"
    "root:\n"
    "  type: selector\n"
    "  children:\n"
    "    - type: wait_blackboard_time\n"
    "      key: Pace\n"
    "      decorators:\n"
    "        - {type: is_of_class, key: Enemy, class: Beast, aborts: both}\n"
    "        - {type: check_tags, tags: [Attack]}\n"
    "        - {type: conditional_loop, key: Calm}\n"
    "    - type: move_to\n"
    "      key: Home\n"
    "      observe_key: true\n"
    "      decorators:\n"
    "        - {type: does_path_exist, key_b: Home, query: regular, name: Way}\n"
    "        - {type: composite, op: not, of: [{type: is_at_location, key: Home}]}\n"
    "        - {type: set_tag_cooldown, tag: Attack, duration: 4}\n"
    "    - {type: run_behavior, tree: dig, decorators: [{type: compare_keys, key_a: Enemy, key_b: SelfActor}]}\n"
    "    - {type: action, action: Rest, params: {pace: {key: Pace}, list: [1, two]}}\n";

const char *const sample_trees[SAMPLE_TREES] = {BUSY_TREE, BUSY_SUBTREES, WALKER, HUNT_TREE};

enum { BUSY = 1, WALK, SOW, JOB, ATTACK, HEARS, BEAST, WOLF, DOOR, ENEMY, HOME, HEALTH, NOTE, PACE, KIND, CALM, MOOD };
enum { HUNT = MOOD + 1 };
enum { FIRST_HUNTER = 4, SECOND_HUNTER }; /* Slots. */
const char *const sample_names[] = {"busy", "walk", "sow",   "Job",  "Attack", "Hears", "Beast",
                                    "Wolf", "door", "Enemy", "Home", "Health", "Note",  "Pace",
                                    "Kind", "Calm", "Mood",  "hunt", NULL};

span sample_mesh(void)
{
    static bake_settings chosen;
    static buffer baked;
    if (baked.size)
        return buffer_span(&baked);
    nav_level level = {0};
    report found = {0};
    bake_settings_init(&chosen);
    nav_metadata_add_area(&chosen.metadata, span_of("door"));
    if (!ARRAY_PUSH(chosen.volumes, (bake_volume){.points = {{3, 0, 0}, {4, 1, 3}}, .count = 2, .area = 1}) ||
        !ARRAY_PUSH(chosen.links, (bake_link){.link = {{1, 0, 1}, {13, 0, 1}, .one_way = true}}) ||
        !nav_level_read(&level, span_of("v 0 0 0\nv 0 0 5\nv 14 0 5\nv 14 0 0\nf 1 2 3 4"), "", &found) ||
        !nav_bake(&level, &chosen, &baked, &found))
        abort();
    nav_level_free(&level);
    report_free(&found);
    return buffer_span(&baked);
}

static void put(buffer *batch, input_kind kind, uint32_t slot, input_record record, span tail)
{
    record.kind = (uint8_t)kind;
    record.actor = (actor_ref){slot, 1};
    input_put(batch, record, tail);
}

static void put_key(buffer *batch, uint32_t slot, uint32_t key, key_value value)
{
    input_put(batch, input_of_key((actor_ref){slot, 1}, key, &value), value.text);
}

static void put_cast(buffer *batch)
{
    for (uint32_t slot = 0; slot < SAMPLE_ACTORS; slot++) {
        struct {
            input_body body;
            char name[4];
        } tail = {{{1 + (float)slot, 0, 4}, {-1, 0, 0}, 0.3F, 0.9F}, {'n', 'p', 'c', (char)('0' + slot)}};
        put(batch, INPUT_ADD_ACTOR, slot, (input_record){.number = slot + 1}, (span){(char *)&tail, sizeof tail});
        if (slot >= FIRST_HUNTER) {
            put(batch, INPUT_ADD_AGENT, slot, (input_record){.name = HUNT}, (span){0});
            put(batch, INPUT_GROUP, slot, (input_record){0}, span_of("pack"));
            put(batch, INPUT_MOTION, slot, (input_record){.option = slot % 2 ? MOTION_COPSE : MOTION_STEER}, (span){0});
            continue;
        }
        put(batch, INPUT_ADD_AGENT, slot, (input_record){.name = slot % 2 ? WALK : BUSY}, (span){0});
        put_key(batch, slot, HOME, (key_value){.type = KEY_VECTOR, .vector = {12, 0, 4}});
        put_key(batch, slot, NOTE, (key_value){.type = KEY_STRING, .text = span_of("a note")});
    }
}

static void put_news(buffer *batch)
{
    const uint32_t tags[] = {ATTACK, JOB};
    const vec3 places[] = {{1, 0, 4}, {2, 0, 3}};
    put_key(batch, 2, ENEMY, (key_value){.type = KEY_ACTOR, .actor = {0, 1}});
    put_key(batch, 3, ENEMY, (key_value){.type = KEY_ACTOR, .actor = {0, 1}});
    put_key(batch, 3, PACE, (key_value){.type = KEY_FLOAT, .real = 2});
    put_key(batch, 3, CALM, (key_value){.type = KEY_BOOL, .integer = 1});
    put_key(batch, 1, KIND, (key_value){.type = KEY_CLASS, .text = span_of("Wolf")});
    put_key(batch, 1, MOOD, (key_value){.type = KEY_ENUM, .integer = 1, .text = span_of("sad")});
    put(batch, INPUT_VECTOR, 3, (input_record){.option = 1, .vector = {0, 0, 1}}, (span){0});
    put(batch, INPUT_VECTORS, 0, (input_record){0}, (span){(const char *)places, sizeof places});
    put(batch, INPUT_SIZE, 1, (input_record){.vector = {0.2F, 0.8F, 0}}, (span){0});
    put(batch, INPUT_TAGS, 3, (input_record){0}, (span){(const char *)tags, sizeof tags});
    put(batch, INPUT_DEFINE_CLASS, 0, (input_record){.name = WOLF, .other = BEAST}, (span){0});
    put(batch, INPUT_CLASS, 0, (input_record){.name = WOLF}, (span){0});
    put(batch, INPUT_COOLDOWN, 1, (input_record){.before_number = {JOB}, .number = 9000000}, (span){0});
    put(batch, INPUT_SUBTREE, 0, (input_record){.name = JOB, .other = SOW}, (span){0});
    put(batch, INPUT_PUBLISH, 0, (input_record){.name = HEARS, .option = RESULT_FAILURE}, (span){0});
    put(batch, INPUT_AREA, 0, (input_record){.name = DOOR}, (span){0});
    put(batch, INPUT_USER, 1, (input_record){.number = 7}, (span){0});
    put(batch, INPUT_SHARED_COOLDOWN, 0, (input_record){.before_number = {JOB}, .number = 9000000}, span_of("pack"));
    put(batch, INPUT_POSITION_ORIGIN, 0, (input_record){0}, (span){0});
    put(batch, INPUT_LAYER, 2, (input_record){.other = 1}, (span){0});
    put(batch, INPUT_PATROL, SECOND_HUNTER, (input_record){0}, (span){(const char *)places, sizeof places});
    put(batch, INPUT_NOISE, 3, (input_record){.real = 1}, (span){0});
    put(batch, INPUT_DAMAGE, FIRST_HUNTER, (input_record){.target = {3, 1}},
        (span){(const char *)&(float){5}, sizeof(float)});
    put(batch, INPUT_FORGET, SECOND_HUNTER, (input_record){.target = {1, 1}}, (span){0});
}

static void put_upheaval(buffer *batch)
{
    const input_body body = {.forward = {1, 0, 0}};
    const uint32_t guest = SAMPLE_ACTORS;
    put(batch, INPUT_ADD_ACTOR, guest, (input_record){.number = 99}, (span){(const char *)&body, sizeof body});
    put(batch, INPUT_ADD_AGENT, guest, (input_record){.name = BUSY}, span_of("its seed"));
    put(batch, INPUT_RESTART_AGENT, guest, (input_record){.name = WALK}, (span){0});
    put(batch, INPUT_STOP, guest, (input_record){0}, (span){0});
    put(batch, INPUT_REMOVE_AGENT, guest, (input_record){0}, (span){0});
    put(batch, INPUT_REMOVE_ACTOR, guest, (input_record){.option = 1}, (span){0});
    put(batch, INPUT_PAUSE_AGENT, 3, (input_record){.option = 1}, (span){0});
    put(batch, INPUT_FINISH, 0, (input_record){.option = RESULT_SUCCESS, .number = 1}, (span){0});
    put_key(batch, 2, HEALTH, (key_value){.type = KEY_INT, .integer = 1});
}

void sample_inputs(uint32_t tick, buffer *batch)
{
    (tick == 0 ? put_cast : tick == 1 ? put_news : put_upheaval)(batch);
}

void sample_order(uint32_t tick, buffer *order)
{
    buffer_put(order, &(order_head){.kind = ORDER_TICK, .dt = 100000}, sizeof(order_head));
    sample_inputs(tick, order);
}

static void push_assets(inner_daemon *daemon)
{
    buffer texts = {0}, files = {0};
    for (size_t i = 0; i < SAMPLE_TREES; i++) {
        buffer_printf(&texts, "%s", sample_trees[i]);
        buffer_printf(&files, "%s{\"file\": \"%zu.yaml\", \"size\": %zu}", i ? "," : "", i, strlen(sample_trees[i]));
    }
    if (!inner_ask(daemon, NULL, "tree.push", buffer_span(&texts), "{\"files\": [%s]}", buffer_text(&files)) ||
        !inner_ask(daemon, NULL, "nav.push", sample_mesh(), "{\"name\": \"yard\"}"))
        abort();
    buffer_free(&texts);
    buffer_free(&files);
}

uint64_t sample_attach(inner_daemon *daemon, const char *role)
{
    inner_call call;
    inner_ask(daemon, &call, "session.attach", (span){0},
              "{\"world\": \"w\", \"role\": \"%s\", \"events\": 2147483647}", role);
    uint64_t token = (uint64_t)json_integer_value(json_object_get(call.fields, "session"));
    inner_call_free(&call);
    return token;
}

#define IN_SESSION "\"world\": \"w\", \"session\": %" PRIu64

bool sample_tick(inner_daemon *daemon, uint64_t driver, span order)
{
    buffer next = {0};
    reply_part page = {0};
    bool sound = true;
    for (bool over = false; sound && !over; order = buffer_span(&next)) {
        inner_call call;
        sound = inner_ask(daemon, &call, "session.tick", order, "{" IN_SESSION "}", driver);
        if (sound && !reply_part_read(buffer_span(&call.bytes), &page, NULL))
            abort();
        over = page.head.kind == REPLY_DONE;
        buffer_clear(&next);
        buffer_put(&next, &(order_head){.kind = ORDER_ANSWERS}, sizeof(order_head));
        for (uint32_t i = 0; i < page.head.items; i++)
            buffer_put_u8(&next, 0);
        inner_call_free(&call);
    }
    buffer_free(&next);
    return sound;
}

static void play_ticks(inner_daemon *daemon)
{
    inner_call call;
    bool sound = inner_ask(daemon, &call, "session.attach", (span){0},
                           "{\"world\": \"w\", \"role\": \"driver\", \"start\": \"fresh\", \"up\": \"y\", "
                           "\"unit\": \"m\", \"navs\": [\"yard\"], \"events\": 2147483647}");
    uint64_t driver = (uint64_t)json_integer_value(json_object_get(call.fields, "session"));
    inner_call_free(&call);
    for (const char *const *name = sample_names; *name; name++)
        sound &=
            inner_ask(daemon, NULL, "session.name", (span){0}, "{" IN_SESSION ", \"text\": \"%s\"}", driver, *name);
    for (uint32_t tick = 0; tick < SAMPLE_TICKS; tick++) {
        buffer order = {0};
        sample_order(tick, &order);
        sound &= sample_tick(daemon, driver, buffer_span(&order));
        buffer_free(&order);
    }
    json_t *figures = worlds_statistics(daemon->worlds);
    json_int_t refused = -1;
    json_unpack(figures, "{s[{sI}]}", "worlds", "refused_inputs", &refused);
    json_decref(figures);
    if (!sound || refused)
        abort();
}

static void stop_if_running(inner_daemon *daemon)
{
    if (daemon->store && !inner_stop(daemon))
        abort();
}

static void empty_folder(const char *path)
{
    DIR *folder = file_make_folder(path, 0700, NULL) ? opendir(path) : NULL;
    if (!folder)
        abort();
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

void sample_restart(inner_daemon *daemon, const char *folder)
{
    static buffer database;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" ENDPOINT_DATABASE, folder);
    stop_if_running(daemon);
    empty_folder(folder);
    if (!database.size) {
        inner_start(daemon, folder);
        push_assets(daemon);
        play_ticks(daemon);
        stop_if_running(daemon);
    }
    if (!(database.size ? file_write(path, buffer_span(&database), NULL) : file_read(path, SIZE_MAX, &database, NULL)))
        abort();
    inner_start(daemon, folder);
}
