#include "core/run/state/input_queue.h"

bool queue_list(const sim *world, agent_address at, input_list *list)
{
    if (!ARRAY_RESERVE(*list, at.chunk->input_count))
        return false;
    QUEUED_EACH (index, world, at.chunk) {
        const agent_input *input = &world->inputs.items[index];
        if (input->row == at.row && input->kind != AGENT_INPUT_CANCELLED &&
            (input->kind != AGENT_INPUT_KEY ||
             program_use(program_at(world, at), input->name)->written_type == input->detail))
            list->items[list->count++] = *input;
    }
    for (uint32_t i = 0; i < list->count / 2; i++) {
        agent_input newer = list->items[i];
        list->items[i] = list->items[list->count - 1 - i];
        list->items[list->count - 1 - i] = newer;
    }
    return true;
}
