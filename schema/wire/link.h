/* The local link between a driver and its world: a segment for each direction, and a Unix socket that hands segments
 * over, wakes a sleeper and shows when the other side has gone. The sides take turns, one message each.
 * Neither trusts the other, and they share no lock. */
#ifndef SCHEMA_WIRE_LINK_H
#define SCHEMA_WIRE_LINK_H

#include "core/base/buffer.h"
#include "schema/wire/segment.h"

#include <stdatomic.h>

/* The start of each segment. The message follows. */
typedef struct link_head {
    _Atomic uint32_t sequence; /* Counts messages, and is written last. */
    _Atomic uint16_t sleeping; /* The writer of this segment wants the bell. */
    _Atomic uint16_t core;     /* Where the writer ran at its last message; only a hint. */
    _Atomic uint64_t size;     /* Of the message, or LINK_MOVED. */
} link_head;

/* The message is in a new segment, which is waiting in the socket. */
#define LINK_MOVED UINT64_MAX

/* The first byte of a packet on the socket. */
enum link_packet {
    PACKET_BELL = 'b',
    PACKET_SEGMENT = 's', /* With a descriptor. */
    PACKET_END = 'e'      /* An error code and its text follow. */
};

/* How spinning has paid for one kind of wait. It starts zeroed. */
typedef struct spin_habit {
    uint32_t to_skip, penalty;
} spin_habit;

typedef struct shm_link {
    int socket;
    segment in, out;
    size_t most_in, most_out; /* Bytes of a message. */
    uint32_t sent, seen;
    bool may_spin; /* Under a CPU quota of less than two cores, spinning uses up the time that the work needs. */
    error end;     /* The first failure of link_drain, which it repeats. */

    int handover;    /* The descriptor of `out` until the next message announces it; otherwise -1. */
    segment retired; /* Meanwhile, the segment that the other side still watches. */

    size_t high_water;        /* How much of `out` has been touched. */
    uint32_t quiet, patience; /* Messages in a row that needed far less; how many it takes to give memory back. */
} shm_link;

/* Takes over a connected SOCK_SEQPACKET socket. */
shm_link link_open(int socket, size_t most_in, size_t most_out);
/* `why` may be NULL. Otherwise the other side gets it as the error of its next link_drain. */
void link_close(shm_link *link, const error *why);

/* On this side's turn: where to write a message of `size` bytes, or NULL. The first `kept` bytes of it stay. */
char *link_reserve(shm_link *link, size_t size, size_t kept, error *err);
/* How long a message fits where link_reserve pointed. */
size_t link_capacity(const shm_link *link);
/* Never waits. */
bool link_send(shm_link *link, size_t size, error *err);

/* Never waits; `message->bytes` is NULL if there is none. A message stays mapped until the next link_receive or
 * link_drain. */
bool link_receive(shm_link *link, span *message, error *err);
/* Watches for a message, if that has been worth it lately: for a moment, or for as long as this side has just worked,
 * so that waiting costs about as much as the work at most. It stops early at `interrupt`, if not NULL. */
bool link_spin(shm_link *link, spin_habit *habit, int64_t worked_micros, const atomic_bool *interrupt);
/* Asks for the bell. True: wait for the socket. False: a message has come. */
bool link_doze(shm_link *link);
void link_wake(shm_link *link);
/* Reads what the socket has. It fails with ERROR_NO_DAEMON if the other side has gone without a word. */
bool link_drain(shm_link *link, error *err);

#endif
