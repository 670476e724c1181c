#include "cli/scenario/run/requirements.h"

#include "core/base/text.h"

#include <inttypes.h>

static bool begins_with_words(span line, span words)
{
    text_take_until(&line, ' '); /* The tick. */
    while (words.size) {
        span word = text_take_until(&words, ' ');
        if (word.size && !text_equal(word, text_take_until(&line, ' ')))
            return false;
    }
    return true;
}

void requirements_observe(const struct scenario *scenario, int64_t tick, span lines, int64_t *first_ticks)
{
    while (scenario->requirements.count && lines.size) {
        span line = text_take_until(&lines, '\n');
        for (uint32_t i = 0; i < scenario->requirements.count; i++) {
            const requirement *each = &scenario->requirements.items[i];
            if (!first_ticks[i] && tick > each->after && begins_with_words(line, span_of(each->words)))
                first_ticks[i] = tick;
        }
    }
}

void requirements_report(const struct scenario *scenario, const int64_t *first_ticks, report *found)
{
    for (uint32_t i = 0; i < scenario->requirements.count; i++) {
        const requirement *each = &scenario->requirements.items[i];
        int64_t tick = first_ticks[i];
        if (each->forbids && tick && tick <= each->by)
            report_error(found, each->place, "'%s' must not come, but does in tick %" PRId64, each->words, tick);
        else if (!each->forbids && !tick && each->after)
            report_error(found, each->place, "'%s' is required after tick %" PRId64 ", but does not come then",
                         each->words, each->after);
        else if (!each->forbids && !tick)
            report_error(found, each->place, "'%s' is required, but does not come", each->words);
        else if (!each->forbids && tick > each->by)
            report_error(found, each->place, "'%s' is required by tick %" PRId64 ", but comes in tick %" PRId64,
                         each->words, each->by, tick);
    }
}
