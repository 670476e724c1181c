/* A suggestion is an entry that the overrides could have: a guess, which no import applies by itself. */
#ifndef CLI_UNREAL_CONVERT_SUGGESTIONS_H
#define CLI_UNREAL_CONVERT_SUGGESTIONS_H

#include "cli/unreal/convert/conversion.h"

/* Copies the texts, and frees `entry`. Of those for one section, name and subject, only the first is kept. False when
 * memory runs out. */
bool suggestions_add(struct importer *importer, suggestion made, buffer *entry);
/* Suggests a key for a query's context. */
void suggest_context(struct conversion *conversion, const char *context);

/* Whether `name` contains one of the `words`, which are separated by spaces. Case is ignored. */
bool name_has_word(const char *name, const char *words);
/* The key of that type, other than SelfActor, whose name has the earliest of the words. NULL if none has any. */
const import_key *likeliest_key(const imported_tree *tree, key_type type, const char *words);
/* The actor key that is likeliest to hold an enemy. NULL if there is none. */
const import_key *likeliest_target(const imported_tree *tree);

#endif
