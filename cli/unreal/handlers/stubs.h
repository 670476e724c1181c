/* Stubs are a generated C file with a function for each handler that the game must implement. */
#ifndef CLI_UNREAL_HANDLERS_STUBS_H
#define CLI_UNREAL_HANDLERS_STUBS_H

#include "cli/unreal/handlers/required_handlers.h"

/* Replaces an earlier skeleton, but refuses a file that anyone has edited. */
bool stubs_write(const handler_list *handlers, const char *path, error *err);

#endif
