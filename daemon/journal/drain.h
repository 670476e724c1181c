/* The journal's thread moves entries from stages to log files, syncs those, and removes what checkpoints have made
 * needless. */
#ifndef DAEMON_JOURNAL_DRAIN_H
#define DAEMON_JOURNAL_DRAIN_H

/* The function of that thread. It takes the journal, and returns once that is closing. */
void *journal_drain(void *argument);

#endif
