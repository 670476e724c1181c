/* How the daemon sets up glibc's allocator, so that its resident memory follows what it uses.
 *
 * The allocator has two thresholds. A block above the first is a mapping of its own, which a free returns to the
 * system. Free memory at the end of a heap is returned above the second. Left alone, glibc raises both for good when
 * one large block is freed, as after a mass spawn or a look at the past. Large blocks then lie among small ones, and
 * the heaps keep ever more free memory. So the daemon fixes both, and raises them only while large blocks keep
 * coming. */
#ifndef DAEMON_BASE_HEAP_H
#define DAEMON_BASE_HEAP_H

#include <stddef.h>

/* Call it before the first thread starts. */
void heap_configure(void);
/* Notes the size of a request and its reply, which are allocated anew each time. If large ones come often, as with
 * the ticks of a large world over a socket, the heaps keep room for them. Any thread may call it. */
void heap_note_exchange(size_t bytes);
/* Returns the free pages inside the heaps to the system. Any thread may call these, but not in the course of ticks. */
void heap_trim(void);
/* The same, unless the last trim was too recent. */
void heap_trim_if_due(void);

#endif
