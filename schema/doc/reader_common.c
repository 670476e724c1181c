#include "schema/doc/reader_common.h"

void tree_reader_out_of_memory(tree_reader *in)
{
    if (!in->stopped)
        report_no_memory(in->found, in->tree->place);
    in->stopped = true;
}

void *tree_reader_alloc(tree_reader *in, size_t count, size_t size)
{
    void *memory = arena_alloc(&in->tree->storage, count, size);
    if (!memory)
        tree_reader_out_of_memory(in);
    return memory;
}

const char *tree_reader_copy(tree_reader *in, span text)
{
    char *copy = tree_reader_alloc(in, text.size + 1, 1);
    return copy ? memcpy(copy, text.bytes, text.size) : NULL;
}

source_place tree_reader_place(const tree_reader *in, source_place place)
{
    return (source_place){in->tree->place.file, place.line, place.column};
}

void read_name(tree_reader *in, const doc_value *value, const char **out)
{
    const char *name = NULL;
    if (doc_name(value, &name, in->found) && name && (name = tree_reader_copy(in, span_of(name))))
        *out = name;
}

void read_names(tree_reader *in, const doc_value *value, text_list *out)
{
    const doc_value *list = doc_list(value, in->found);
    if (!list || !(out->items = tree_reader_alloc(in, list->count, sizeof *out->items)))
        return;
    DOC_EACH (item, list) {
        out->items[out->count] = "";
        read_name(in, item, &out->items[out->count++]);
    }
}

void read_value(tree_reader *in, const doc_value *value, const key_def *key, key_value *out)
{
    *out = (key_value){.type = key->type, .cleared = true, .text = {"", 0}};
    if (doc_key_value(value, key, out, in->found) && out->text.size)
        out->text.bytes = tree_reader_copy(in, out->text);
    else
        out->text = span_of("");
}
