#include "core/base/names.h"

#include "core/base/hash.h"
#include "core/base/text.h"

/* Texts with the same hash take successive keys. Leaves `*key` at the text's key, or at the first free one. */
static name_id probe(const name_table *names, span text, uint64_t *key)
{
    for (*key = hash_add_span(0, text);; ++*key) {
        uint32_t id = map_get(&names->by_hash, *key);
        if (id == MAP_MISSING)
            return 0;
        if (text_equal(span_of(names_text(names, id)), text))
            return id;
    }
}

name_id names_find(const name_table *names, span text)
{
    uint64_t key;
    return probe(names, text, &key);
}

name_id names_intern(name_table *names, span text)
{
    uint64_t key;
    name_id id = probe(names, text, &key);
    if (id)
        return id;
    const char *copy = arena_text(&names->storage, text.bytes, text.size);
    if (!copy || !map_reserve(&names->by_hash, (size_t)names->texts.count + 1) || !ARRAY_PUSH(names->texts, copy))
        return 0;
    map_put(&names->by_hash, key, names->texts.count);
    return names->texts.count;
}

const char *names_text(const name_table *names, name_id id)
{
    return id && id <= names->texts.count ? names->texts.items[id - 1] : "";
}

void names_free(name_table *names)
{
    ARRAY_FREE(names->texts);
    map_free(&names->by_hash);
    arena_free(&names->storage);
}
