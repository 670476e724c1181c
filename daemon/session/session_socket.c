#include "daemon/session/session_socket.h"

#include "daemon/base/access.h"
#include "daemon/base/process_watch.h"
#include "daemon/base/token.h"
#include "schema/wire/endpoint.h"

#include <errno.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PEERS = 256, REST_MICROS = 50000 };

/* In epoll's data, where a peer has its ticket. */
#define LISTENER UINT64_MAX
#define DEATHS (UINT64_MAX - 1)
#define STOP 0

typedef struct pending_peer {
    uint64_t ticket; /* 0: a free place. */
    int socket;
} pending_peer;

struct session_socket {
    const struct settings *settings;
    struct sockaddr_un address;
    int listener, stop, events;
    process_watch *games; /* It follows each socket also after a world has claimed it. */
    bool bound, running;
    pthread_t thread;

    pthread_mutex_t lock;
    pending_peer peers[MOST_PEERS]; /* A ring: the one that has waited longest makes way. */
    uint32_t next_peer;
};

static bool watch(const session_socket *listening, int descriptor, uint32_t events, uint64_t data)
{
    return epoll_ctl(listening->events, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){events, {.u64 = data}}) == 0;
}

int session_socket_claim(session_socket *listening, uint64_t ticket)
{
    int socket = -1;
    pthread_mutex_lock(&listening->lock);
    for (pending_peer *peer = listening->peers; ticket && peer < listening->peers + MOST_PEERS; peer++) {
        if (peer->ticket == ticket) {
            socket = peer->socket;
            epoll_ctl(listening->events, EPOLL_CTL_DEL, socket, NULL);
            peer->ticket = 0;
        }
    }
    pthread_mutex_unlock(&listening->lock);
    return socket;
}

bool session_socket_has_ticket(session_socket *listening, uint64_t ticket)
{
    bool is_there = false;
    pthread_mutex_lock(&listening->lock);
    for (const pending_peer *peer = listening->peers; ticket && peer < listening->peers + MOST_PEERS; peer++)
        is_there |= peer->ticket == ticket;
    pthread_mutex_unlock(&listening->lock);
    return is_there;
}

static void dismiss(session_socket *listening, uint64_t ticket)
{
    int socket = session_socket_claim(listening, ticket);
    if (socket >= 0)
        close(socket);
}

static void admit(session_socket *listening)
{
    int socket = accept4(listening->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket < 0) {
        /* Out of descriptors, the listener stays readable. */
        if (errno == EMFILE || errno == ENFILE)
            usleep(REST_MICROS);
        return;
    }
    process_watch_add(listening->games, socket);
    uint64_t ticket = random_token();
    pthread_mutex_lock(&listening->lock);
    if (access_admit_peer(listening->settings, socket) && watch(listening, socket, EPOLLRDHUP, ticket) &&
        send(socket, &ticket, sizeof ticket, MSG_NOSIGNAL) == sizeof ticket) {
        pending_peer *peer = &listening->peers[listening->next_peer++ % MOST_PEERS];
        if (peer->ticket)
            close(peer->socket);
        *peer = (pending_peer){ticket, socket};
    } else {
        close(socket);
    }
    pthread_mutex_unlock(&listening->lock);
}

static void *run_listener(void *argument)
{
    session_socket *listening = argument;
    pthread_setname_np(pthread_self(), "copse-lobby");
    for (;;) {
        struct epoll_event event;
        if (epoll_wait(listening->events, &event, 1, -1) != 1)
            continue;
        if (event.data.u64 == STOP)
            return NULL;
        if (event.data.u64 == LISTENER)
            admit(listening);
        else if (event.data.u64 == DEATHS)
            process_watch_serve(listening->games);
        else
            dismiss(listening, event.data.u64);
    }
}

static bool listen_at_address(session_socket *listening, error *err)
{
    const char *path = listening->address.sun_path;
    struct stat found;
    if (lstat(path, &found) == 0 && !S_ISSOCK(found.st_mode))
        return FAIL(err, ERROR_SYSTEM, "%s is in the way, and is not a socket", path);
    unlink(path);
    listening->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    listening->bound =
        listening->listener >= 0 &&
        bind(listening->listener, (const struct sockaddr *)&listening->address, sizeof listening->address) == 0;
    if (listening->bound && !access_guard_socket(listening->settings, path, err))
        return false;
    if (!listening->bound || listen(listening->listener, SOMAXCONN) != 0)
        return FAIL(err, ERROR_SYSTEM, "cannot listen at %s: %s", path, strerror(errno));
    return true;
}

static bool start_thread(session_socket *listening, error *err)
{
    listening->stop = eventfd(0, EFD_CLOEXEC);
    listening->events = epoll_create1(EPOLL_CLOEXEC);
    listening->games = process_watch_open();
    bool watching = listening->games && watch(listening, process_watch_descriptor(listening->games), EPOLLIN, DEATHS) &&
                    watch(listening, listening->listener, EPOLLIN, LISTENER) &&
                    watch(listening, listening->stop, EPOLLIN, STOP);
    int failure = watching ? pthread_create(&listening->thread, NULL, run_listener, listening) : errno;
    listening->running = watching && !failure;
    return listening->running || FAIL(err, ERROR_SYSTEM, "cannot watch the session socket: %s", strerror(failure));
}

session_socket *session_socket_open(const struct settings *settings, error *err)
{
    session_socket *listening = malloc(sizeof *listening);
    if (!listening) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *listening = (session_socket){
        .settings = settings, .listener = -1, .stop = -1, .events = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (endpoint_address(settings->state, ENDPOINT_SESSIONS, &listening->address, err) &&
        listen_at_address(listening, err) && start_thread(listening, err))
        return listening;
    session_socket_close(listening);
    return NULL;
}

void session_socket_close(session_socket *listening)
{
    if (!listening)
        return;
    if (listening->running) {
        eventfd_write(listening->stop, 1);
        pthread_join(listening->thread, NULL);
    }
    for (uint32_t i = 0; i < MOST_PEERS; i++)
        if (listening->peers[i].ticket)
            close(listening->peers[i].socket);
    process_watch_close(listening->games);
    if (listening->bound)
        unlink(listening->address.sun_path);
    const int descriptors[] = {listening->listener, listening->stop, listening->events};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    free(listening);
}
