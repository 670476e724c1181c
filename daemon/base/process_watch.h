/* Hangs up on the Unix sockets of a process that has died. The kernel would close them, but not while a child that the
 * process forked still holds a copy, and a dead game would keep its world for as long as that child lives.
 * A watch belongs to one thread. It holds one descriptor for each process. */
#ifndef DAEMON_BASE_PROCESS_WATCH_H
#define DAEMON_BASE_PROCESS_WATCH_H

typedef struct process_watch process_watch;

/* NULL, with errno set, after a failure. */
process_watch *process_watch_open(void);
/* Accepts NULL. */
void process_watch_close(process_watch *watch);

/* The socket stays its owner's, who may close it without notice. If memory or descriptors have run out, it is not
 * watched, and ends when its last holder closes it. */
void process_watch_add(process_watch *watch, int socket);
/* Call process_watch_serve when this is readable. */
int process_watch_descriptor(const process_watch *watch);
void process_watch_serve(process_watch *watch);

#endif
