#include "schema/wire/link.h"

#include "core/base/clock.h"
#include "core/base/quota.h"

#include <errno.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    FIRST_SEGMENT_BYTES = 1 << 20,
    SLACK_BYTES = 128 << 10, /* Less than this is not worth giving back. */
    FIRST_PATIENCE = 48,
    MOST_PATIENCE = 4096,
    LEAST_SPIN_MICROS = 100,
    MOST_SPIN_MICROS = 2000, /* Beside a longer wait, waking up costs little. */
    SPIN_ALONE_MICROS = 20,  /* After this it yields, since someone may be waiting for this core. */
    SPINS_PER_LOOK_AT_THE_CLOCK = 16,
    MOST_SPIN_PENALTY = 127,
    MOST_PACKETS_AT_ONCE = 64,
};

typedef union descriptor_control {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} descriptor_control;

static link_head *head_of(segment mapped)
{
    return (link_head *)mapped.bytes;
}

shm_link link_open(int socket, size_t most_in, size_t most_out)
{
    return (shm_link){.socket = socket,
                      .most_in = most_in,
                      .most_out = most_out,
                      .handover = -1,
                      .patience = FIRST_PATIENCE,
                      .may_spin = quota_cores() >= 2};
}

static bool send_packet(const shm_link *link, const char *bytes, size_t size, int descriptor)
{
    descriptor_control control = {0};
    struct iovec part = {(void *)bytes, size};
    struct msghdr packet = {.msg_iov = &part, .msg_iovlen = 1};
    if (descriptor >= 0) {
        control.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(control.space + CMSG_LEN(0), &descriptor, sizeof descriptor);
        packet.msg_control = &control;
        packet.msg_controllen = sizeof control;
    }
    return sendmsg(link->socket, &packet, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
}

void link_close(shm_link *link, const error *why)
{
    if (why) {
        char packet[2 + sizeof why->text] = {PACKET_END, (char)why->code};
        memcpy(packet + 2, why->text, strlen(why->text) + 1);
        send_packet(link, packet, 2 + strlen(why->text), -1);
    }
    close(link->socket);
    if (link->handover >= 0)
        close(link->handover);
    segment_unmap(&link->in);
    segment_unmap(&link->out);
    segment_unmap(&link->retired);
}

size_t link_capacity(const shm_link *link)
{
    return link->out.bytes ? link->out.size - sizeof(link_head) : 0;
}

static bool replace_segment(shm_link *link, size_t size, size_t kept, error *err)
{
    size_t roomy = size < FIRST_SEGMENT_BYTES / 4 ? FIRST_SEGMENT_BYTES : size * 4;
    size_t wanted = sizeof(link_head) + (roomy < link->most_out ? roomy : link->most_out), most = segment_most_bytes();
    if (wanted > most)
        wanted = sizeof(link_head) + size > most ? sizeof(link_head) + size : most;
    segment fresh;
    int descriptor = segment_create(&fresh, wanted, err);
    if (descriptor < 0)
        return false;
    if (kept && link->out.bytes)
        memcpy(fresh.bytes + sizeof(link_head), link->out.bytes + sizeof(link_head), kept);
    if (link->handover >= 0) {
        close(link->handover);
        segment_unmap(&link->out);
    } else {
        link->retired = link->out;
    }
    link->out = fresh;
    link->handover = descriptor;
    link->high_water = 0;
    link->quiet = 0;
    return true;
}

char *link_reserve(shm_link *link, size_t size, size_t kept, error *err)
{
    if (size > link->most_out) {
        error_set(err, ERROR_LIMIT, "%zu bytes are over the session's limit of %zu bytes of shared memory", size,
                  link->most_out);
        return NULL;
    }
    if (!link->out.bytes || size > link_capacity(link)) {
        if (!replace_segment(link, size, kept, err))
            return NULL;
    } else if (link->quiet >= link->patience) {
        /* Sealed pages cannot be dropped, so the memory of a flood goes back with its whole segment. */
        link->quiet = 0;
        if (replace_segment(link, size, kept, NULL) && link->patience < MOST_PATIENCE)
            link->patience *= 2;
    }
    return link->out.bytes + sizeof(link_head);
}

static void publish(link_head *head, uint32_t sequence, uint64_t size)
{
    atomic_store_explicit(&head->size, size, memory_order_relaxed);
    /* Sequentially consistent, as in link_doze: one of the two sides must see the other's word. */
    atomic_store(&head->sequence, sequence);
}

static bool fail_to_send(shm_link *link, error *err)
{
    int cause = errno;
    return link_drain(link, err) &&
           FAIL(err, ERROR_SYSTEM, "cannot write to the session's socket: %s", strerror(cause));
}

static bool hand_over(shm_link *link, error *err)
{
    if (!send_packet(link, &(char){PACKET_SEGMENT}, 1, link->handover))
        return fail_to_send(link, err);
    close(link->handover);
    link->handover = -1;
    if (link->retired.bytes)
        publish(head_of(link->retired), link->sent, LINK_MOVED);
    segment_unmap(&link->retired);
    return true;
}

bool link_send(shm_link *link, size_t size, error *err)
{
    if (size > link->high_water)
        link->high_water = size;
    link->quiet = 2 * size + SLACK_BYTES < link->high_water ? link->quiet + 1 : 0;
    atomic_store_explicit(&head_of(link->out)->core, (uint16_t)sched_getcpu(), memory_order_relaxed);
    publish(head_of(link->out), ++link->sent, size);
    if (link->handover >= 0)
        return hand_over(link, err);
    if (link->in.bytes && !atomic_load(&head_of(link->in)->sleeping))
        return true;
    /* A socket that is full has rung already. */
    return send_packet(link, &(char){PACKET_BELL}, 1, -1) || errno == EAGAIN || fail_to_send(link, err);
}

static bool has_message(const shm_link *link)
{
    return link->in.bytes && atomic_load(&head_of(link->in)->sequence) != link->seen;
}

bool link_receive(shm_link *link, span *message, error *err)
{
    *message = (span){0};
    if (!has_message(link))
        return true;
    uint64_t size = atomic_load(&head_of(link->in)->size);
    if (size == LINK_MOVED) {
        if (!link_drain(link, err))
            return false;
        size = atomic_load(&head_of(link->in)->size);
    }
    if (atomic_load(&head_of(link->in)->sequence) != link->seen + 1 || size > link->in.size - sizeof(link_head))
        return FAIL(err, ERROR_PROTOCOL, "the head of the shared memory is malformed");
    link->seen++;
    *message = (span){link->in.bytes + sizeof(link_head), size};
    return true;
}

static bool back_off(spin_habit *habit)
{
    habit->to_skip = habit->penalty;
    if (habit->penalty < MOST_SPIN_PENALTY)
        habit->penalty = 2 * habit->penalty + 1;
    return false;
}

bool link_spin(shm_link *link, spin_habit *habit, int64_t worked_micros, const atomic_bool *interrupt)
{
    if (!link->may_spin)
        return false;
    if (habit->to_skip) {
        habit->to_skip--;
        return false;
    }
    bool shares_core = link->in.bytes && head_of(link->in)->core == (uint16_t)sched_getcpu();
    int64_t start = clock_micros(CLOCK_MONOTONIC),
            most = worked_micros < MOST_SPIN_MICROS ? worked_micros : MOST_SPIN_MICROS;
    for (int64_t spent = 0, before; spent < LEAST_SPIN_MICROS || spent < most;) {
        for (int i = 0; i < SPINS_PER_LOOK_AT_THE_CLOCK; i++) {
            if (has_message(link)) {
                habit->penalty /= 2;
                return true;
            }
        }
        if (interrupt && atomic_load_explicit(interrupt, memory_order_relaxed))
            return false;
        if (shares_core || spent >= SPIN_ALONE_MICROS)
            sched_yield();
        before = spent;
        spent = clock_micros(CLOCK_MONOTONIC) - start;
        /* Another thread had the core. A sleeper would get it back at once, but a spinner only after a time slice. */
        if (spent - before >= LEAST_SPIN_MICROS)
            break;
    }
    return back_off(habit);
}

bool link_doze(shm_link *link)
{
    if (link->out.bytes)
        atomic_store(&head_of(link->out)->sleeping, 1);
    return !has_message(link);
}

void link_wake(shm_link *link)
{
    if (link->out.bytes)
        atomic_store_explicit(&head_of(link->out)->sleeping, 0, memory_order_relaxed);
}

/* Takes the one descriptor that a packet may bring. The kernel has closed any for which there was no room. */
static bool accept_segment(shm_link *link, const struct msghdr *packet, bool expected, error *err)
{
    const struct cmsghdr *header = CMSG_FIRSTHDR(packet);
    int descriptors[sizeof(descriptor_control) / sizeof(int)];
    size_t count = 0;
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
        count = (header->cmsg_len - CMSG_LEN(0)) / sizeof(int);
        memcpy(descriptors, CMSG_DATA(header), count * sizeof(int));
    }
    segment fresh = {0};
    bool good = true;
    if (packet->msg_flags & MSG_CTRUNC || count != expected)
        good = FAIL(err, ERROR_PROTOCOL, "a segment was lost on its way: too many open files, or a malformed packet");
    else if (expected)
        good = segment_accept(&fresh, descriptors[0], sizeof(link_head), sizeof(link_head) + link->most_in, err);
    for (size_t i = 0; i < count; i++)
        close(descriptors[i]);
    if (fresh.bytes) {
        segment_unmap(&link->in);
        link->in = fresh;
    }
    return good;
}

static bool read_packets(shm_link *link, error *err)
{
    for (int i = 0; i < MOST_PACKETS_AT_ONCE; i++) {
        char bytes[2 + sizeof err->text];
        descriptor_control control;
        struct iovec part = {bytes, sizeof bytes};
        struct msghdr packet = {
            .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
        ssize_t size = recvmsg(link->socket, &packet, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
        if (size < 0 && errno == EAGAIN)
            return true;
        /* A reset is reported once, ahead of the last words. */
        if (size < 0 && (errno == EINTR || errno == ECONNRESET))
            continue;
        if (size >= 0 && !accept_segment(link, &packet, size > 0 && bytes[0] == PACKET_SEGMENT, err))
            return false;
        if (size <= 0)
            return FAIL(err, ERROR_NO_DAEMON, "the daemon has gone");
        if (bytes[0] == PACKET_END && size >= 2 && bytes[1] > ERROR_NONE && bytes[1] < ERROR_CODE_COUNT)
            return FAIL(err, (error_code)bytes[1], "%.*s", (int)size - 2, bytes + 2);
    }
    return true;
}

bool link_drain(shm_link *link, error *err)
{
    return (!link->end.code && read_packets(link, &link->end)) || FAIL(err, link->end.code, "%s", link->end.text);
}
