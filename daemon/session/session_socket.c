#include "daemon/session/session_socket.h"

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "daemon/base/access.h"
#include "schema/wire/endpoint.h"

#include <errno.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_GUESTS = 256, REST_MICROS = 50000 };

/* In epoll's data, where a guest has its ticket. */
#define LISTENER UINT64_MAX
#define STOP 0

typedef struct guest {
    uint64_t ticket; /* 0: a free seat. */
    int socket;
} guest;

struct lobby {
    const settings *chosen;
    struct sockaddr_un address;
    int listener, stop, events;
    bool bound, running;
    pthread_t thread;

    pthread_mutex_t lock;
    guest guests[MOST_GUESTS]; /* A ring: the one that has waited longest makes way. */
    uint32_t next_seat;
};

uint64_t random_token(void)
{
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        bits = hash_mix((uint64_t)clock_micros(CLOCK_REALTIME));
    return bits >> 1 | 1;
}

static bool watch(const lobby *hall, int descriptor, uint32_t events, uint64_t data)
{
    return epoll_ctl(hall->events, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){events, {.u64 = data}}) == 0;
}

int lobby_claim(lobby *hall, uint64_t ticket)
{
    int socket = -1;
    pthread_mutex_lock(&hall->lock);
    for (guest *seat = hall->guests; ticket && seat < hall->guests + MOST_GUESTS; seat++) {
        if (seat->ticket == ticket) {
            socket = seat->socket;
            epoll_ctl(hall->events, EPOLL_CTL_DEL, socket, NULL);
            seat->ticket = 0;
        }
    }
    pthread_mutex_unlock(&hall->lock);
    return socket;
}

static void dismiss(lobby *hall, uint64_t ticket)
{
    int socket = lobby_claim(hall, ticket);
    if (socket >= 0)
        close(socket);
}

static void admit(lobby *hall)
{
    int socket = accept4(hall->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket < 0) {
        /* Out of descriptors, the listener stays readable. */
        if (errno == EMFILE || errno == ENFILE)
            usleep(REST_MICROS);
        return;
    }
    uint64_t ticket = random_token();
    pthread_mutex_lock(&hall->lock);
    if (access_admit_peer(hall->chosen, socket) && watch(hall, socket, EPOLLRDHUP, ticket) &&
        send(socket, &ticket, sizeof ticket, MSG_NOSIGNAL) == sizeof ticket) {
        guest *seat = &hall->guests[hall->next_seat++ % MOST_GUESTS];
        if (seat->ticket)
            close(seat->socket);
        *seat = (guest){ticket, socket};
    } else {
        close(socket);
    }
    pthread_mutex_unlock(&hall->lock);
}

static void *run_lobby(void *argument)
{
    lobby *hall = argument;
    pthread_setname_np(pthread_self(), "copse-lobby");
    for (;;) {
        struct epoll_event event;
        if (epoll_wait(hall->events, &event, 1, -1) != 1)
            continue;
        if (event.data.u64 == STOP)
            return NULL;
        if (event.data.u64 == LISTENER)
            admit(hall);
        else
            dismiss(hall, event.data.u64);
    }
}

static bool listen_at_address(lobby *hall, error *err)
{
    const char *path = hall->address.sun_path;
    struct stat found;
    if (lstat(path, &found) == 0 && !S_ISSOCK(found.st_mode))
        return FAIL(err, ERROR_SYSTEM, "%s is in the way, and is not a socket", path);
    unlink(path);
    hall->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    hall->bound =
        hall->listener >= 0 && bind(hall->listener, (const struct sockaddr *)&hall->address, sizeof hall->address) == 0;
    if (hall->bound && !access_guard_socket(hall->chosen, path, err))
        return false;
    if (!hall->bound || listen(hall->listener, SOMAXCONN) != 0)
        return FAIL(err, ERROR_SYSTEM, "cannot listen at %s: %s", path, strerror(errno));
    return true;
}

static bool start_thread(lobby *hall, error *err)
{
    hall->stop = eventfd(0, EFD_CLOEXEC);
    hall->events = epoll_create1(EPOLL_CLOEXEC);
    bool watching = watch(hall, hall->listener, EPOLLIN, LISTENER) && watch(hall, hall->stop, EPOLLIN, STOP);
    int failure = watching ? pthread_create(&hall->thread, NULL, run_lobby, hall) : errno;
    hall->running = watching && !failure;
    return hall->running || FAIL(err, ERROR_SYSTEM, "cannot watch the session socket: %s", strerror(failure));
}

lobby *lobby_open(const settings *chosen, error *err)
{
    lobby *hall = malloc(sizeof *hall);
    if (!hall) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *hall = (lobby){.chosen = chosen, .listener = -1, .stop = -1, .events = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (endpoint_address(chosen->state, ENDPOINT_SESSIONS, &hall->address, err) && listen_at_address(hall, err) &&
        start_thread(hall, err))
        return hall;
    lobby_close(hall);
    return NULL;
}

void lobby_close(lobby *hall)
{
    if (!hall)
        return;
    if (hall->running) {
        eventfd_write(hall->stop, 1);
        pthread_join(hall->thread, NULL);
    }
    for (uint32_t i = 0; i < MOST_GUESTS; i++)
        if (hall->guests[i].ticket)
            close(hall->guests[i].socket);
    if (hall->bound)
        unlink(hall->address.sun_path);
    const int descriptors[] = {hall->listener, hall->stop, hall->events};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    free(hall);
}
