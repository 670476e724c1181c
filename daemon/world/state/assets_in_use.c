#include "daemon/world/state/assets_in_use.h"

#include "core/base/text.h"
#include "core/tree/compile.h"

bool usage_add_spec(asset_usage *used, span spec)
{
    bool added = names_intern(&used->specs, spec);
    for (; added && spec.size; text_take_until(&spec, ' '))
        added = names_intern(&used->trees, text_take_until(&spec, ' '));
    return added;
}

typedef struct collector {
    asset_usage *used;
    buffer spec;
    bool failed;
} collector;

static void put_word(buffer *out, const char *word)
{
    buffer_put_u8(out, ' ');
    buffer_put(out, word, strlen(word));
}

static void collect(void *context, const char *tree, const subtree_binding *bindings, uint32_t count)
{
    collector *job = context;
    buffer_clear(&job->spec);
    buffer_put(&job->spec, tree, strlen(tree));
    for (uint32_t i = 0; i < count; i++) {
        put_word(&job->spec, bindings[i].given ? bindings[i].tag_text : "");
        put_word(&job->spec, bindings[i].tree_text);
    }
    job->failed |= job->spec.failed || !usage_add_spec(job->used, buffer_span(&job->spec));
}

bool usage_add_agents(asset_usage *used, const sim *simulation)
{
    collector job = {.used = used};
    sim_each_program_in_use(simulation, collect, &job);
    buffer_free(&job.spec);
    return !job.failed;
}

void usage_free(asset_usage *used)
{
    names_free(&used->specs);
    names_free(&used->trees);
    names_free(&used->meshes);
}

bool program_spec_is_valid(span spec)
{
    bool valid = text_check_name(text_take_until(&spec, ' '), "", NULL);
    while (valid && spec.size) {
        span tag = text_take_until(&spec, ' ');
        valid = (!tag.size || text_check_name(tag, "", NULL)) && text_check_name(text_take_until(&spec, ' '), "", NULL);
    }
    return valid;
}

/* ---- Compiling on trial ---- */

typedef struct trial {
    tree_set trees;
    catalog known;
    const tree_def *top;
    ARRAY(subtree_binding) bindings;
} trial;

static const tree_def *find_tree(trial *job, span name, error *err)
{
    name_id id = catalog_name(&job->known, name, err);
    const tree_def *tree = id ? tree_set_find(job->trees, names_text(&job->known.names, id)) : NULL;
    if (id && !tree)
        error_set(err, ERROR_NOT_FOUND, "there is no tree \"%.*s\"", (int)name.size, name.bytes);
    return tree;
}

static bool bind_subtree(trial *job, span tag_text, span name, error *err)
{
    const name_table *names = &job->known.names;
    const tree_def *subtree = find_tree(job, name, err);
    if (!subtree || !tree_keys_fit(job->top, subtree, err) || !catalog_name(&job->known, tag_text, err))
        return false;
    name_id tag = catalog_find_tag(&job->known, tag_text), tree = names_find(names, name);
    return ARRAY_PUSH(job->bindings,
                      (subtree_binding){tag, tree, true, names_text(names, tag), names_text(names, tree)}) ||
           FAIL_MEMORY(err);
}

static bool try_spec(trial *job, span rest, error *err)
{
    job->top = find_tree(job, text_take_until(&rest, ' '), err);
    if (!job->top)
        return false;
    while (rest.size) {
        span tag = text_take_until(&rest, ' '), tree = text_take_until(&rest, ' ');
        if (tag.size && !bind_subtree(job, tag, tree, err))
            return false;
    }
    compile_source source = {
        .trees = job->trees, .top = job->top, .bindings = job->bindings.items, .binding_count = job->bindings.count};
    flat_tree flat = {0};
    bool compiles = tree_compile(&source, &job->known, &flat, err);
    flat_tree_free(&flat);
    return compiles;
}

bool program_spec_compiles(const char *spec, tree_set trees, error *err)
{
    trial job = {.trees = trees};
    bool compiles = try_spec(&job, span_of(spec), err);
    ARRAY_FREE(job.bindings);
    catalog_free(&job.known);
    return compiles;
}
