/* What the two processes agree on. */
#ifndef EXAMPLES_PERCEPTION_SHARED_H
#define EXAMPLES_PERCEPTION_SHARED_H

#include <copse.h>

#define WORLD_NAME "camp"

enum { SENTRY_ID = 1, WOLF_ID = 2 };
enum { FRAME_MS = 20, MOST_FRAMES = 1500 };

/* Each returns false after a failure, whose cause the client holds. */
bool run_driver(copse_client *client);
bool run_senses(copse_client *client);

void wait_a_frame(void);

#endif
