#include "daemon/world/state/driver_state.h"

#include "core/base/terms.h"

/* Stored. */
enum terms_flag { TERMS_MOVE_TO_AS_ACTION = 1, TERMS_WITH_LINKS = 2 };

void driver_terms_encode(const driver_terms *terms, buffer *out)
{
    buffer_put_u64(out, terms->identity);
    buffer_put_u32(out, terms->epoch);
    buffer_put_u32(out, terms->events);
    buffer_put_varint(out, (terms->move_to_as_action ? TERMS_MOVE_TO_AS_ACTION : 0U) |
                               (terms->with_links ? TERMS_WITH_LINKS : 0U));
    handlers_encode(&terms->declared, out);
}

bool driver_terms_decode(driver_terms *terms, reader *in)
{
    terms->identity = reader_u64(in);
    terms->epoch = reader_u32(in);
    terms->events = reader_u32(in);
    uint64_t flags = reader_varint(in);
    terms->move_to_as_action = flags & TERMS_MOVE_TO_AS_ACTION;
    terms->with_links = flags & TERMS_WITH_LINKS;
    return handlers_decode(&terms->declared, in);
}

void driver_state_encode(const struct driver_state *state, buffer *out)
{
    driver_terms_encode(&state->terms, out);
    buffer_put_span(out, buffer_span(&state->events));
    buffer_put_span(out, buffer_span(&state->updates));
    buffer_put_span(out, buffer_span(&state->unsent));
    buffer_put_varint(out, state->unsent_tick);
}

static bool take_bytes(buffer *to, reader *in)
{
    span bytes = reader_span(in);
    buffer_put(to, bytes.bytes, bytes.size);
    return !to->failed;
}

bool driver_state_decode(struct driver_state *state, reader *in)
{
    bool whole = driver_terms_decode(&state->terms, in) && take_bytes(&state->events, in) &&
                 take_bytes(&state->updates, in) && take_bytes(&state->unsent, in);
    state->unsent_tick = reader_varint(in);
    in->failed |= state->events.size % sizeof(tick_event) != 0;
    return whole;
}

void driver_state_free(struct driver_state *state)
{
    declared_handlers_free(&state->terms.declared);
    buffer_free(&state->events);
    buffer_free(&state->updates);
    buffer_free(&state->unsent);
    *state = (struct driver_state){0};
}
