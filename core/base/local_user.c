#include "core/base/local_user.h"

#include <errno.h>
#include <grp.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef union inet_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} inet_address;

static void copy_address(const inet_address *address, uint32_t host[4], uint16_t *port)
{
    bool is_v4 = address->any.sa_family == AF_INET;
    *port = is_v4 ? address->v4.sin_port : address->v6.sin6_port;
    if (is_v4)
        host[0] = address->v4.sin_addr.s_addr;
    else
        memcpy(host, &address->v6.sin6_addr, sizeof address->v6.sin6_addr);
}

/* Looks up the socket whose own address is `from` and whose peer is `to`. It sets errno when it fails. */
static bool find_socket(const inet_address *from, const inet_address *to, struct inet_diag_msg *found)
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {{.nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
                 {.sdiag_family = (uint8_t)from->any.sa_family,
                  .sdiag_protocol = IPPROTO_TCP,
                  .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}};
    copy_address(from, request.body.id.idiag_src, &request.body.id.idiag_sport);
    copy_address(to, request.body.id.idiag_dst, &request.body.id.idiag_dport);
    struct {
        struct nlmsghdr header;
        union {
            struct inet_diag_msg socket;
            struct nlmsgerr failure;
        };
    } reply = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return false;
    /* The kernel has answered by the time that send returns. */
    bool answered =
        send(kernel, &request, sizeof request, 0) > 0 && recv(kernel, &reply, sizeof reply, MSG_DONTWAIT) > 0;
    int cause = answered ? -reply.failure.error : errno;
    close(kernel);
    errno = cause;
    *found = reply.socket;
    return reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
}

bool local_user_of_connection(int connection, uid_t *user, error *err)
{
    inet_address peer = {0}, own = {0};
    struct inet_diag_msg found;
    if (getpeername(connection, &peer.any, &(socklen_t){sizeof peer}) != 0 ||
        getsockname(connection, &own.any, &(socklen_t){sizeof own}) != 0 || !find_socket(&peer, &own, &found))
        return FAIL(err, ERROR_DENIED, "cannot tell which user has connected: %s", strerror(errno));
    /* A socket that its process has closed has no inode, and may be listed as root's. And where there is no such
     * connection, the kernel gives a socket that listens on that port, which has no peer. */
    if (!found.idiag_inode || !found.id.idiag_dport)
        return FAIL(err, ERROR_DENIED, "cannot tell which user has connected: the connection has closed");
    *user = found.idiag_uid;
    return true;
}

bool local_user_is_in_group(uid_t user, gid_t group)
{
    char strings[16384];
    struct passwd entry, *found = NULL;
    if (getpwuid_r(user, &entry, strings, sizeof strings, &found) != 0 || !found)
        return false;
    int count = 0;
    getgrouplist(entry.pw_name, entry.pw_gid, &(gid_t){0}, &count);
    gid_t *groups = calloc((size_t)count, sizeof *groups);
    bool member = false;
    if (groups && getgrouplist(entry.pw_name, entry.pw_gid, groups, &count) >= 0)
        for (int i = 0; i < count; i++)
            member |= groups[i] == group;
    free(groups);
    return member;
}
