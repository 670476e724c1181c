#include "core/base/terms.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <math.h>

const char *const up_axis_names[] = {"z", "y", NULL};
const char *const length_unit_names[] = {"cm", "m", NULL};
const char *const path_query_names[] = {"raycast_2d", "hierarchical", "regular", NULL};
const char *const motion_kind_names[] = {"game", "steer", "copse", NULL};
const char *const move_failure_names[] = {"none",     "no_controller", "no_goal", "no_navigation",
                                          "off_mesh", "no_path",       "stuck",   NULL};
const char *const share_scope_names[] = {"actor", "group", "world", NULL};
const char *const result_names[] = {"none", "success", "failure", "aborted", NULL};
const char *const key_type_names[] = {"bool",   "int",     "float", "enum",  "name", "string",
                                      "vector", "rotator", "actor", "class", NULL};
const char *const event_kind_names[] = {"start",
                                        "abort",
                                        "finish",
                                        "done",
                                        "check",
                                        "execution_start",
                                        "execution_finish",
                                        "observer_activated",
                                        "observer_deactivated",
                                        "tick",
                                        "activated",
                                        "deactivated",
                                        "search_start",
                                        "path",
                                        "key_changed",
                                        "link_entered",
                                        "link_left",
                                        NULL};

int term_find(const char *const *names, span word)
{
    for (int i = 0; names[i]; i++)
        if (text_equal_folded(span_of(names[i]), word))
            return i;
    return -1;
}

bool micros_from_seconds(double seconds, int64_t *micros)
{
    double rounded = floor(seconds * (double)MICROS_PER_SECOND + 0.5);
    if (!(fabs(rounded) <= (double)LIMIT_DURATION_MICROS))
        return false;
    *micros = (int64_t)rounded;
    return true;
}
