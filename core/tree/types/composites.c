/* The rows of composites. rows.h says how to read one. */
#include "core/tree/types/rows.h"

/* clang-format off */
#define ROLE_PARAMS WEIGHT
#define COMPOSITE(name, unreal, child_modes, about) ROW(ROLE_COMPOSITE, name, unreal, about), .abort_modes = (child_modes)
#define SCOPED FLAG("scoped", "false", "bApplyDecoratorScope", "End the observers below when this node is left.")

const node_type composite_types[] = {
    {COMPOSITE("selector", "BTComposite_Selector", ANY_MODE, "Tries its children in order until one succeeds."),
     PARAMS(SCOPED),
     .goes_on_after = RESULT_FAILURE},

    {COMPOSITE("sequence", "BTComposite_Sequence", NONE_OR_SELF, "Runs its children in order until one fails."),
     PARAMS(SCOPED),
     .goes_on_after = RESULT_SUCCESS},

    {COMPOSITE("simple_parallel", "BTComposite_SimpleParallel", NEVER_ABORTS,
               "Runs a main task, and a background branch beside it."),
     PARAMS(CHOICE("finish_mode", WORDS("immediate", "delayed"), "immediate", "FinishMode",
                   "Whether the background may end its pass.")),
     .is_parallel = true},

    
    {COMPOSITE("random_selector", NULL, NONE_OR_SELF, "Tries its children in a random order until one succeeds."),
     PARAMS(SCOPED),
     .goes_on_after = RESULT_FAILURE, .order_varies = true, .weighs_children = true},

    {COMPOSITE("utility_selector", NULL, NONE_OR_SELF, "Tries its children by falling weight until one succeeds."),
     PARAMS(NUMBER("switch_margin", NULL, 0, MOST_WEIGHT,
                   "How far another child's weight must rise above the running one's to take over."),
            SCOPED),
     .goes_on_after = RESULT_FAILURE, .order_varies = true, .weighs_children = true},
    {0},
};
/* clang-format on */
