#include "tests/support/inner_daemon.h"

#include "core/base/clock.h"
#include "core/base/limits.h"
#include "daemon/inspect/hooks.h"
#include "daemon/server/world_router.h"
#include "daemon/store/store.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static _Noreturn void give_up(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    abort();
}

void inner_start(inner_daemon *daemon, const char *folder)
{
    error err;
    *daemon = (inner_daemon){.settings = settings_default()};
    daemon->settings.state = folder;
    daemon->settings.workers = 1;
    daemon->settings.temporary = true;
    log_configure(LEVEL_ERROR, daemon->settings.log_format);
    if (!(daemon->store = store_open(&daemon->settings, &err)) ||
        !(daemon->worlds = worlds_start(&daemon->settings, daemon->store, NULL, &agent_inspector, &err)) ||
        !(daemon->router = router_start(&daemon->settings, daemon->store, daemon->worlds, NULL, &err)))
        give_up("the daemon did not start", err.text);
}

bool inner_stop(inner_daemon *daemon)
{
    router_stop(daemon->router);
    bool saved = worlds_stop(daemon->worlds, NULL);
    store_close(daemon->store);
    *daemon = (inner_daemon){0};
    return saved;
}

static void take_answer(struct request *request, error_code code, const char *text, json_t *fields, buffer *bytes)
{
    inner_call *call = (inner_call *)request;
    if (call->answers++)
        give_up(request->operation, "it was answered twice");
    if (code)
        error_set(&call->outcome, code, "%s", text);
    call->fields = fields;
    if (bytes) {
        call->bytes = *bytes;
        *bytes = (buffer){0};
    }
    sem_post(&call->answered);
}

void inner_send(inner_daemon *daemon, inner_call *call, const char *operation_name, json_t *arguments, span bytes)
{
    *call = (inner_call){.request = {.operation = operation_name,
                                     .arguments = arguments,
                                     .bytes = bytes,
                                     .client = "test",
                                     .connection = INNER_CONNECTION,
                                     .local = true,
                                     .answer = take_answer}};
    sem_init(&call->answered, 0, 0);
    router_route(daemon->router, &call->request);
}

bool inner_wait(inner_call *call, int64_t micros)
{
    int64_t end = clock_micros(CLOCK_REALTIME) + micros;
    struct timespec deadline = timespec_of(end);
    while (sem_timedwait(&call->answered, &deadline) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

void inner_call_free(inner_call *call)
{
    if (!call->answers)
        give_up(call->request.operation, "it was never answered");
    json_decref(call->request.arguments);
    json_decref(call->fields);
    buffer_free(&call->request.upload);
    buffer_free(&call->bytes);
    sem_destroy(&call->answered);
}

bool inner_ask(inner_daemon *daemon, inner_call *kept, const char *operation_name, span bytes, const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    json_t *arguments = length < 0 ? NULL : json_loads(text, 0, NULL);
    if (!arguments)
        give_up(operation_name, "its arguments are not JSON");
    free(text);
    inner_call dropped, *call = kept ? kept : &dropped;
    inner_send(daemon, call, operation_name, arguments, bytes);
    if (!inner_wait(call, INNER_PATIENCE_MICROS))
        give_up(operation_name, "it was never answered");
    bool succeeded = !call->outcome.code;
    if (!kept)
        inner_call_free(call);
    return succeeded;
}
