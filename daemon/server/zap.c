#include "daemon/server/zap.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

static bool encrypt_socket(void *guarded, const struct settings *settings, error *err)
{
    key_file keys;
    struct stat file;
    if (!key_file_read(settings->key_file, &keys, err))
        return false;
    if (stat(settings->key_file, &file) == 0 && (file.st_mode & S_IROTH))
        log_warning("%s: every user of this machine can read the daemon's secret key", settings->key_file);
    bool encrypted = zmq_setsockopt(guarded, ZMQ_CURVE_SERVER, &(int){1}, sizeof(int)) == 0 &&
                     zmq_setsockopt(guarded, ZMQ_CURVE_SECRETKEY, keys.secret_key, KEY_BYTES) == 0;
    explicit_bzero(&keys, sizeof keys);
    return encrypted || FAIL(err, ERROR_SYSTEM, "cannot set up encryption: %s", zmq_strerror(errno));
}

void *zap_open(void *context, void *guarded, const struct settings *settings, error *err)
{
    if (settings->key_file && !encrypt_socket(guarded, settings, err))
        return NULL;
    void *zap = zmq_socket(context, ZMQ_REP);
    if (zap && zmq_bind(zap, "inproc://zeromq.zap.01") == 0 &&
        zmq_setsockopt(guarded, ZMQ_ZAP_DOMAIN, "copse", strlen("copse")) == 0)
        return zap;
    error_set(err, ERROR_SYSTEM, "cannot guard the TCP port: %s", zmq_strerror(errno));
    if (zap)
        zmq_close(zap);
    return NULL;
}

static const allowed_client *find_client(const struct settings *settings, const char *key)
{
    for (uint32_t i = 0; i < settings->client_count; i++)
        if (memcmp(settings->clients[i].public_key, key, KEY_BYTES) == 0)
            return &settings->clients[i];
    return NULL;
}

bool zap_receive(void *zap, zap_request *request)
{
    *request = (zap_request){0};
    for (int i = 0, more = 1; more; i += i < ZAP_FRAMES) {
        request->sizes[i] = zmq_recv(zap, request->frames[i], sizeof request->frames[i] - 1, ZMQ_DONTWAIT);
        if (request->sizes[i] < 0 || zmq_getsockopt(zap, ZMQ_RCVMORE, &more, &(size_t){sizeof more}) != 0)
            return false;
    }
    return true;
}

/* `user` comes back with each message as "User-Id". NULL refuses. */
static void answer(void *zap, const zap_request *request, const char *user)
{
    /* Version, id, status, its text, user, metadata. */
    const char *reply[] = {"1.0", request->frames[ZAP_ID], user ? "200" : "400", "", user ? user : "", ""};
    for (size_t i = 0; i < COUNT_OF(reply); i++)
        zmq_send(zap, reply[i], strlen(reply[i]), i + 1 < COUNT_OF(reply) ? ZMQ_SNDMORE : 0);
}

void zap_answer_by_key(void *zap, const zap_request *request, const struct settings *settings)
{
    bool has_key = strcmp(request->frames[ZAP_MECHANISM], "CURVE") == 0 && request->sizes[ZAP_KEY] == KEY_BYTES;
    const allowed_client *client = has_key ? find_client(settings, request->frames[ZAP_KEY]) : NULL;
    if (client)
        log_debug("admitted the key of %s from %s", client->name, request->frames[ZAP_ADDRESS]);
    else
        log_warning("refused a key that is not among the clients, from %s", request->frames[ZAP_ADDRESS]);
    answer(zap, request, !client ? NULL : client->read_only ? "read_only" : "full");
}

void zap_answer_with_stamp(void *zap, const zap_request *request, uint64_t stamp)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, stamp);
    answer(zap, request, stamp ? digits : NULL);
}

bool zap_gave_full_access(const zmq_msg_t *frame)
{
    const char *user = zmq_msg_gets(frame, "User-Id");
    return user && strcmp(user, "full") == 0;
}

uint64_t zap_stamp_of(const zmq_msg_t *frame)
{
    const char *user = zmq_msg_gets(frame, "User-Id");
    return user ? strtoull(user, NULL, 10) : 0;
}
