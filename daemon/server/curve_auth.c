#include "daemon/server/curve_auth.h"

#include <errno.h>
#include <sys/stat.h>

/* The frames of a ZAP request. */
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_ADDRESS, ZAP_ROUTE, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };

void *curve_auth_open(void *context, void *guarded, const struct settings *settings, error *err)
{
    key_file keys;
    struct stat file;
    if (!key_file_read(settings->key_file, &keys, err))
        return NULL;
    if (stat(settings->key_file, &file) == 0 && (file.st_mode & S_IROTH))
        log_warning("%s: every user of this machine can read the daemon's secret key", settings->key_file);
    void *curve_auth = zmq_socket(context, ZMQ_REP);
    bool opened = curve_auth && zmq_bind(curve_auth, "inproc://zeromq.zap.01") == 0 &&
                  zmq_setsockopt(guarded, ZMQ_CURVE_SERVER, &(int){1}, sizeof(int)) == 0 &&
                  zmq_setsockopt(guarded, ZMQ_CURVE_SECRETKEY, keys.secret_key, KEY_BYTES) == 0 &&
                  zmq_setsockopt(guarded, ZMQ_ZAP_DOMAIN, "copse", strlen("copse")) == 0;
    explicit_bzero(&keys, sizeof keys);
    if (opened)
        return curve_auth;
    error_set(err, ERROR_SYSTEM, "cannot set up encryption: %s", zmq_strerror(errno));
    if (curve_auth)
        zmq_close(curve_auth);
    return NULL;
}

static const allowed_client *find_client(const struct settings *settings, const char *key)
{
    for (uint32_t i = 0; i < settings->client_count; i++)
        if (memcmp(settings->clients[i].public_key, key, KEY_BYTES) == 0)
            return &settings->clients[i];
    return NULL;
}

static bool serve_one(void *curve_auth, const struct settings *settings)
{
    char frames[ZAP_FRAMES + 1][256] = {0};
    int sizes[ZAP_FRAMES + 1] = {0}, more = 1;
    for (int i = 0; more; i += i < ZAP_FRAMES) {
        sizes[i] = zmq_recv(curve_auth, frames[i], sizeof frames[i] - 1, ZMQ_DONTWAIT);
        if (sizes[i] < 0 || zmq_getsockopt(curve_auth, ZMQ_RCVMORE, &more, &(size_t){sizeof more}) != 0)
            return false;
    }
    bool has_key = strcmp(frames[ZAP_MECHANISM], "CURVE") == 0 && sizes[ZAP_KEY] == KEY_BYTES;
    const allowed_client *client = has_key ? find_client(settings, frames[ZAP_KEY]) : NULL;
    if (client)
        log_debug("admitted the key of %s from %s", client->name, frames[ZAP_ADDRESS]);
    else
        log_warning("refused a key that is not among the clients, from %s", frames[ZAP_ADDRESS]);

    /* Version, id, status, its text, user, metadata. The user comes back with each message as "User-Id". */
    const char *user = !client ? "" : client->read_only ? "read_only" : "full";
    const char *reply[] = {"1.0", frames[ZAP_ID], client ? "200" : "400", "", user, ""};
    for (size_t i = 0; i < COUNT_OF(reply); i++)
        zmq_send(curve_auth, reply[i], strlen(reply[i]), i + 1 < COUNT_OF(reply) ? ZMQ_SNDMORE : 0);
    return true;
}

void curve_auth_serve(void *curve_auth, const struct settings *settings)
{
    while (serve_one(curve_auth, settings))
        continue;
}

bool curve_auth_gave_full_access(const zmq_msg_t *frame)
{
    const char *user = zmq_msg_gets(frame, "User-Id");
    return user && strcmp(user, "full") == 0;
}
