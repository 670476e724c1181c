#include "daemon/world/admin_changes.h"

#include "core/base/text.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/entries.h"
#include "daemon/world/revisions.h"
#include "schema/wire/inputs.h"

/* Stored: only append. */
typedef enum change_kind {
    CHANGE_INPUTS = 1,
    CHANGE_PIN,
    CHANGE_SET_COOLDOWN,
    CHANGE_CLEAR_COOLDOWNS,
    CHANGE_HISTORY_LENGTH,
    CHANGE_SET_SHARED_COOLDOWN,
    CHANGE_CLEAR_SHARED_COOLDOWNS,
    CHANGE_HISTORY_SECONDS,
} change_kind;

void change_by_inputs(live_world *world, struct request *request, span records, json_t *reply)
{
    buffer change = {0};
    buffer_put_u8(&change, CHANGE_INPUTS);
    buffer_put(&change, records.bytes, records.size);
    checkpoint_change(world, request, &change, reply);
}

void change_pin(live_world *world, struct request *request, uint64_t pin, json_t *reply)
{
    buffer change = {0};
    buffer_put_u8(&change, CHANGE_PIN);
    buffer_put_varint(&change, pin);
    checkpoint_change(world, request, &change, reply);
}

void change_history(live_world *world, struct request *request, bool is_length, uint32_t amount, json_t *reply)
{
    buffer change = {0};
    buffer_put_u8(&change, is_length ? CHANGE_HISTORY_LENGTH : CHANGE_HISTORY_SECONDS);
    buffer_put_varint(&change, amount);
    checkpoint_change(world, request, &change, reply);
}

void change_set_cooldown(live_world *world, struct request *request, const sim_cooldown *cooldown, json_t *reply)
{
    buffer change = {0};
    buffer_put_u8(&change, cooldown->scope == SCOPE_ACTOR ? CHANGE_SET_COOLDOWN : CHANGE_SET_SHARED_COOLDOWN);
    buffer_put_varint(&change, cooldown->actor_id);
    buffer_put_span(&change, span_of(cooldown->actor_name));
    buffer_put_span(&change, span_of(cooldown->tag));
    buffer_put_varint(&change, (uint64_t)cooldown->end);
    checkpoint_change(world, request, &change, reply);
}

void change_clear_cooldowns(live_world *world, struct request *request, uint64_t actor_id, const char *tag,
                            json_t *reply)
{
    buffer change = {0};
    buffer_put_u8(&change, CHANGE_CLEAR_COOLDOWNS);
    buffer_put_varint(&change, actor_id);
    buffer_put_span(&change, span_of(tag ? tag : ""));
    checkpoint_change(world, request, &change, reply);
}

void change_clear_shared_cooldowns(live_world *world, struct request *request, const char *group, const char *tag,
                                   json_t *reply)
{
    buffer change = {0};
    buffer_put_u8(&change, CHANGE_CLEAR_SHARED_COOLDOWNS);
    buffer_put_span(&change, span_of(group));
    buffer_put_span(&change, span_of(tag ? tag : ""));
    checkpoint_change(world, request, &change, reply);
}

static bool fail_damaged(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "a stored administrative change is damaged");
}

/* It may be empty. */
static void read_name(reader *in, char name[LIMIT_NAME_BYTES + 1])
{
    span text = reader_span(in);
    in->failed |= text.size && !text_check_name(text, "", NULL);
    size_t size = in->failed ? 0 : text.size;
    memcpy(name, text.bytes, size);
    name[size] = '\0';
}

static bool set_cooldown(live_world *world, reader *in, bool is_shared, int64_t offline_micros, error *err)
{
    char actor_name[LIMIT_NAME_BYTES + 1], tag[LIMIT_NAME_BYTES + 1];
    sim_cooldown cooldown = {.actor_id = reader_varint(in), .actor_name = actor_name, .tag = tag};
    read_name(in, actor_name);
    read_name(in, tag);
    uint64_t left = reader_varint(in);
    if (in->failed || left > LIMIT_DURATION_MICROS)
        return fail_damaged(err);
    /* The next attach takes off all the time offline, also what passed before this cooldown began. */
    cooldown.end = sim_get_info(world->sim).now + (int64_t)left + offline_micros;
    return (is_shared ? sim_put_shared_cooldown : sim_put_cooldown)(world->sim, &cooldown, err);
}

static bool clear_cooldowns(live_world *world, reader *in, error *err)
{
    char tag[LIMIT_NAME_BYTES + 1];
    uint64_t actor_id = reader_varint(in);
    read_name(in, tag);
    if (in->failed)
        return fail_damaged(err);
    sim_clear_cooldowns(world->sim, actor_id, *tag ? tag : NULL);
    return true;
}

static bool clear_shared_cooldowns(live_world *world, reader *in, error *err)
{
    char group[LIMIT_NAME_BYTES + 1], tag[LIMIT_NAME_BYTES + 1];
    read_name(in, group);
    read_name(in, tag);
    if (in->failed)
        return fail_damaged(err);
    sim_clear_shared_cooldowns(world->sim, group, *tag ? tag : NULL);
    return true;
}

/* The keeper acts on these at the checkpoint that follows every change. */
static bool choose_history_seconds(live_world *world, reader *in, error *err)
{
    uint64_t seconds = reader_varint(in);
    if (in->failed || seconds > MOST_HISTORY_SECONDS)
        return fail_damaged(err);
    world->history = (history_choice){.is_made = true, .seconds = (uint32_t)seconds};
    return true;
}

/* A length of 0 turns the history off, and any other turns it on. */
static bool choose_history_length(live_world *world, reader *in, error *err)
{
    uint64_t length = reader_varint(in);
    if (in->failed || length > MOST_HISTORY_LENGTH)
        return fail_damaged(err);
    uint32_t seconds = length ? world->history.seconds : 0;
    world->history = (history_choice){!length || seconds, seconds, (uint32_t)length};
    return true;
}

bool apply_change(live_world *world, const journal_entry *entry, error *err)
{
    int64_t offline_micros;
    if (!entry_read_head(entry, &offline_micros, sizeof offline_micros, err))
        return false;
    if (world->tick.under_way || offline_micros < 0 || offline_micros > LIMIT_DURATION_MICROS)
        return fail_damaged(err);
    reader in = reader_of(entry->body);
    switch (reader_u8(&in)) {
    case CHANGE_INPUTS:
        return inputs_check(in.rest, SENDER_OPERATOR, NULL)
                   ? input_queue_add(&world->queue, (batch_origin){"", 0, sim_get_info(world->sim).tick + 1}, in.rest,
                                     err)
                   : fail_damaged(err);
    case CHANGE_PIN:
        return world_pin(world, reader_varint(&in), err);
    case CHANGE_SET_COOLDOWN:
        return set_cooldown(world, &in, false, offline_micros, err);
    case CHANGE_SET_SHARED_COOLDOWN:
        return set_cooldown(world, &in, true, offline_micros, err);
    case CHANGE_CLEAR_SHARED_COOLDOWNS:
        return clear_shared_cooldowns(world, &in, err);
    case CHANGE_CLEAR_COOLDOWNS:
        return clear_cooldowns(world, &in, err);
    case CHANGE_HISTORY_LENGTH:
        return choose_history_length(world, &in, err);
    case CHANGE_HISTORY_SECONDS:
        return choose_history_seconds(world, &in, err);
    default:
        return fail_damaged(err);
    }
}
