/* The stand-in game: plays one scenario against a daemon, through the public API alone. */
#ifndef CLI_SCENARIO_RUN_RUNNER_H
#define CLI_SCENARIO_RUN_RUNNER_H

#include "cli/scenario/read/scenario.h"
#include "libclient/copse.h"

typedef struct stage stage;

typedef struct stage_def {
    copse_client *client;
    const char *world; /* Also the name of its mesh. */
    copse_transport transport;
    copse_persist persist;
    uint32_t copies;
    bool restarts; /* stage_restart will be called. */
} stage_def;

/* Empties the world, pushes the trees and the mesh, and adds the cast. `play` must outlast the stage. */
stage *stage_open(const scenario *play, const stage_def *def, error *err);
/* Plays the next tick and appends its trace. Fails if a copy gives another. */
bool stage_tick(stage *game, buffer *trace, error *err);
/* Saves the world, kills the private daemon, resumes, and checks that the same runs are under way. */
bool stage_restart(stage *game, error *err);
/* Frees the stage even if the last checkpoint fails. `err` may be NULL. */
bool stage_close(stage *game, error *err);

#endif
