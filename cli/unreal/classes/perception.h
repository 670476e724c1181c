/* The sight and hearing of a controller or pawn: those of its AI Perception or Pawn Sensing component, as its
 * Blueprints and its C++ set them. */
#ifndef CLI_UNREAL_CLASSES_PERCEPTION_H
#define CLI_UNREAL_CLASSES_PERCEPTION_H

#include "cli/unreal/classes/blueprint.h"
#include "cli/unreal/classes/cpp_classes.h"

typedef enum sense_setting {
    SENSE_RANGE,
    SENSE_LOSE_RANGE,
    SENSE_HALF_ANGLE,
    SENSE_HEARING,
    SENSE_MAX_AGE, /* The longest that a sense has. 0 if none ever forgets. */
    SENSE_SETTINGS
} sense_setting;

/* The parameter of `sense` for each. */
extern const char *const sense_setting_params[SENSE_SETTINGS];

/* How many settings of sight have no counterpart in `sense`. */
enum { UNMAPPED_SIGHT_SETTINGS = 3 };

typedef struct perception {
    bool sees, hears;
    double settings[SENSE_SETTINGS]; /* NaN for one that C++ works out. A sense that it lacks has a range of 0. */
    const char *lost[UNMAPPED_SIGHT_SETTINGS]; /* Those that are in use, and NULL in place of the others. */
} perception;

/* Whether the asset may be a controller or pawn that matters: it has such a component or refers to a tree. */
bool perception_may_concern(const ue_package *package);
/* `native` is the name of the C++ class above the lineage's Blueprints, or NULL. `usual_sight` has the project's
 * defaults. */
perception perception_of(const class_lineage *lineage, const cpp_index *sources, const char *native,
                         const ue_value *usual_sight);

#endif
