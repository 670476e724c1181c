/* A glTF file is a JSON document whose accessors describe typed arrays in binary buffers. A GLB file packs the document
 * and one buffer together. This module opens either, and checks each index and range before it is used. */
#ifndef NAV_BAKE_GLTF_FILE_H
#define NAV_BAKE_GLTF_FILE_H

#include "nav/bake/level.h"

#include <jansson.h>

/* Only the first fault is reported. After one, every function here gives harmless values, so callers test `failed`
 * where they loop. */
typedef struct gltf_file {
    nav_level *level;
    report *found;
    json_t *root;
    span packed;       /* The buffer of a GLB file. */
    buffer *buffers;   /* One for each in the document, empty until it is needed. */
    size_t bytes_read; /* Into those. */
    bool failed;
} gltf_file;

/* A JSON object, and the entry of one of the document's lists that it is or belongs to. */
typedef struct gltf_object {
    const json_t *json;
    const char *list;
    size_t index;
} gltf_object;

typedef struct gltf_array {
    const char *bytes;
    size_t count, stride;
    int type; /* Of a component, by OpenGL's number. */
} gltf_array;

typedef struct gltf_accessor {
    gltf_array values;
    gltf_array sparse_indices, sparse_values; /* The elements that replace some of the values. */
    bool normalized;
} gltf_accessor;

/* Whether a level's file is meant as glTF or GLB, by its first bytes or its name. */
bool gltf_recognise(span bytes, const char *path);
/* Set the file's level and report first. It borrows `bytes`. Close it after a failure too. */
bool gltf_open(gltf_file *file, span bytes);
void gltf_close(gltf_file *file);

/* These return false. */
bool gltf_fail(gltf_file *file, gltf_object where, const char *format, ...) PRINTF_LIKE(3, 4);
bool gltf_fail_memory(gltf_file *file);

static inline gltf_object gltf_root(const gltf_file *file)
{
    return (gltf_object){.json = file->root};
}

/* NULL if the member is absent. One of another type is a fault. */
const json_t *gltf_member(gltf_file *file, gltf_object owner, const char *key, json_type type);
gltf_object gltf_child(gltf_file *file, gltf_object owner, const char *key);
/* A whole number below 2^32, or `absent`. */
size_t gltf_count(gltf_file *file, gltf_object owner, const char *key, size_t absent);
/* The entry of one of the document's lists whose index is `reference`, a value within `owner`. */
gltf_object gltf_entry(gltf_file *file, gltf_object owner, const json_t *reference, const char *list);

/* Opens the accessor that a member names. Elements have 1, 3 or 4 components. */
gltf_accessor gltf_open_accessor(gltf_file *file, gltf_object owner, const char *key, int components);
/* `element` is below the count of the values. */
double gltf_number(const gltf_accessor *accessor, size_t element, int component);

#endif
