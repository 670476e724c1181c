/* Metrics are the figures of `status`, as a monitoring system reads them. */
#ifndef DAEMON_OPS_METRICS_H
#define DAEMON_OPS_METRICS_H

#include "core/base/buffer.h"

#include <jansson.h>

/* Appends the reply to `status` in Prometheus's text format. */
void metrics_print(const json_t *status, buffer *out);

#endif
