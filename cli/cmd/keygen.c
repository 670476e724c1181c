/* `copse keygen`: a CURVE key pair, for a daemon or for one of its clients. */
#include "cli/command.h"
#include "core/base/file.h"

#include <stdio.h>
#include <zmq.h>

enum { KEY_BYTES = 32, KEY_DIGITS = 2 * KEY_BYTES, Z85_BYTES = 41 };

static void format_key(const char *z85, char digits[KEY_DIGITS + 1])
{
    uint8_t key[KEY_BYTES] = {0};
    zmq_z85_decode(key, z85);
    for (size_t i = 0; i < KEY_BYTES; i++)
        snprintf(digits + 2 * i, 3, "%02x", key[i]);
}

static int run_keygen(const invocation *call)
{
    const char *path = call->operands[0], *daemon_key = option_text(call, "--daemon-key");
    if (daemon_key && (strspn(daemon_key, "0123456789abcdefABCDEF") != KEY_DIGITS || daemon_key[KEY_DIGITS]))
        return complain(EXIT_USAGE, "--daemon-key takes the %d digits that keygen printed for the daemon's file",
                        KEY_DIGITS);
    char public_z85[Z85_BYTES], secret_z85[Z85_BYTES], public_key[KEY_DIGITS + 1], secret_key[KEY_DIGITS + 1],
        text[320];
    if (zmq_curve_keypair(public_z85, secret_z85) != 0)
        return complain(EXIT_NO, "this ZeroMQ was built without CURVE");
    format_key(public_z85, public_key);
    format_key(secret_z85, secret_key);
    snprintf(text, sizeof text, "{\n  \"public_key\": \"%s\",\n  \"secret_key\": \"%s%s%s\"\n}\n", public_key,
             secret_key, daemon_key ? "\",\n  \"daemon_key\": \"" : "", daemon_key ? daemon_key : "");
    /* An old file is not replaced, because a key that is lost cannot be made again. */
    error err;
    if (path && !file_create_private(path, span_of(text), &err))
        return complain(EXIT_USAGE, "%s", err.text);
    printf("%s%s", path ? public_key : text, path ? "\n" : "");
    return EXIT_DONE;
}

const command keygen_commands[] = {
    {.name = "keygen",
     .operands = "[FILE]",
     .most_operands = 1,
     .about = "write a new key file and print its public key; without FILE, print the file",
     .example = "copse keygen game.key --daemon-key \"$(copse keygen copsed.key)\"",
     .options = {{"--daemon-key", "KEY", "for a client's file: the daemon's public key"}},
     .run = run_keygen},
    {0},
};
