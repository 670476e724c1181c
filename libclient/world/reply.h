/* A reply brings a round's questions or a tick's events, and updates for the mirror. A long one comes in parts. */
#ifndef LIBCLIENT_WORLD_REPLY_H
#define LIBCLIENT_WORLD_REPLY_H

#include "libclient/world/session.h"

/* Takes one part of a reply. With `in_place`, its bytes stay until the next order. Any failure ends the session. */
copse_status world_take_part(copse_world *world, span bytes, bool in_place);

#endif
