#include "cli/view/server.h"

#include "cli/view/assets.h"
#include "cli/view/queries.h"
#include "core/base/array.h"
#include "core/base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <unistd.h>

enum { IDLE_SECONDS = 30 };

static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                                "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                                "require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
    {"Allow", "GET, HEAD"},
};

/* Any name but a loopback one may belong to a site that has pointed its DNS at this machine. The port is not checked,
 * because a tunnel changes it. */
static bool is_own_host(const char *host)
{
    if (!host)
        return false;
    const char *colon = strrchr(host, ':');
    bool has_port = colon && colon[1 + strspn(colon + 1, "0123456789")] == '\0';
    span name = {host, has_port ? (size_t)(colon - host) : strlen(host)};
    return text_equal_folded(name, span_of("localhost")) || text_equal(name, span_of("127.0.0.1")) ||
           text_equal(name, span_of("[::1]"));
}

/* Another site could not read the answer, but it could keep the daemon busy. */
static bool is_from_another_site(struct MHD_Connection *connection)
{
    const char *site = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Sec-Fetch-Site");
    return site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0;
}

static view_answer refusal(unsigned status, const char *cause)
{
    view_answer answer = {.status = status, .media_type = "text/plain; charset=utf-8"};
    buffer_printf(&answer.body, "%s\n", cause);
    return answer;
}

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void follow_connection(void *context, struct MHD_Connection *connection, void **entry,
                              enum MHD_ConnectionNotificationCode event)
{
    view_server *server = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        int socket = socket_of(connection);
        *entry = view_connection_add(&server->connections, socket, view_admit(&server->admission, socket, NULL));
    } else if (*entry) {
        ((view_connection *)*entry)->state = CONNECTION_FREE;
    }
}

static bool admit_request(view_server *server, struct MHD_Connection *connection, const char *path, error *err)
{
    view_connection *entry = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (entry)
        view_connection_note_use(&server->connections, entry);
    bool is_metrics = strcmp(path, "/metrics") == 0;
    if ((entry && entry->admitted) || (is_metrics && server->admission.public_metrics) ||
        view_admit(&server->admission, socket_of(connection), err))
        return true;
    return FAIL(err, ERROR_DENIED, "%s%s", err->text, is_metrics ? "; --public-metrics lets a scraper in" : "");
}

static view_answer answer_request(view_server *server, struct MHD_Connection *connection, const char *path,
                                  const char *method)
{
    error err;
    if (!admit_request(server, connection, path, &err))
        return refusal(MHD_HTTP_FORBIDDEN, err.text);
    if (!is_own_host(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST)))
        return refusal(MHD_HTTP_FORBIDDEN, "the Host header must be localhost or 127.0.0.1");
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "this page only reads: use GET");
    view_answer answer = {.status = MHD_HTTP_OK};
    if (view_answer_asset(path, &answer))
        return answer;
    if (is_from_another_site(connection))
        return refusal(MHD_HTTP_FORBIDDEN, "requests from other sites are refused");
    if (view_answer_query(path, connection, server->client, &answer))
        return answer;
    return refusal(MHD_HTTP_NOT_FOUND, "no such page");
}

static enum MHD_Result serve(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                             const char *version, const char *upload, size_t *upload_size, void **state)
{
    (void)version, (void)upload;
    /* The first call brings only the headers. Answering a GET during that call would close the connection. */
    if (!*state && strcmp(method, MHD_HTTP_METHOD_GET) == 0) {
        *state = connection;
        return MHD_YES;
    }
    if (*upload_size)
        return MHD_NO;
    view_answer answer = answer_request(server, connection, path, method);
    struct MHD_Response *response =
        answer.body.failed
            ? NULL
            : MHD_create_response_from_buffer(answer.body.size, answer.body.bytes, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        buffer_free(&answer.body);
        return MHD_NO;
    }
    bool whole = MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer.media_type);
    for (size_t i = 0; i < COUNT_OF(fixed_headers); i++)
        whole &= MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]) == MHD_YES;
    enum MHD_Result queued = whole ? MHD_queue_response(connection, answer.status, response) : MHD_NO;
    MHD_destroy_response(response);
    return queued;
}

/* The socket is made here, because libmicrohttpd does not say why it could not listen. */
static int listen_on_loopback(uint16_t *port, error *err)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    error_set(err, ERROR_SYSTEM, "cannot listen on 127.0.0.1:%u: %s; choose another with --port, or 0 for any", *port,
              strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

struct MHD_Daemon *view_start(view_server *server, uint16_t *port, error *err)
{
    int listener = listen_on_loopback(port, err);
    if (listener < 0)
        return NULL;
    struct MHD_Daemon *started = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, serve, server, MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_NOTIFY_CONNECTION, follow_connection, server, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)VIEW_MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!started)
        error_set(err, ERROR_SYSTEM, "cannot start the web server");
    return started;
}
