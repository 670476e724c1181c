/* The inside of a revision: its trees and meshes, as a sorted list of assets. */
#ifndef DAEMON_STORE_REVISION_ITEMS_H
#define DAEMON_STORE_REVISION_ITEMS_H

#include "daemon/store/asset.h"
#include "daemon/store/retention.h"

#include <stdatomic.h>

typedef struct revision_item {
    asset *held;
    span source; /* Of what a draft has added; borrowed until it is stored. */
} revision_item;

struct revision {
    _Atomic uint32_t references;
    uint64_t number;
    uint64_t undo_to;              /* The revision before its last change that stands; 0 for none. */
    ARRAY(revision_item) items;    /* By kind, then name. */
    ARRAY(const tree_def *) trees; /* Those of the first items. */
    revision_hold hold;            /* On its rows, once it has a number. */
};

/* Whether it is there; `*position` is where it is or belongs. */
bool revision_locate(const struct revision *held, asset_kind kind, const char *name, uint32_t *position);
/* These two give NULL if there is none. */
const revision_item *revision_find(const struct revision *held, asset_kind kind, const char *name);
const asset *revision_asset(const struct revision *held, asset_kind kind, const char *name);

#endif
