/* The kinds of a world's entries, and their heads, as the journal stores them. entries.h applies them. */
#ifndef DAEMON_WORLD_ENTRY_KINDS_H
#define DAEMON_WORLD_ENTRY_KINDS_H

#include "daemon/world/state/live_world.h"

/* A row for each kind, with the function that applies it. The numbers are stored, so only append. A head is one of the
 * structs below, or is described here. */
#define ENTRY_KINDS(ROW)                                                                                               \
    /* Head: limits_head. It is the first after a load. */                                                             \
    ROW(ENTRY_LIMITS, apply_limits)                                                                                    \
    /* Body: what catalog_encode writes. */                                                                            \
    ROW(ENTRY_CATALOG, apply_catalog)                                                                                  \
    /* Head: attach_head. Body: the driver's terms, then the meshes' names. */                                         \
    ROW(ENTRY_ATTACH, apply_attach)                                                                                    \
    /* Head: detach_head. */                                                                                           \
    ROW(ENTRY_DETACH, apply_detach)                                                                                    \
    /* Head: offline_head. */                                                                                          \
    ROW(ENTRY_OFFLINE_TIME, apply_offline_time)                                                                        \
    /* Head: tick_head. Body: the driver's inputs. A replay leaves out a tick that lacks its end. */                   \
    ROW(ENTRY_TICK, apply_tick)                                                                                        \
    /* Body: a byte for each question; none if the round is abandoned. The journal has them in the tick's end. */      \
    ROW(ENTRY_ANSWERS, apply_answers)                                                                                  \
    /* Head: the tick's digest. Body: its log of answers. The tick itself writes this entry. */                        \
    ROW(ENTRY_TICK_END, apply_tick_end)                                                                                \
    /* Head: the number of the tick. Body: the inputs that the driver has written for it so far. */                    \
    ROW(ENTRY_UNSENT, apply_unsent)                                                                                    \
    /* Head: submit_head, then the writer's name. Body: its inputs. */                                                 \
    ROW(ENTRY_SUBMIT, apply_submit)                                                                                    \
    /* Head: the writer's identity. */                                                                                 \
    ROW(ENTRY_WRITER_LEFT, apply_writer_left)                                                                          \
    /* Head: the offline time that is yet to be taken off cooldowns. Body: an administrative change. */                \
    ROW(ENTRY_CHANGE, apply_change)

#define ENTRY_KIND_NAME(kind, apply) kind,
typedef enum entry_kind { ENTRY_NO_KIND, ENTRY_KINDS(ENTRY_KIND_NAME) ENTRY_KIND_END } entry_kind;

typedef struct limits_head {
    engine_limits limits;
    uint64_t nonce; /* So that no entry of an earlier run can continue this run's chain. */
} limits_head;

typedef struct attach_head {
    uint8_t persist, offline, restarts_agents, chooses_meshes;
} attach_head;

typedef struct detach_head {
    uint64_t revision;
    int64_t real_time;
} detach_head;

typedef struct offline_head {
    int64_t micros, real_time;
} offline_head;

typedef struct tick_head {
    int64_t dt, dt_fraction, real_time;
    uint64_t revision;
} tick_head;

typedef struct submit_head {
    uint64_t identity, received_bytes, tick;
} submit_head;

#define ENTRY_HEAD(value) ((span){(const char *)&(value), sizeof(value)})

#endif
