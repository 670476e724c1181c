/* CURVE keys. They are written as 64 hexadecimal digits, which need no quoting in YAML or in a shell. */
#ifndef SCHEMA_WIRE_KEYS_H
#define SCHEMA_WIRE_KEYS_H

#include "core/base/buffer.h"

enum { KEY_BYTES = 32 };

typedef struct key_file {
    uint8_t public_key[KEY_BYTES], secret_key[KEY_BYTES];
    uint8_t daemon_key[KEY_BYTES]; /* In a client's file: the daemon's public key. */
    bool has_daemon_key;
} key_file;

/* `text` may be NULL. */
bool key_from_text(const char *text, uint8_t key[KEY_BYTES]);
/* Reads what `copse keygen` writes. */
bool key_file_read(const char *path, key_file *keys, error *err);

#endif
