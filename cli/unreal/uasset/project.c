#include "cli/unreal/uasset/project.h"

#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "cli/unreal/uasset/package_reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_REDIRECTS = 8 };

static void complain_of(ue_project *project, const char *path, const char *text)
{
    report_error(project->found, (source_place){.file = path}, "%s", text);
}

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

/* Returns the one asset of this file, by whatever path it is reached. */
static ue_asset *asset_at(ue_project *project, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real)) {
        complain_of(project, path, strerror(errno));
        return NULL;
    }
    name_id id = names_find(&project->real_paths, span_of(real));
    if (id)
        return project->assets.items[id - 1];
    const char *name = ue_last_part(path);
    ue_asset *asset = arena_alloc(&project->storage, 1, sizeof *asset);
    if (!asset || !(asset->path = arena_text(&project->storage, path, strlen(path))) ||
        !(asset->name = arena_text(&project->storage, name, (size_t)(extension_of(name) - name))) ||
        !ARRAY_RESERVE(project->assets, (size_t)project->assets.count + 1) ||
        !(id = names_intern(&project->real_paths, span_of(real)))) {
        complain_of(project, path, "out of memory");
        return NULL;
    }
    asset->real = names_text(&project->real_paths, id);
    return project->assets.items[project->assets.count++] = asset;
}

/* The folders that are being listed, so that a link to one of them is not followed. */
typedef struct ancestor {
    const struct stat *status;
    const struct ancestor *parent;
} ancestor;

static void add_entry(ue_project *project, const char *path, const ancestor *parent);

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Whether the editor writes this folder beside Content, for autosaved or cooked copies of each tree. */
static bool is_editor_output(const char *folder, const char *name)
{
    char content[PATH_MAX + 16];
    snprintf(content, sizeof content, "%s/Content", folder);
    return (ue_same(name, "Saved") || ue_same(name, "Intermediate") || ue_same(name, "DerivedDataCache")) &&
           access(content, F_OK) == 0;
}

static void add_folder(ue_project *project, const char *path, const ancestor *self)
{
    for (const ancestor *above = self->parent; above; above = above->parent)
        if (above->status->st_dev == self->status->st_dev && above->status->st_ino == self->status->st_ino)
            return;
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, by_name);
    if (count < 0)
        complain_of(project, path, strerror(errno));
    buffer below = {0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        buffer_clear(&below);
        buffer_printf(&below, "%s%s%s", path, *ue_last_part(path) ? "/" : "", name);
        if (!*buffer_text(&below))
            complain_of(project, path, "out of memory");
        else if (name[0] != '.' && !is_editor_output(path, name))
            add_entry(project, below.bytes, self);
        free(entries[i]);
    }
    buffer_free(&below);
    free(entries);
}

static void add_entry(ue_project *project, const char *path, const ancestor *parent)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        add_folder(project, path, &(ancestor){&status, parent});
        return;
    }
    ue_asset *asset = !parent || ue_same(extension_of(path), ".uasset") ? asset_at(project, path) : NULL;
    if (asset) {
        asset->is_given = true;
        asset->is_named |= !parent;
    }
}

void ue_project_add_path(ue_project *project, const char *path)
{
    add_entry(project, path, NULL);
}

void ue_project_add_bytes(ue_project *project, span bytes)
{
    ue_asset *asset = arena_alloc(&project->storage, 1, sizeof *asset);
    if (!asset || !ARRAY_PUSH(project->assets, asset)) {
        complain_of(project, "", "out of memory");
        return;
    }
    error err;
    asset->is_given = true;
    asset->is_open = ue_package_read(&asset->package, bytes, &err);
    asset->is_broken = !asset->is_open;
    asset->name = "";
    for (uint32_t i = 0; asset->is_open && i < asset->package.export_count && !*asset->name; i++)
        if (!asset->package.exports[i].outer)
            asset->name = asset->package.exports[i].name;
    asset->path = asset->name;
    asset->is_named = project->assets.count == 1;
    if (asset->is_broken)
        complain_of(project, asset->path, err.text);
}

static void close_asset(ue_asset *asset)
{
    ue_package_free(&asset->package);
    if (asset->mapped.size)
        munmap((void *)asset->mapped.bytes, asset->mapped.size);
    asset->mapped = (span){0};
    asset->is_open = false;
}

void ue_project_free(ue_project *project)
{
    ARRAY_EACH (each, project->assets)
        close_asset(*each);
    ARRAY_FREE(project->assets);
    names_free(&project->real_paths);
    arena_free(&project->storage);
}

/* A project holds gigabytes of textures and meshes. Files are mapped, so that only their headers are read. */
static bool map_file(const char *path, span *mapped, error *err)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool done = descriptor >= 0 && fstat(descriptor, &status) == 0;
    *mapped = span_of("");
    if (done && S_ISREG(status.st_mode) && status.st_size) {
        void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if ((done = bytes != MAP_FAILED))
            *mapped = (span){bytes, (size_t)status.st_size};
    }
    if (!done)
        error_set(err, ERROR_SYSTEM, "%s", strerror(errno));
    else if (!S_ISREG(status.st_mode))
        done = FAIL(err, ERROR_INVALID, "this is not a regular file");
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

/* Explains the kinds of file that a user may name by mistake for an editor asset. */
static bool check_extension(const char *path, error *err)
{
    static const char cooked[] = "part of a cooked game: import the editor's .uasset files from the project's Content";
    static const char text[] = "a text export: import the tree's .uasset file";
    static const char *const others[][2] = {
        {".uexp", cooked}, {".ubulk", cooked},
        {".pak", cooked},  {".utoc", cooked},
        {".ucas", cooked}, {".t3d", text},
        {".copy", text},   {".uproject", "not an asset: import the folder that holds it"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (ue_same(extension_of(ue_last_part(path)), others[i][0]))
            return FAIL(err, ERROR_INVALID, "this is %s", others[i][1]);
    return true;
}

static bool open_asset(ue_project *project, ue_asset *asset, bool is_wanted)
{
    if (asset->is_open || asset->is_broken)
        return asset->is_open;
    error err;
    if (check_extension(asset->path, &err) && map_file(asset->real, &asset->mapped, &err) &&
        ue_package_read(&asset->package, asset->mapped, &err))
        return asset->is_open = true;
    /* Old projects are full of art in versions that cannot be read. Such a file matters only if it mentions a tree. */
    span word = span_of("BehaviorTree");
    asset->is_broken =
        is_wanted || err.code != ERROR_LIMIT || memmem(asset->mapped.bytes, asset->mapped.size, word.bytes, word.size);
    if (asset->is_broken)
        complain_of(project, asset->path, err.text);
    close_asset(asset);
    return false;
}

const ue_object *ue_project_find_tree(ue_project *project, ue_asset *asset)
{
    bool was_open = asset->is_open;
    if (!open_asset(project, asset, asset->is_named))
        return NULL;
    const ue_object *tree = ue_find_by_class(&asset->package, "BehaviorTree");
    if (!tree && asset->is_named) {
        const ue_object *main = ue_find_export(&asset->package, asset->name);
        source_place place = {.file = asset->path};
        /* A shell pattern names a tree's blackboard along with it. */
        if (ue_find_by_class(&asset->package, "BlackboardData"))
            report_warning(project->found, place, "this is not a behaviour tree, but a blackboard");
        else
            report_error(project->found, place, "this is not a behaviour tree%s%s", main ? ": its class is " : "",
                         main ? main->class_name : "");
    }
    if (!tree && !was_open && !(project->keeps && project->keeps(&asset->package)))
        close_asset(asset);
    return tree;
}

static ue_asset *only_given(ue_project *project, const char *name)
{
    ue_asset *match = NULL;
    ARRAY_EACH (each, project->assets) {
        if (!(*each)->is_given || !ue_same((*each)->name, name))
            continue;
        if (match)
            return NULL;
        match = *each;
    }
    return match;
}

static ue_asset *find_package(ue_project *project, const ue_asset *from, const char *package)
{
    char path[PATH_MAX];
    if (from->real && ue_locate_package(from->real, package, path))
        return asset_at(project, path);
    const char *name = ue_last_part(package);
    ue_asset *guess =
        from->real && ue_locate_beside(from->real, name, path) ? asset_at(project, path) : only_given(project, name);
    if (!guess || guess == from)
        return NULL;
    report_warning(project->found, (source_place){.file = from->path}, "%s is not where its path says: using %s",
                   package, guess->path);
    return guess;
}

/* Follows a redirector, which the editor leaves behind when an asset is moved. */
static const ue_object *redirected(const ue_object *redirector, error *err)
{
    const ue_value *properties = ue_properties(redirector, NULL);
    ue_cursor at = {.in = reader_of(properties ? properties->after : span_of("")), .package = redirector->package};
    const ue_object *target = ue_read_ref(&at);
    if (!target)
        error_set(err, ERROR_DAMAGED, "is a redirector that leads nowhere");
    return target;
}

const ue_object *ue_project_resolve(ue_project *project, const ue_package *from, const ue_object *target, error *err)
{
    for (int hops = 0; target && hops < MOST_REDIRECTS; hops++) {
        if (target->is_export)
            return target;
        const char *package = ue_package_name(target);
        ue_asset *asset = ue_starts(package, "/Script/") ? NULL : find_package(project, ue_asset_of(from), package);
        if (!asset || !open_asset(project, asset, true)) {
            error_set(err, ERROR_NOT_FOUND, asset ? "cannot be read" : "was not found");
            return NULL;
        }
        const ue_object *found = ue_find_export(&asset->package, target->name);
        if (!found) {
            error_set(err, ERROR_NOT_FOUND, "is not in %s", asset->path);
            return NULL;
        }
        if (!ue_same(found->class_name, "ObjectRedirector"))
            return found;
        from = found->package;
        target = redirected(found, err);
    }
    if (target)
        error_set(err, ERROR_DAMAGED, "is a redirector that leads in a circle");
    return NULL;
}
