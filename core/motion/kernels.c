#include "core/motion/kernels.h"

static void find_near(const disc_columns *discs, uint32_t first, uint32_t end, const disc_probe *probe,
                      near_list *found)
{
    for (uint32_t i = first; i < end && found->count <= MOST_NEIGHBOURS; i++) {
        float x = discs->x[i] - probe->point.x, y = discs->y[i] - probe->point.y,
              limit = discs->radius[i] + probe->range;
        found->items[found->count] = i;
        found->count += x * x + y * y < limit * limit && i != probe->own_disc &&
                        fabsf(discs->height[i] - probe->height) <= discs->half_height[i] + probe->half_height &&
                        (!discs->layer || discs->layer[i] == probe->layer);
    }
}

static void dodge(encounter_block *block, uint32_t count, float horizon)
{
    for (uint32_t i = 0; i < count; i++) {
        float x = block->x[i], y = block->y[i], closing_x = block->closing_x[i], closing_y = block->closing_y[i];
        float room = block->room[i], speed = sqrtf(closing_x * closing_x + closing_y * closing_y + NEXT_TO_NOTHING);
        float along_x = closing_x / speed, along_y = closing_y / speed;
        float ahead = x * along_x + y * along_y, aside = y * along_x - x * along_y;
        float time = most_of(ahead - room, 0) / speed;
        float side = aside + room * SIDE_BIAS < 0 ? -1.0F : 1.0F;
        float lack = most_of(room - most_of(aside * side, -room), 0) * most_of(1 - time / horizon, 0);
        float effort = side * block->share[i] * lack / most_of(ahead / speed, LEAST_DODGE_TIME);
        block->dodge_x[i] = along_y * effort;
        block->dodge_y[i] = -along_x * effort;
    }
}

const motion_kernels scalar_motion_kernels = {find_near, dodge};
