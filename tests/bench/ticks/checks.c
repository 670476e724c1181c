/* A tree as real games have them: 127 nodes, in which an agent with nothing to do tries six custom checks in series,
 * finds no task, and tries again in the next tick. */
#include "core/base/buffer.h"
#include "tests/bench/ticks/rig.h"

#include <stdio.h>

enum { AGENTS = 10000, ORDERS = 6, STEPS_PER_ORDER = 20 };

static void push_tree(copse_client *client)
{
    buffer text = {0};
    buffer_printf(&text, "tree: unit\nroot:\n  type: selector\n  children:\n");
    for (int order = 0; order < ORDERS; order++) {
        buffer_printf(&text,
                      "    - type: sequence\n      decorators: [{type: custom, condition: Has%d}]\n      children:\n",
                      order);
        for (int step = 0; step < STEPS_PER_ORDER; step++)
            buffer_printf(&text, "        - {type: action, action: Step%d, decorators: [{type: cooldown}]}\n", step);
    }
    const char *document = buffer_text(&text);
    rig_check(client, copse_push_tree_texts(client, &document, 1));
    buffer_free(&text);
}

static void count_questions(void *context, copse_world *world, const copse_question *questions, size_t count,
                            bool *answers)
{
    (void)world, (void)questions;
    memset(answers, false, count);
    *(size_t *)context += count;
}

static void time_world(copse_client *client, const char *name, bool publishes)
{
    size_t asked = 0;
    copse_world_def def = {.size = sizeof def,
                           .name = name,
                           .events = 1 << COPSE_EVENT_START,
                           .check = count_questions,
                           .check_context = &asked};
    copse_world *world;
    rig_check(client, copse_attach(client, &def, &world));
    for (uint32_t i = 0; i < AGENTS; i++) {
        copse_actor actor = rig_spawn(world, i, "unit", (copse_vec3){0}, (copse_vec3){0});
        for (int order = 0; publishes && order < ORDERS; order++) {
            char condition[16];
            snprintf(condition, sizeof condition, "Has%d", order);
            rig_check(client, copse_publish(world, actor, copse_name_of(world, condition), false));
        }
    }
    samples taken = {0};
    for (int i = 0; i < WARM_UP_TICKS + TIMED_TICKS; i++) {
        double began = now_micros();
        asked = 0;
        rig_check(client, copse_tick(world, 1.0 / 30));
        if (i >= WARM_UP_TICKS)
            sample(&taken, now_micros() - began);
        rig_require(asked == (publishes ? 0 : (size_t)AGENTS * ORDERS), "the agents did not ask six checks each");
    }
    measure_ticks(name, &taken);
}

void bench_checks(void)
{
    rig bench;
    rig_start(&bench, 1);
    push_tree(bench.client);
    time_world(bench.client, "six_checks_in_rounds", false);
    time_world(bench.client, "six_checks_published", true);
    rig_stop(&bench);
}
