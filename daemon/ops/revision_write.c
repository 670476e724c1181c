/* Operations that make a revision. Each edits a draft of the latest; the rest is the same for all. */
#include "core/tree/lint.h"
#include "core/tree/tree_set_check.h"
#include "daemon/fleet/revisions.h"
#include "daemon/ops/operations.h"
#include "daemon/ops/reload_census.h"
#include "daemon/ops/revision_json.h"
#include "daemon/store/stored_revision.h"
#include "daemon/world/revision_check.h"
#include "daemon/world/world_set.h"
#include "schema/doc/document.h"
#include "schema/doc/tree_files.h"

#include <inttypes.h>
#include <limits.h>

enum { MOST_SUMMARY_BYTES = 400, MOST_TRIES = 100 };

typedef struct change {
    const daemon_context *daemon;
    struct request *request;
    revision *base, *draft;
    revision *restored; /* Held, so that its sources stay stored until the draft is. */
    bool dry_run, pushes_trees;
    bool apart;   /* The revision is not to become the latest: it is for worlds that are pinned to it. */
    report found; /* If it has errors, they are the failure. */
    error err;
    buffer summary;
    name_table refused;    /* Trees that were pushed and have errors. */
    bool nameless;         /* So has one whose name cannot be told. */
    bool counts_pinned;    /* A removal heeds pinned worlds. A pin is there to let other changes pass by. */
    reload_preview reload; /* What it would do to agents. */
} change;

static void note_refused_tree(change *job, const char *file, span source)
{
    report repeated = {0};
    document doc = {0};
    const doc_value *name = document_parse(&doc, source, file, &repeated) ? doc_get(&doc.root, "tree") : NULL;
    job->nameless |= !name || !names_intern(&job->refused, span_of(name->text));
    if (name)
        draft_remove(job->draft, ASSET_TREE, name->text);
    document_free(&doc);
    report_free(&repeated);
}

/* Also beside trees that were refused, so that one push shows all its errors, and none that only follows from one. */
static bool check_trees(change *job)
{
    tree_files all = {.refused = job->refused};
    ARRAY_EACH (item, job->draft->items)
        if (item->held->tree &&
            !(ARRAY_PUSH(all.trees, item->held->tree) && names_intern(&all.defined, span_of(item->held->name))))
            error_set(&job->err, ERROR_MEMORY, "out of memory");
    if (!job->nameless && !job->err.code)
        tree_files_check(&all, &job->found);
    ARRAY_FREE(all.trees);
    names_free(&all.defined);
    return !job->found.errors && !job->err.code;
}

static bool add_asset(change *job, asset_kind kind, const char *name, const char *file, span source)
{
    if (strlen(file) >= PATH_MAX)
        return FAIL(&job->err, ERROR_LIMIT, "a file's name is over the limit of %d bytes", PATH_MAX - 1);
    asset *parsed = asset_parse(job->daemon->store, kind, name, file, source, &job->found);
    if (!parsed && kind == ASSET_TREE)
        note_refused_tree(job, file, source);
    if (!parsed)
        return true;
    const revision_item *earlier = revision_find(job->draft, kind, parsed->name);
    if (earlier && earlier->source.size && earlier->held != parsed)
        report_error(&job->found, parsed->tree->place, "tree '%s' is also defined in %s", parsed->name,
                     earlier->held->file);
    return draft_put(job->draft, parsed, source) || FAIL_MEMORY(&job->err);
}

/* Starts again from the latest revision's meshes alone. */
static bool leave_trees_out(change *job)
{
    const char *world = NULL;
    if (!request_name(job->request, "world", OPTIONAL, &world, &job->err))
        return false;
    while (job->draft->trees.count)
        draft_remove(job->draft, ASSET_TREE, job->draft->trees.items[job->draft->trees.count - 1]->name);
    job->draft->number = job->base->number;
    revision_release(job->base);
    job->base = job->draft;
    job->draft = draft_create(job->base);
    buffer_printf(&job->summary, "apart%s%s: ", world ? ", for world " : "", world ? world : "");
    return job->draft || FAIL_MEMORY(&job->err);
}

/* A revision apart cannot be added to, so its own mesh has to come with its trees. */
static bool add_mesh_after_trees(change *job, reader *bytes)
{
    const char *name = NULL;
    if (!request_name(job->request, "nav", OPTIONAL, &name, &job->err))
        return false;
    return !name || add_asset(job, ASSET_NAV, name, name, reader_take(bytes, bytes->rest.size));
}

static bool push_trees(change *job)
{
    job->pushes_trees = true;
    if (!request_flag(job->request, "apart", &job->apart, &job->err) || (job->apart && !leave_trees_out(job)))
        return false;
    json_t *files = json_object_get(job->request->arguments, "files"), *each;
    if (!json_array_size(files))
        return FAIL(&job->err, ERROR_INVALID, "a push needs at least one document in \"files\"");
    reader bytes = reader_of(job->request->bytes);
    size_t index;
    json_array_foreach (files, index, each) {
        const char *file;
        span source;
        if (!request_take_file(each, &bytes, &file, &source, &job->err) ||
            !add_asset(job, ASSET_TREE, NULL, file, source))
            return false;
    }
    if (!add_mesh_after_trees(job, &bytes))
        return false;
    return !bytes.rest.size || FAIL(&job->err, ERROR_INVALID, "the sizes in \"files\" do not add up to the bytes");
}

static bool push_nav(change *job)
{
    const char *name = "", *file = NULL;
    return request_name(job->request, "name", NEEDED, &name, &job->err) &&
           request_text(job->request, "file", OPTIONAL, &file, &job->err) &&
           add_asset(job, ASSET_NAV, name, file ? file : name, job->request->bytes);
}

static bool remove_assets(change *job, asset_kind kind)
{
    bool ignores_pinned = false;
    if (!request_flag(job->request, "ignore_pinned", &ignores_pinned, &job->err))
        return false;
    job->counts_pinned = !ignores_pinned;
    json_t *names = json_object_get(job->request->arguments, "names");
    for (size_t i = 0; i == 0 || i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name)
            return FAIL(&job->err, ERROR_INVALID, "\"names\" must be a list of one name or more");
        if (!asset_named(job->base, kind, name, &job->err))
            return false;
        draft_remove(job->draft, kind, name);
    }
    return true;
}

static bool remove_trees(change *job)
{
    if (!remove_assets(job, ASSET_TREE))
        return false;
    report callers = {0};
    tree_set_check(revision_trees(job->draft), &callers);
    bool unused = !callers.errors;
    if (callers.lacked_memory) {
        error_set(&job->err, ERROR_MEMORY, "out of memory");
    } else if (!unused) {
        const finding *first = callers.findings.items;
        const char *caller = "";
        ARRAY_EACH (item, job->draft->items)
            if (item->held->tree && strcmp(item->held->file, first->file) == 0 && !*caller)
                caller = item->held->name;
        error_set(&job->err, ERROR_CONFLICT, "that would break the stored tree \"%s\": %s:%u:%u: %s", caller,
                  first->file, first->line, first->column, first->text);
    }
    report_free(&callers);
    return unused;
}

static bool remove_navs(change *job)
{
    return remove_assets(job, ASSET_NAV);
}

static bool roll_back(change *job)
{
    int64_t given = 0;
    if (!request_integer(job->request, "revision", OPTIONAL, 1, INT64_MAX, &given, &job->err))
        return false;
    uint64_t number = given ? (uint64_t)given : job->base->undo_to;
    if (!number)
        return FAIL(&job->err, ERROR_NOT_FOUND, "there is no earlier revision to go back to");
    job->restored = store_load_revision(job->daemon->store, number, &job->err);
    if (!job->restored)
        return false;
    revision_release(job->draft);
    job->draft = draft_create(job->restored);
    if (job->draft)
        job->draft->undo_to = job->restored->undo_to;
    buffer_printf(&job->summary, "back to revision %" PRIu64 ": ", number);
    return job->draft || FAIL_MEMORY(&job->err);
}

static void summarise(buffer *summary, const json_t *changes)
{
    size_t count = json_array_size(changes), shown = 0;
    for (; shown < count && summary->size < MOST_SUMMARY_BYTES; shown++) {
        const char *what = "", *kind = "", *name = "";
        json_unpack(json_array_get(changes, shown), "{ss ss ss}", "change", &what, "kind", &kind, "name", &name);
        buffer_printf(summary, "%s%s %s %s", shown ? ", " : "", what, kind, name);
    }
    if (shown < count)
        buffer_printf(summary, " and %zu more", count - shown);
    if (!count)
        buffer_printf(summary, "nothing changed");
}

/* Lint needs the whole set, but only what was pushed is of interest. */
static json_t *describe_warnings(const change *job)
{
    json_t *list = json_array();
    report found = {0};
    if (job->pushes_trees)
        tree_set_lint(revision_trees(job->draft), &found);
    ARRAY_EACH (each, found.findings) {
        bool pushed = false;
        ARRAY_EACH (item, job->draft->items)
            pushed |= item->source.size && strcmp(item->held->file, each->file) == 0;
        if (pushed)
            list_add(&list, json_sprintf("%s:%u:%u: warning: %s", each->file, each->line, each->column, each->text));
    }
    report_free(&found);
    return list ? list : json_array();
}

static bool changes_a_tree(const change *job)
{
    ARRAY_EACH (item, job->base->items)
        if (item->held->tree && !asset_equal(item->held, revision_asset(job->draft, ASSET_TREE, item->held->name)))
            return true;
    return false;
}

static bool check_worlds(change *job)
{
    bool forced = false;
    revision_scope scope = {.counts_pinned = job->counts_pinned, .counts_afresh = job->dry_run && changes_a_tree(job)};
    bool passed = request_flag(job->request, "force", &forced, &job->err) &&
                  worlds_check_revision(job->daemon->worlds, job->base, job->draft, &scope, &job->err);
    if (passed && (job->dry_run || !forced))
        passed = census_take(job->daemon, &scope.affected, job->base, job->draft, scope.counts_afresh, &job->reload,
                             &job->err) &&
                 (forced || census_check_losses(&job->reload, &job->err));
    names_free(&scope.affected);
    return passed;
}

/* The reply is made first: after the commit nothing may fail. */
static json_t *publish(change *job)
{
    json_t *reply = json_pack("{sI sb so so}", "revision", (json_int_t)job->base->number, "dry_run", job->dry_run,
                              "changes", describe_changes(job->base, job->draft), "warnings", describe_warnings(job));
    if (job->restored)
        reply = json_joined(reply, json_pack("{sI}", "restored", (json_int_t)job->restored->number));
    if (job->dry_run)
        reply = json_joined(reply, json_pack("{sI sI}", "agents_afresh", (json_int_t)job->reload.afresh,
                                             "agents_losing_values", (json_int_t)job->reload.losing));
    if (!reply)
        error_set(&job->err, ERROR_MEMORY, "out of memory");
    if (!reply || job->dry_run)
        return reply;
    const json_t *changes = json_object_get(reply, "changes");
    /* A game that pushes the same trees at each start must not use up rollbacks. */
    if (!json_array_size(changes) && !job->restored)
        job->draft->undo_to = job->base->undo_to;
    summarise(&job->summary, changes);
    revision_note note = {.client = job->request->client,
                          .summary = buffer_text(&job->summary),
                          .imported = job->apart,
                          .base = job->base->number};
    if (!store_publish(job->daemon->store, job->draft, job->request->operation, note, &job->err)) {
        json_decref(reply);
        return NULL;
    }
    worlds_notice_revision(job->daemon->worlds);
    json_integer_set(json_object_get(reply, "revision"), (json_int_t)job->draft->number);
    return reply;
}

static void refuse(change *job)
{
    buffer text = {0};
    report_print(&job->found, &text);
    if (!job->err.code && (job->found.lacked_memory || text.failed))
        error_set(&job->err, ERROR_MEMORY, "out of memory");
    /* The operator may not have named the revision, so the cause alone would puzzle. */
    if (job->restored && job->err.code == ERROR_CONFLICT)
        error_set(&job->err, ERROR_CONFLICT, "cannot go back to revision %" PRIu64 ": %s", job->restored->number,
                  job->err.text);
    if (job->err.code) {
        request_fail(job->request, &job->err);
    } else {
        text.size -= text.size > 0; /* The last line break. */
        job->request->answer(job->request, ERROR_DOCUMENT, buffer_text(&text), NULL, NULL);
    }
    buffer_free(&text);
}

/* With `may_retry`, it is false and leaves the request open if another host's revision has come in between. */
static bool try_change(const daemon_context *daemon, struct request *request, bool (*edit)(change *job), bool may_retry)
{
    change job = {.daemon = daemon, .request = request};
    bool is_current = !daemon->worlds->fleet || fleet_follow_revisions(daemon->worlds->fleet, &job.err);
    job.base = store_latest_revision(daemon->store);
    job.draft = draft_create(job.base);
    bool sound = is_current && (job.draft || FAIL_MEMORY(&job.err)) &&
                 request_flag(request, "dry_run", &job.dry_run, &job.err) &&
                 (job.dry_run || request_may_change(request, &job.err)) && edit(&job) && check_trees(&job) &&
                 (job.apart || check_worlds(&job));
    json_t *reply = sound ? publish(&job) : NULL;
    bool is_answered = reply || !may_retry || job.err.code != ERROR_STALE;
    if (reply)
        request_reply(request, reply);
    else if (is_answered)
        refuse(&job);
    revision_release(job.draft);
    revision_release(job.base);
    revision_release(job.restored);
    report_free(&job.found);
    buffer_free(&job.summary);
    names_free(&job.refused);
    return is_answered;
}

static void run_change(const daemon_context *daemon, struct request *request, bool (*edit)(change *job))
{
    for (int tries = 1; !try_change(daemon, request, edit, tries < MOST_TRIES); tries++)
        continue;
}

static void run_tree_push(void *daemon, struct request *request)
{
    run_change(daemon, request, push_trees);
}

static void run_tree_remove(void *daemon, struct request *request)
{
    run_change(daemon, request, remove_trees);
}

static void run_tree_rollback(void *daemon, struct request *request)
{
    run_change(daemon, request, roll_back);
}

static void run_nav_push(void *daemon, struct request *request)
{
    run_change(daemon, request, push_nav);
}

static void run_nav_remove(void *daemon, struct request *request)
{
    run_change(daemon, request, remove_navs);
}

/* A read-only client may try a push of trees; run_change refuses it the real thing. */
const operation change_operations[] = {
    {"tree.push", true, run_tree_push},          {"tree.remove", false, run_tree_remove},
    {"tree.rollback", false, run_tree_rollback}, {"nav.push", false, run_nav_push},
    {"nav.remove", false, run_nav_remove},       {0}};
