/* What the caller of claim_world (claim.h) asks for, and how it hears of the claim afterwards. */
#ifndef DAEMON_FLEET_CLAIM_DEF_H
#define DAEMON_FLEET_CLAIM_DEF_H

#include "core/base/error.h"

/* How far a claim may go. Each includes those before it. */
typedef enum claim_reach {
    REACH_OWN,     /* A world that this host owns already. */
    REACH_FREE,    /* One that has no owner. */
    REACH_LAPSED,  /* One whose owner's lease has run out, for which it waits; or a new one. */
    REACH_DAMAGED, /* One whose checkpoint is damaged, and is about to be replaced. */
} claim_reach;

/* The one for whom a claim is made. Zeroed, it never gives up. */
typedef struct claimant {
    /* Called on the caller's thread before each try. False, with the cause, ends the wait for another host. */
    bool (*is_waiting)(void *context, error *err);
    void *context;
} claimant;

typedef struct claim_def {
    const char *world; /* Borrowed for as long as the claim lasts. */
    claim_reach reach;
    /* Called on another thread when more has become durable, something has failed, or the claim is lost. */
    void (*notify)(void *context);
    void *context;
    claimant asker;
} claim_def;

#endif
