#include "nav/voxel/volumes.h"

static bool covers(const tile_volume *volume, vec3 point)
{
    bool inside = false;
    for (uint32_t i = 0, before = volume->count - 1; i < volume->count; before = i++) {
        vec3 from = volume->outline[before], to = volume->outline[i];
        if (flat_distance_squared(point, flat_nearest_on_segment(point, from, to)) <= volume->margin * volume->margin)
            return true;
        inside ^= (from.z > point.z) != (to.z > point.z) && (flat_turn(from, to, point) > 0) == (to.z > from.z);
    }
    return inside;
}

/* The column or row that lies this far from the field's corner, or the nearer end of the field. */
static int line_at(const tile_job *job, float offset)
{
    return (int)lesser(greater(offset / job->cell_size, 0), (float)job_side(job));
}

static void mark_volume(floor_field *field, const tile_volume *volume)
{
    const tile_job *job = field->job;
    box3 box = BOX_EMPTY;
    for (uint32_t i = 0; i < volume->count; i++)
        box_include(&box, point_minus(volume->outline[i], job_level_point(job, (vec3){0, 0, 0})));
    float margin = volume->margin + job->cell_size;
    int first_x = line_at(job, box.least.x - margin), end_x = line_at(job, box.most.x + margin);
    for (int z = line_at(job, box.least.z - margin); z < line_at(job, box.most.z + margin); z++) {
        const uint32_t *row = field->first + (size_t)z * (size_t)job_side(job);
        for (uint32_t i = row[first_x]; i < row[end_x]; i++) {
            floor_cell *cell = &field->cells.items[i];
            if (cell->area != AREA_BLOCKED && cell->high >= volume->bottom && cell->low <= volume->top &&
                covers(volume, job_level_point(job, cell_centre(cell))))
                cell->area = volume->area;
        }
    }
}

void mark_volumes(floor_field *field)
{
    for (uint32_t i = 0; i < field->job->volume_count; i++)
        mark_volume(field, &field->job->volumes[i]);
}
