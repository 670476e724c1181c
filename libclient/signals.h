/* Holds back the game's signals on this thread for a moment: around calls that would fail with EINTR although they do
 * not wait, and while starting a thread, which inherits the mask and so never runs one of the game's handlers. */
#ifndef LIBCLIENT_SIGNALS_H
#define LIBCLIENT_SIGNALS_H

#include <pthread.h>
#include <signal.h>

/* Returns the mask to restore. */
static inline sigset_t signals_block(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static inline void signals_restore(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

#endif
