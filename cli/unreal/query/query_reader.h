/* The reading of one EnvQuery asset for one node. Whatever Copse lacks is noted, and reading goes on, so that one
 * warning names it all. */
#ifndef CLI_UNREAL_QUERY_QUERY_READER_H
#define CLI_UNREAL_QUERY_QUERY_READER_H

#include "cli/unreal/convert/node_fields.h"

typedef struct query_reader {
    struct conversion *conversion;
    const source_node *node;
    const ue_value *named_params; /* The first that the node supplies, or NULL. */
    bool picks_best;
    const char *lacks; /* Empty while Copse has every part. */
    const char *part;  /* The class of the generator or test that is being read. */
} query_reader;

/* A number or bool, or the key that gives it. */
typedef struct query_amount {
    double value;
    const char *key;
} query_amount;

/* What stands for the querier and for the item in the place of a key. Compare the pointers. */
extern const char context_querier[], context_item[];

/* EnvDirection: the facing of `from`, or the line from it to `to`. */
typedef struct query_direction {
    bool is_facing;
    const char *from, *to; /* `to` is NULL if none is chosen. */
} query_direction;

/* Notes that the part has something that Copse lacks. */
void query_lacks(query_reader *in, const char *format, ...) PRINTF_LIKE(2, 3);
/* Starts on a generator or test, and gives its class's name after `stem`. NULL, which is noted, if it is the game's. */
const char *query_begin_part(query_reader *in, const ue_object *object, const char *stem, const ue_value **properties);

/* These take a struct and the name of one of its members, and give the fallback if that is absent. */
query_amount query_read_amount(query_reader *in, const ue_value *parent, const char *name, double fallback);
/* For a value that Copse cannot take from a key. */
double query_read_fixed(query_reader *in, const ue_value *parent, const char *name, double fallback);
/* Without the enum's name. */
const char *query_read_enum(const ue_value *parent, const char *name, const char *fallback);
/* The key that stands for a context, which cannot be the item. The default is the querier. */
const char *query_read_place(query_reader *in, const ue_value *parent, const char *name);
query_direction query_read_direction(query_reader *in, const ue_value *parent, const char *name,
                                     query_direction fallback);

void query_put_amount(query_reader *in, doc_value *fields, const char *param, query_amount amount);
void query_put_text(query_reader *in, doc_value *fields, const char *param, const char *text);
void query_put_flag(query_reader *in, doc_value *fields, const char *param, bool truth);
/* Gives `fields` the filter that a member of `parent` names, if any. */
void query_put_filter(query_reader *in, doc_value *fields, const ue_value *parent, const char *name);

#endif
