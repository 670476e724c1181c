/* Standard error, without waiting for whoever reads it. A file is written at once. For a pipe, a socket or a terminal,
 * a thread takes the text from a bounded queue, and what does not fit there is dropped and counted. */
#ifndef DAEMON_BASE_LOG_OUTPUT_H
#define DAEMON_BASE_LOG_OUTPUT_H

#include "core/base/buffer.h"

/* Any thread. `lines` is written whole, or dropped whole, and then this is false. */
bool log_output_put(span lines);
/* Waits until the queue is empty, or its reader has taken nothing for half a second. Call it before the process ends.
 */
void log_output_flush(void);

#endif
