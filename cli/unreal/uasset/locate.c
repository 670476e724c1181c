#include "cli/unreal/uasset/locate.h"

#include "cli/unreal/uasset/names.h"
#include "cli/unreal/uasset/package.h"
#include "core/base/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_PLUGIN_DEPTH = 3 };

static bool join(char *path, const char *folder, const char *name, const char *suffix)
{
    return snprintf(path, PATH_MAX, "%s/%s%s", folder, name, suffix) < PATH_MAX;
}

static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash;
}

/* Respells the last part of `path` as its folder has it. */
static bool match_case(char *path)
{
    if (access(path, F_OK) == 0)
        return true;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    DIR *folder = opendir(*path ? path : "/");
    *slash = '/';
    struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) && !ue_same(entry->d_name, slash + 1))
        continue;
    if (entry)
        memcpy(slash + 1, entry->d_name, strlen(entry->d_name));
    if (folder)
        closedir(folder);
    return entry;
}

/* Finds folder/relative + suffix. `relative` comes from an asset, so it may not lead out of the folder. */
static bool find_below(const char *folder, const char *relative, const char *suffix, char *path)
{
    if (!join(path, folder, relative, suffix))
        return false;
    for (char *part = path + strlen(folder) + 1;;) {
        char *end = strchrnul(part, '/'), after = *end;
        *end = '\0';
        if (!*part || *part == '.' || !match_case(path))
            return false;
        *end = after;
        if (!after)
            return true;
        part = end + 1;
    }
}

static bool find_in_content(const char *owner, const char *relative, char *path)
{
    char content[PATH_MAX];
    return find_below(owner, "Content", "", content) && find_below(content, relative, ".uasset", path);
}

static bool holds_file_ending(const char *path, const char *suffix)
{
    DIR *folder = opendir(path);
    struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) && !ue_same(strchrnul(entry->d_name, '.'), suffix))
        continue;
    if (folder)
        closedir(folder);
    return entry;
}

/* A plugin is named by its .uplugin file, and may lie some folders down. */
static bool find_in_plugins(const char *folder, const char *plugin, const char *relative, int depth, char *path)
{
    char below[PATH_MAX];
    bool is_it = ue_same(strrchr(folder, '/') + 1, plugin) || find_below(folder, plugin, ".uplugin", below);
    if (is_it && find_in_content(folder, relative, path))
        return true;
    DIR *listing = depth < MOST_PLUGIN_DEPTH && !holds_file_ending(folder, ".uplugin") ? opendir(folder) : NULL;
    bool found = false;
    for (struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = entry->d_name[0] != '.' && entry->d_type != DT_REG && join(below, folder, entry->d_name, "") &&
                find_in_plugins(below, plugin, relative, depth + 1, path);
    if (listing)
        closedir(listing);
    return found;
}

static bool find_from(const char *folder, const char *mount, const char *relative, char *path)
{
    char plugins[PATH_MAX];
    if (ue_same(mount, "Game"))
        return !holds_file_ending(folder, ".uplugin") && find_in_content(folder, relative, path);
    return find_below(folder, "Plugins", "", plugins) && find_in_plugins(plugins, mount, relative, 0, path);
}

bool ue_locate_package(const char *referrer, const char *package, char *path)
{
    char mount[NAME_MAX + 1], folder[PATH_MAX];
    const char *relative = package[0] == '/' ? strchr(package + 1, '/') : NULL;
    if (!relative || relative - package > NAME_MAX)
        return false;
    snprintf(mount, sizeof mount, "%.*s", (int)(relative - package - 1), package + 1);
    relative++;
    snprintf(folder, sizeof folder, "%s", referrer);
    while (go_up(folder) && *folder) {
        if (find_from(folder, mount, relative, path))
            return true;
        if (holds_file_ending(folder, ".uproject"))
            return false;
    }
    /* The asset may be in a plugin outside any project, or in content that was copied to a folder of another name. */
    snprintf(folder, sizeof folder, "%s", referrer);
    while (go_up(folder) && *folder) {
        if (find_below(folder, relative, ".uasset", path))
            return true;
        if (ue_same(strrchr(folder, '/') + 1, "Content"))
            break;
    }
    return false;
}

bool ue_locate_beside(const char *referrer, const char *name, char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", referrer);
    return go_up(folder) && find_below(folder, name, ".uasset", path);
}

static const char *part_before(const char *path, const char *part)
{
    const char *slash = part > path + 1 ? memrchr(path, '/', (size_t)(part - path - 1)) : NULL;
    return slash ? slash + 1 : part;
}

/* Where the last `Content` of a path starts, and the last `Plugins` before the first of those. Either may be NULL. */
typedef struct landmarks {
    const char *content, *plugins;
} landmarks;

static landmarks landmarks_of(const char *path)
{
    landmarks found = {0};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (ue_starts(slash, "/Content/"))
            found.content = slash + 1;
        else if (ue_starts(slash, "/Plugins/") && !found.content)
            found.plugins = slash + 1;
    }
    return found;
}

const char *ue_project_path(const char *path)
{
    landmarks found = landmarks_of(path);
    if (!found.content)
        return part_before(path, strrchr(path, '/') + 1);
    return found.plugins ? part_before(path, found.content) : found.content;
}

span ue_project_root(const char *path)
{
    landmarks found = landmarks_of(path);
    return (span){path, found.content ? (size_t)((found.plugins ? found.plugins : found.content) - path) : 0};
}
