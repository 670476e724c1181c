/* What the rows of node types are written with.
 *
 * A row begins with its role's macro, which takes the type's name, its class in Unreal and a sentence about it. A
 * parameter's macro takes its name, its default if it has one, its property in Unreal and a sentence. Other members of
 * node_type or param_info may follow each. Parameters stand in the order in which documents are read and written. */
#ifndef CORE_TREE_TYPES_ROWS_H
#define CORE_TREE_TYPES_ROWS_H

#include "core/tree/type_rules.h"

/* Each ends with a row that has no name. */
extern const node_type composite_types[], task_types[], decorator_types[], service_types[];

#define BIT(position) (1U << (position))

enum {
    ANY_KEY = BIT(KEY_TYPE_COUNT) - 1,
    PLACE = BIT(KEY_VECTOR) | BIT(KEY_ACTOR),

    NEVER_ABORTS = BIT(ABORTS_NONE),
    ALWAYS_SELF = BIT(ABORTS_SELF),
    NONE_OR_SELF = BIT(ABORTS_NONE) | BIT(ABORTS_SELF),
    NONE_OR_LOWER = BIT(ABORTS_NONE) | BIT(ABORTS_LOWER_PRIORITY),
    ANY_MODE = BIT(ABORTS_BOTH + 1) - 1,
};

/* clang-format off */
#define ROW(role_, name_, unreal_, about_) .role = (role_), .name = (name_), .unreal = (unreal_), .about = (about_)
/* The file of each role defines ROLE_PARAMS: the parameters that all its types have after their own, if any. */
#define PARAMS(...) .params = (const param_info[]){__VA_ARGS__, ROLE_PARAMS}, \
                    .param_count = sizeof((const param_info[]){__VA_ARGS__, ROLE_PARAMS}) / sizeof(param_info)

/* The last argument of each of these is the sentence, with any further members after it. */
#define OPTIONAL(kind_, name_, fallback_, unreal_, ...) \
    {.kind = (kind_), .name = (name_), .fallback = (fallback_), .unreal = (unreal_), .about = __VA_ARGS__}
#define REQUIRED(kind, name, unreal, ...) OPTIONAL(kind, name, NULL, unreal, __VA_ARGS__, .required = true)

#define FLAG(name, fallback, unreal, ...) OPTIONAL(PARAM_BOOL, name, fallback, unreal, __VA_ARGS__)
#define TIME(name, fallback, unreal, ...) OPTIONAL(PARAM_TIME, name, fallback, unreal, __VA_ARGS__)
#define LENGTH(name, fallback, unreal, ...) OPTIONAL(PARAM_LENGTH, name, fallback, unreal, __VA_ARGS__)
#define NUMBER(name, fallback, least_, most_, ...) \
    OPTIONAL(PARAM_NUMBER, name, fallback, NULL, __VA_ARGS__, .least = (least_), .most = (most_))
#define KEY(name, types, unreal, ...) REQUIRED(PARAM_KEY, name, unreal, __VA_ARGS__, .permitted = (types))
#define OPTIONAL_KEY(name, types, fallback, unreal, ...) \
    OPTIONAL(PARAM_KEY, name, fallback, unreal, __VA_ARGS__, .permitted = (types))
#define NAME(name, target, unreal, ...) REQUIRED(PARAM_NAME, name, unreal, __VA_ARGS__, .names = (target))
#define OPTIONAL_NAME(name, target, unreal, ...) OPTIONAL(PARAM_NAME, name, NULL, unreal, __VA_ARGS__, .names = (target))
/* The position of a word is stored in signatures, so add new ones at the end. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SOME_OF(name, words, permitted_, fallback, unreal, ...) \
    OPTIONAL(PARAM_CHOICE, name, fallback, unreal, __VA_ARGS__, .choices = (words), .permitted = (permitted_))
#define CHOICE(name, words, fallback, unreal, ...) SOME_OF(name, words, UINT32_MAX, fallback, unreal, __VA_ARGS__)

/* ---- Parameters that types of several roles have ---- */

#define EVENTS(permitted_, fallback) \
    OPTIONAL(PARAM_EVENTS, "events", fallback, NULL, \
             "The events that the game implements, each in its generic form or with _ai.", .permitted = (permitted_))
#define GAME_PARAMS OPTIONAL(PARAM_GAME_MAP, "params", "{}", NULL, "Passed to the game. {key: Name} refers to a key.")
#define DEVIATION(fallback) TIME("deviation", fallback, "RandomDeviation", "Random seconds more or less.")
#define FILTER OPTIONAL_NAME("filter", NAMES_FILTER, "FilterClass", "A filter of the navigation data.")
#define MOST_WEIGHT 1e30
#define WEIGHT \
    NUMBER("weight", "1", -MOST_WEIGHT, MOST_WEIGHT, "Its chance or its worth, under a parent that weighs its children.", \
           .for_parent = true)
#define PLACE_PAIR \
    OPTIONAL_KEY("from", PLACE, "SelfActor", NULL, "One place."), \
    KEY("to", PLACE, NULL, "The other place."), \
    CHOICE("distance", WORDS("3d", "2d"), "3d", NULL, "Whether heights count.")
#define ACTOR_FILTER \
    OPTIONAL(PARAM_TAGS, "tags", NULL, NULL, "Only actors with any of these tags."), \
    OPTIONAL_NAME("class", NAMES_CLASS, NULL, "Only actors of this class, or of one below it.")
#define AROUND OPTIONAL_KEY("around", PLACE, "SelfActor", NULL, "The centre.")
#define QUERY_OPTION \
    REQUIRED(PARAM_PARTS, "generate", NULL, "What makes the items.", .parts = &query_generators), \
    OPTIONAL(PARAM_PARTS, "tests", NULL, NULL, "What filters and scores them.", .parts = &query_tests), \
    OPTIONAL(PARAM_PARTS, "otherwise", NULL, NULL, "What to try if no item is left.", .parts = &query_options)
#define QUERY \
    KEY("key", PLACE, NULL, "The key that gets the item."), \
    CHOICE("pick", WORDS("best", "best_5", "best_25"), "best", NULL, \
           "The best item, or a random one within so many percent of its score."), \
    QUERY_OPTION, \
    FLAG("clear_on_fail", "true", NULL, "Clear the key if no item is left.")
#define TAG_TIMER \
    NAME("tag", NAMES_COOLDOWN_TAG, "CooldownTag", "The cooldown's tag."), \
    TIME("duration", "5", "CooldownDuration", "Seconds until the cooldown ends.", .essential = true), \
    FLAG("add_to_existing", "false", "bAddToExistingDuration", "Add to the stored end instead of replacing it."), \
    CHOICE("scope", share_scope_names, "actor", NULL, "Whose cooldown it is.")
/* clang-format on */

#endif
