#include "schema/wire/keys.h"

#include "core/base/encoding.h"
#include "core/base/file.h"
#include "schema/wire/json_text.h"

#include <stdlib.h>

enum { KEY_DIGITS = 2 * KEY_BYTES, MOST_FILE_BYTES = 1 << 16 };

bool key_from_text(const char *text, uint8_t key[KEY_BYTES])
{
    if (!text || strspn(text, "0123456789abcdefABCDEF") != KEY_DIGITS || text[KEY_DIGITS])
        return false;
    for (size_t i = 0; i < KEY_BYTES; i++)
        key[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    return true;
}

static bool take_key(const char *path, const json_t *file, const char *field, uint8_t *key, error *err)
{
    return key_from_text(json_string_value(json_object_get(file, field)), key) ||
           FAIL(err, ERROR_DOCUMENT, "%s: \"%s\" must be %d hexadecimal digits, as `copse keygen` writes", path, field,
                KEY_DIGITS);
}

static bool parse(const char *path, span text, key_file *keys, error *err)
{
    json_error_t problem;
    json_t *file = json_text_read(text, &problem);
    if (!file && json_text_lacked_memory(&problem))
        return FAIL_MEMORY(err);
    /* Jansson's own text would quote the file, and so perhaps the secret. */
    if (!file)
        return FAIL(err, ERROR_DOCUMENT, "%s:%d:%d: a key file is JSON in UTF-8, as `copse keygen` writes", path,
                    problem.line, problem.column);
    keys->has_daemon_key = json_object_get(file, "daemon_key");
    bool taken = take_key(path, file, "public_key", keys->public_key, err) &&
                 take_key(path, file, "secret_key", keys->secret_key, err) &&
                 (!keys->has_daemon_key || take_key(path, file, "daemon_key", keys->daemon_key, err));
    json_decref(file);
    return taken;
}

bool key_file_read(const char *path, key_file *keys, error *err)
{
    buffer bytes = {0}, decoded = {0};
    span text;
    bool read = file_read(path, MOST_FILE_BYTES, &bytes, err);
    if (read && !encoding_file_text(buffer_span(&bytes), &decoded, &text))
        read = decoded.failed
                   ? FAIL_MEMORY(err)
                   : FAIL(err, ERROR_DOCUMENT, "%s: the file starts as UTF-16 but cannot be decoded as such", path);
    read = read && parse(path, text, keys, err);
    buffer_free(&decoded);
    buffer_free(&bytes);
    return read;
}
