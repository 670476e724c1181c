#include "cli/view/assets.h"

#include "core/base/array.h"

#define SCRIPT "text/javascript; charset=utf-8"
#define EACH_ASSET(X)                                                                                                  \
    X(index, html, "text/html; charset=utf-8")                                                                         \
    X(style, css, "text/css; charset=utf-8")                                                                           \
    X(icon, svg, "image/svg+xml")                                                                                      \
    X(api, js, SCRIPT)                                                                                                 \
    X(camera, js, SCRIPT)                                                                                              \
    X(crowd, js, SCRIPT)                                                                                               \
    X(dom, js, SCRIPT)                                                                                                 \
    X(ground, js, SCRIPT)                                                                                              \
    X(inspector, js, SCRIPT)                                                                                           \
    X(legend, js, SCRIPT)                                                                                              \
    X(main, js, SCRIPT)                                                                                                \
    X(map, js, SCRIPT)                                                                                                 \
    X(numbers, js, SCRIPT)                                                                                             \
    X(search, js, SCRIPT)                                                                                              \
    X(senses, js, SCRIPT)                                                                                              \
    X(timeline, js, SCRIPT)                                                                                            \
    X(tree, js, SCRIPT)

#define EMBED(name, ending, media_type)                                                                                \
    __asm__(".pushsection .rodata\n"                                                                                   \
            ".globl view_asset_" #name "\n.hidden view_asset_" #name "\n"                                              \
            "view_asset_" #name ": .incbin \"cli/view/assets/" #name "." #ending "\"\n"                                \
            ".byte 0\n.popsection");                                                                                   \
    extern const char view_asset_##name[];
EACH_ASSET(EMBED)

#define ROW(name, ending, media_type) {"/" #name "." #ending, media_type, view_asset_##name},
static const struct {
    const char *path, *media_type, *text;
} assets[] = {EACH_ASSET(ROW)};

bool view_answer_asset(const char *path, view_answer *answer)
{
    const char *wanted = strcmp(path, "/") == 0 ? "/index.html" : path;
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        if (strcmp(assets[i].path, wanted) == 0) {
            answer->media_type = assets[i].media_type;
            buffer_put(&answer->body, assets[i].text, strlen(assets[i].text));
            return true;
        }
    }
    return false;
}
