/* The inner loops of avoidance. Both sets give the same bits. */
#ifndef CORE_MOTION_KERNELS_H
#define CORE_MOTION_KERNELS_H

#include "core/motion/plane.h"

/* Each column can be read for KERNEL_WIDTH items past its last. */
typedef struct disc_columns {
    float *x, *y, *radius, *height, *half_height;
    uint32_t *layer; /* NULL if all are in layer 0. */
} disc_columns;

/* An actor's search for the others of its own floor and layer whose edge is nearer to it than `range`. */
typedef struct disc_probe {
    vec2 point;
    float range, height, half_height;
    uint32_t own_disc, layer;
} disc_probe;

enum { MOST_NEIGHBOURS = 24 };

/* Once it has more than MOST_NEIGHBOURS it is overfull, and takes no more. */
typedef struct near_list {
    uint32_t count;
    uint32_t items[MOST_NEIGHBOURS + KERNEL_WIDTH + 1];
} near_list;

/* Encounters of a walker with others that it is closing in on. */
typedef struct encounter_block {
    float x[KERNEL_WIDTH], y[KERNEL_WIDTH];                 /* Where the other is, from the walker. */
    float closing_x[KERNEL_WIDTH], closing_y[KERNEL_WIDTH]; /* The walker's velocity less the other's. */
    float room[KERNEL_WIDTH];                               /* How far apart they should pass. */
    float share[KERNEL_WIDTH];                              /* The walker's part of the effort. */
    float dodge_x[KERNEL_WIDTH], dodge_y[KERNEL_WIDTH];     /* The result: what to add to the walker's velocity. */
} encounter_block;

/* Everybody takes the other to be this share of the room further to one side than it is, so that two that meet head on
 * choose opposite sides, and crowds that meet form lanes. */
#define SIDE_BIAS 0.25F
/* A dodge is spread over at least this many seconds. */
#define LEAST_DODGE_TIME 0.15F
#define NEXT_TO_NOTHING 1e-12F

typedef struct motion_kernels {
    /* Adds, in order, the discs from `first` to before `end` that the probe meets. */
    void (*find_near)(const disc_columns *discs, uint32_t first, uint32_t end, const disc_probe *probe,
                      near_list *found);
    /* For the first `count` encounters, finds the change of velocity that leaves enough room at their closest approach
     * within `horizon` seconds. The other lanes must be initialised, and their results mean nothing. */
    void (*dodge)(encounter_block *block, uint32_t count, float horizon);
} motion_kernels;

extern const motion_kernels scalar_motion_kernels;
/* Only for a CPU that has vector_kernels. */
const motion_kernels *vector_motion_kernels(void);

#endif
