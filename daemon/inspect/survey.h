/* A survey is a look at every actor of a world, made so that no tick waits long for it. It gathers in slices between
 * ticks, copying what it needs, and a long reply is then written on another thread. So it sees each actor at some tick
 * between its first and its last, and may miss one that is added or removed meanwhile. */
#ifndef DAEMON_INSPECT_SURVEY_H
#define DAEMON_INSPECT_SURVEY_H

#include "core/base/arena.h"
#include "daemon/world/operation.h"

typedef struct survey survey;

/* Every function may be NULL but `describe`. */
typedef struct survey_kind {
    size_t size;  /* Of its struct, whose first member is the survey. */
    bool stamped; /* The reply names the tick. */
    /* What a slice has kept of the simulation's memory is no longer valid in the next. */
    void (*begin_slice)(survey *self);
    /* In order of slot. Returns false to end the survey early. */
    bool (*take_actor)(survey *self, const sim *simulation, actor_ref actor);
    /* Gets the survey, and each cooldown that is running, with the time left as its `end`; rarely one twice. */
    cooldown_visitor *take_cooldown;
    bool takes_shared; /* Also the cooldowns of groups and of the world. */
    /* Any thread. Returns the rest of the reply's members. */
    json_t *(*describe)(survey *self);
    void (*destroy)(survey *self);
} survey_kind;

struct survey {
    struct request carrier; /* First: it stands for the survey on its way to another thread. */
    const survey_kind *kind;
    struct request *request;
    json_t *fields; /* Members of the reply that are known at the start. NULL: memory has run out. */
    buffer bytes;   /* Of the reply. */
    arena memory;
    size_t rows; /* How many `describe` will write. */
    bool failed; /* Memory has run out. */

    uint32_t next_slot, owners_left, next_group;
    bool has_all_slots;
    uint64_t first_tick;
    int64_t now;
    survey *next;
};

/* Zeroed but for the survey, and NULL if memory runs out. It takes over `fields`. */
void *survey_create(const survey_kind *kind, json_t *fields);
/* Takes the survey and the request.  */
void survey_start(live_world *world, survey *self, struct request *request);

/* These last as long as the survey. They set `failed` when they give NULL. */
void *survey_allocate(survey *self, size_t size);
const char *survey_keep_text(survey *self, span text);

/* Gives the surveys that are under way their next slice. */
void surveys_attend(live_world *world);
/* Before the simulation goes. */
void surveys_close(live_world *world);

#endif
