/* The store on its own, with pages that the test makes up. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "daemon/store/checkpoint.h"
#include "daemon/store/draft.h"
#include "daemon/store/sqlite/migrate.h"
#include "daemon/store/store.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/stored_world.h"
#include "daemon/store/transactions.h"
#include "daemon/store/world_export.h"
#include "schema/sql/migrations.h"
#include "tests/support/allocation.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <semaphore.h>

enum { PAGES = 6, ACTORS = 24, TAGS = 2 };
static const char *const tags[TAGS] = {"Attack", "it's; --"};

typedef struct model {
    bool present[PAGES], changed[PAGES];
    uint64_t contents[PAGES];
    struct {
        int64_t end; /* 0: none. */
        int page;
    } cooldowns[ACTORS][TAGS];
    size_t padding; /* Added to each page. */
    uint64_t written;
    error failure;
    sem_t over;
} model;

static int key_at(const model *state, uint32_t index)
{
    int key = 0;
    while (key < PAGES && (!state->present[key] || index--))
        key++;
    return key;
}

static snapshot_page page_at(const void *state, uint32_t index)
{
    return (snapshot_page){key_at(state, index), ((const model *)state)->changed[key_at(state, index)]};
}

static void encode(const void *context, uint32_t index, buffer *out)
{
    const model *state = context;
    buffer_put_u64(out, state->contents[key_at(state, index)]);
    buffer_printf(out, "%*s", (int)state->padding, "");
}

static void each_cooldown(const void *context, uint32_t index, cooldown_visitor *visit, void *visit_context)
{
    const model *state = context;
    for (uint64_t actor = 0; actor < ACTORS; actor++)
        for (int tag = 0; tag < TAGS; tag++)
            if (state->cooldowns[actor][tag].end && state->cooldowns[actor][tag].page == key_at(state, index))
                visit(visit_context,
                      &(sim_cooldown){~actor, "name", tags[tag], state->cooldowns[actor][tag].end, SCOPE_ACTOR});
}

static void checkpoint_done(void *context, const error *failure, uint64_t written)
{
    model *state = context;
    state->failure = failure ? *failure : (error){0};
    state->written = written;
    sem_post(&state->over);
}

static error_code save(stored_world *world, model *state, world_header header)
{
    page_source pages = {state, 0, page_at, encode, each_cooldown};
    while (key_at(state, pages.count) < PAGES)
        pages.count++;
    sem_init(&state->over, 0, 0);
    stored_world_checkpoint(world, &header, pages, true, checkpoint_done, state);
    sem_wait(&state->over);
    memset(state->changed, state->failure.code != ERROR_NONE, sizeof state->changed);
    return state->failure.code;
}

static bool load_page(void *context, int64_t key, span bytes, error *err)
{
    (void)err;
    model *state = context;
    state->present[key] = true;
    memcpy(&state->contents[key], bytes.bytes, sizeof(uint64_t));
    return true;
}

static bool load_cooldown(void *context, const sim_cooldown *cooldown, error *err)
{
    (void)err;
    ((model *)context)->cooldowns[~cooldown->actor_id][strcmp(cooldown->tag, tags[0]) != 0].end = cooldown->end;
    return true;
}

static bool load(struct store *store, const char *name, model *state, error *err)
{
    *state = (model){0};
    stored_world *world = stored_world_create(store, name);
    bool loaded = stored_world_load(world, (world_loader){state, load_page, load_cooldown}, err);
    stored_world_free(world);
    return loaded;
}

static bool is_stored(struct store *store, const char *name, const model *state)
{
    model found;
    bool same = load(store, name, &found, NULL);
    for (int key = 0; key < PAGES; key++)
        same &= found.present[key] == state->present[key] &&
                (!found.present[key] || found.contents[key] == state->contents[key]);
    for (int i = 0; i < ACTORS * TAGS; i++)
        same &= found.cooldowns[i / TAGS][i % TAGS].end == state->cooldowns[i / TAGS][i % TAGS].end;
    return same;
}

static model small_model(void)
{
    return (model){.present = {true, true, true},
                   .changed = {true, true, true},
                   .contents = {1, 2, 3},
                   .cooldowns = {{{5, 1}}, {{6, 2}}}};
}

static void close_store(void *store)
{
    store_close(store);
}

static void free_world(void *world)
{
    stored_world_free(world);
}

static const struct settings *scratch_settings(void)
{
    static struct settings settings;
    settings =
        (struct settings){.state = scratch_folder(), .temporary = true, .most_log_entries = 10, .kept_revisions = 10};
    return &settings;
}

static struct store *open_store(void)
{
    struct store *store = store_open(scratch_settings(), NULL);
    REQUIRE(store);
    suite_defer(close_store, store);
    return store;
}

static stored_world *new_world(struct store *store)
{
    stored_world *world = stored_world_create(store, "w");
    suite_defer(free_world, world);
    return world;
}

static void run_script(sql *db, void *script)
{
    sql_script(db, script);
}

static void change(struct store *store, const char *script)
{
    REQUIRE(store_write(store, run_script, (void *)script, NULL));
}

static void mutate(model *state, uint64_t *seed)
{
    int page = (int)(random_next(seed) % PAGES), choice = (int)(random_next(seed) % 8);
    uint64_t actor = random_next(seed) % ACTORS, tag = random_next(seed) % TAGS;
    state->changed[page] = true;
    state->present[page] = choice != 0;
    if (choice == 1)
        state->contents[page] = random_next(seed);
    for (int i = 0; choice == 0 && i < ACTORS * TAGS; i++)
        if (state->cooldowns[i / TAGS][i % TAGS].page == page)
            state->cooldowns[i / TAGS][i % TAGS].end = 0;
    if (choice >= 2) {
        state->changed[state->cooldowns[actor][tag].page] = true;
        state->cooldowns[actor][tag].page = page;
    }
    if (choice >= 4)
        state->cooldowns[actor][tag].end = (int64_t)(random_next(seed) % 4);
}

static void random_checkpoints_load_as_they_were_taken(void)
{
    struct store *store = open_store();
    stored_world *world = new_world(store);
    model state = small_model(), ignored;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        for (int i = 0; i < 5; i++)
            mutate(&state, &seed);
        REQUIRE(!save(world, &state, (world_header){0}) && is_stored(store, "w", &state));
        if (round % 20 == 0) {
            REQUIRE(stored_world_load(world, (world_loader){&ignored, load_page, load_cooldown}, NULL));
            memset(state.changed, true, sizeof state.changed);
        }
    }
}

static void only_what_differs_is_written(void)
{
    struct store *store = open_store();
    stored_world *world = new_world(store);
    model state = small_model();
    save(world, &state, (world_header){0});
    memset(state.changed, true, sizeof state.changed);
    save(world, &state, (world_header){0});
    CHECK_INT(state.written, 0);
    state.changed[1] = state.changed[2] = true;
    state.contents[2]++;
    state.cooldowns[0][0].end++;
    save(world, &state, (world_header){0});
    CHECK_INT(state.written, 8 + 16 + strlen("Attack") + strlen("name"));
}

static void persist_chooses_what_is_kept(void)
{
    struct store *store = open_store();
    stored_world *world = new_world(store);
    model state = small_model(), expected = small_model();
    save(world, &state, (world_header){0});
    state = small_model();
    save(world, &state, (world_header){.persist = PERSIST_COOLDOWNS});
    expected.present[SNAPSHOT_CATALOG_PAGE + 1] = false;
    CHECK(is_stored(store, "w", &expected));
    error err;
    save(world, &state, (world_header){.persist = PERSIST_NONE});
    CHECK(!load(store, "w", &expected, &err) && err.code == ERROR_NOT_FOUND);
    state = small_model();
    CHECK(!save(world, &state, (world_header){0}) && is_stored(store, "w", &state));
}

static void a_full_disk_leaves_the_last_checkpoint(void)
{
    struct store *store = open_store();
    stored_world *world = new_world(store);
    model state = small_model(), before = small_model();
    save(world, &state, (world_header){0});
    change(store, "PRAGMA max_page_count = 1"); /* SQLite raises this to the present size. */
    state = small_model();
    state.padding = 60000;
    state.contents[0] = 9;
    state.cooldowns[0][0].end = 0;
    CHECK_INT(save(world, &state, (world_header){0}), ERROR_STORAGE);
    CHECK_CONTAINS(store_get_health(store).failure.text, "full");
    CHECK(is_stored(store, "w", &before));
    change(store, "PRAGMA max_page_count = 1000");
    CHECK(!save(world, &state, (world_header){0}) && is_stored(store, "w", &state));
    CHECK_INT(store_get_health(store).failure.code, ERROR_NONE);
}

static void fail_allocation(sql *db, void *nth)
{
    (void)db;
    allocation_fail(*(uint64_t *)nth);
}

static void check_allocation(sql *db, void *failed)
{
    (void)db;
    *(bool *)failed = allocation_failed();
}

static void a_checkpoint_without_memory_has_no_effect(void)
{
    struct store *store = open_store();
    stored_world *world = new_world(store);
    model before = small_model(), state = small_model();
    save(world, &before, (world_header){0});
    state.contents[1] = 9;
    state.cooldowns[1][0].end = 0;
    state.cooldowns[2][1].end = 4;
    bool failed = true;
    for (uint64_t nth = 1; failed; nth++) {
        store_write(store, fail_allocation, &nth, NULL);
        error_code outcome = save(world, &state, (world_header){0});
        store_write(store, check_allocation, &failed, NULL);
        CHECK_INT(outcome, failed ? ERROR_MEMORY : ERROR_NONE);
        CHECK(is_stored(store, "w", failed ? &before : &state));
    }
}

static void damage_is_reported_by_name(void)
{
    static const char *const damages[] = {"UPDATE pages SET bytes = x'0100000000000001' WHERE key = 1",
                                          "DELETE FROM pages WHERE key = 2", "UPDATE pages SET key = 4 WHERE key = 2",
                                          "UPDATE worlds SET revision = 3"};
    struct store *store = open_store();
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        error err;
        model state = small_model();
        CHECK(!save(new_world(store), &state, (world_header){0}) && is_stored(store, "w", &state));
        change(store, damages[i]);
        CHECK(!load(store, "w", &state, &err) && err.code == ERROR_DAMAGED);
        CHECK_CONTAINS(err.text, "world \"w\" has a damaged checkpoint");
    }
    CHECK(store_remove_world(store, "w", NULL));
}

/* A revision with this tree alone, or with none. */
static uint64_t publish(struct store *store, const char *source)
{
    report found = {0};
    revision *draft = draft_create(NULL);
    asset *tree = source ? asset_parse(store, ASSET_TREE, NULL, "a.yaml", span_of(source), &found) : NULL;
    REQUIRE(!source || (tree && draft_put(draft, tree, span_of(source))));
    CHECK(store_publish(store, draft, "tree.push", (revision_note){.client = "test", .summary = ""}, NULL));
    uint64_t number = draft->number;
    revision_release(draft);
    return number;
}

static bool try_import(void *state, const world_header *header, revision *trees, world_loader *loader, error *err)
{
    *loader = (world_loader){state, load_page, load_cooldown};
    return (header->tick == 7 && revision_trees(trees).count == 1) || FAIL(err, ERROR_INVALID, "another world");
}

static world_header import(struct store *store, const char *name, const buffer *exported)
{
    model trial;
    world_header header = {0};
    buffer meta = {0};
    CHECK(store_import_world(store, name, buffer_span(exported), true, try_import, &trial, NULL));
    CHECK(store_find_world(store, name, &header, &meta, NULL) && text_equal(header.meta, span_of("extra")));
    buffer_free(&meta);
    return header;
}

static void an_export_brings_its_trees_along(void)
{
    struct store *store = open_store();
    model state = small_model(), trial;
    publish(store, "tree: a\nroot: {type: sequence, children: [{type: action, action: One}]}");
    save(new_world(store), &state, (world_header){.revision = 1, .tick = 7, .meta = span_of("extra")});
    buffer exported = {0};
    REQUIRE(store_export_world(store, "w", NULL, 0, &exported, NULL));
    CHECK_INT(import(store, "same", &exported).revision, 1);
    CHECK(is_stored(store, "same", &state));
    publish(store, "tree: a\nroot: {type: sequence, children: [{type: action, action: Two}]}");
    world_header follows = import(store, "follows", &exported);
    CHECK(follows.revision == 3 && !follows.pin);
    CHECK_INT(publish(store, NULL), 4);
    CHECK_INT(import(store, "pinned", &exported).pin, 5);
    revision *latest = store_latest_revision(store), *own = store_load_revision(store, 5, NULL);
    CHECK(latest->number == 4 && own && tree_set_find(revision_trees(own), "a"));
    revision_release(latest);
    revision_release(own);

    error err;
    CHECK(!store_import_world(store, "w", buffer_span(&exported), false, try_import, &trial, &err) &&
          err.code == ERROR_CONFLICT);
    for (size_t at = 0; at < exported.size; at++) {
        CHECK(!store_import_world(store, "w", (span){exported.bytes, at}, true, try_import, &trial, &err) &&
              err.code == ERROR_DAMAGED);
        exported.bytes[at] ^= 1;
        CHECK(!store_import_world(store, "w", buffer_span(&exported), true, try_import, &trial, &err) &&
              err.code == ERROR_DAMAGED);
        exported.bytes[at] ^= 1;
    }
    buffer_free(&exported);
}

/* To version 1, or with a script to version 2. */
static bool migrate_with(const char *path, const char *later_script)
{
    sql db;
    sql_open(&db, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    migrate(&db, path, (const char *const[]){migrations[0], later_script, NULL});
    return sql_close(&db, NULL);
}

static int64_t version_of(const char *path)
{
    sql db;
    sql_open(&db, path, SQLITE_OPEN_READONLY);
    int64_t version = sql_integer(&db, "PRAGMA user_version", NULL);
    sql_close(&db, NULL);
    return version;
}

static void a_migration_is_backed_up_and_atomic(void)
{
    const char *path = formatted("%s/copse.db", scratch_folder());
    CHECK(migrate_with(path, NULL));
    CHECK(!migrate_with(path, "CREATE TABLE later (a); INSERT INTO missing VALUES (1)"));
    CHECK_INT(version_of(path), 1);
    CHECK(migrate_with(path, "CREATE TABLE later (a)"));
    CHECK_INT(version_of(path), 2);
    CHECK_INT(version_of(formatted("%s.v1.backup", path)), 1);
}

static void check_refused(const char *path, const char *cause)
{
    error err;
    span before = file_contents(path);
    CHECK(!store_open(scratch_settings(), &err));
    CHECK_CONTAINS(err.text, cause);
    CHECK(text_equal(file_contents(path), before));
}

static void newer_and_foreign_files_are_left_alone(void)
{
    const char *path = scratch_file("copse.db", "This is no database, but someone may want it back.\n");
    check_refused(path, "not a database");
    scratch_file("copse.db", "");
    shell("sqlite3 %s 'CREATE TABLE theirs (a)'", path);
    check_refused(path, "another program's database");
    scratch_file("copse.db", "");
    CHECK(migrate_with(path, NULL));
    shell("sqlite3 %s 'PRAGMA user_version = 999'", path);
    check_refused(path, "a newer Copse");
}

TEST_MAIN(TEST(random_checkpoints_load_as_they_were_taken), TEST(only_what_differs_is_written),
          TEST(persist_chooses_what_is_kept), TEST(a_full_disk_leaves_the_last_checkpoint),
          TEST(a_checkpoint_without_memory_has_no_effect), TEST(damage_is_reported_by_name),
          TEST(an_export_brings_its_trees_along), TEST(a_migration_is_backed_up_and_atomic),
          TEST(newer_and_foreign_files_are_left_alone))
