/* An HTTP response, before the server adds its headers. */
#ifndef CLI_VIEW_ANSWER_H
#define CLI_VIEW_ANSWER_H

#include "core/base/buffer.h"

typedef struct view_answer {
    unsigned status;
    const char *media_type;
    buffer body;
} view_answer;

#endif
