/* The input is one .uasset file, or several in a row, which then refer to each other by name. */
#include "cli/unreal/import.h"

enum { MOST_ASSETS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A file also ends with the magic number, but the format's negative version follows only at a start. */
    static const char magic[] = "\xC1\x83\x2A\x9E", negative[] = "\xFF\xFF\xFF";
    const char *bytes = (const char *)data;
    struct importer importer;
    import_begin(&importer, NULL);
    size_t start = 0;
    for (size_t at = 1; at + 8 <= size && importer.project.assets.count < MOST_ASSETS; at++) {
        if (bytes[at] == magic[0] && memcmp(bytes + at, magic, 4) == 0 && memcmp(bytes + at + 5, negative, 3) == 0) {
            ue_project_add_bytes(&importer.project, (span){bytes + start, at - start});
            start = at;
        }
    }
    ue_project_add_bytes(&importer.project, (span){bytes + start, size - start});
    import_convert(&importer);
    buffer text = {0};
    import_print_findings(&importer, &text);
    handlers_print(&importer.handlers, &text);
    buffer_free(&text);
    import_free(&importer);
    return 0;
}
