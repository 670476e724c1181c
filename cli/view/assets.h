/* The files of the web page, which the assembler embeds in the program from cli/view/assets/. */
#ifndef CLI_VIEW_ASSETS_H
#define CLI_VIEW_ASSETS_H

#include "cli/view/answer.h"

/* Returns false, and leaves the answer alone, if the path names no file. */
bool view_answer_asset(const char *path, view_answer *answer);

#endif
