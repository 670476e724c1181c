/* The input is one .uasset file, or several in a row, which then refer to each other by name. After them may come a
 * line #source with C++ or an .ini file, and then a line #overrides with an overrides file. */
#include "cli/unreal/advice.h"
#include "cli/unreal/classes/ini_defaults.h"
#include "cli/unreal/import.h"

enum { MOST_ASSETS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Cuts off what follows the mark. It is copied, so that a read past its end is caught. */
static span take_section(span *input, const char *mark)
{
    const char *at = input->size ? memmem(input->bytes, input->size, mark, strlen(mark)) : NULL;
    size_t size = at ? (size_t)(input->bytes + input->size - at) - strlen(mark) : 0;
    char *copy = size ? malloc(size) : NULL;
    if (!copy)
        return (span){0};
    input->size = (size_t)(at - input->bytes);
    return (span){memcpy(copy, at + strlen(mark), size), size};
}

static void add_assets(ue_project *project, span input)
{
    /* A file also ends with the magic number, but the format's negative version follows only at a start. */
    static const char magic[] = "\xC1\x83\x2A\x9E", negative[] = "\xFF\xFF\xFF";
    const char *bytes = input.bytes;
    size_t start = 0;
    for (size_t at = 1; at + 8 <= input.size && project->assets.count < MOST_ASSETS; at++) {
        if (bytes[at] == magic[0] && memcmp(bytes + at, magic, 4) == 0 && memcmp(bytes + at + 5, negative, 3) == 0) {
            ue_project_add_bytes(project, (span){bytes + start, at - start});
            start = at;
        }
    }
    ue_project_add_bytes(project, (span){bytes + start, input.size - start});
}

/* Whatever the names in the assets, the first overrides file must load. */
static void check_first_overrides(const struct importer *importer)
{
    buffer text = {0};
    struct overrides again = {0};
    report found = {0};
    advice_put_overrides(importer, &text);
    if (!overrides_parse(&again, buffer_span(&text), "first", &found))
        abort();
    overrides_free(&again);
    report_free(&found);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span input = {(const char *)data, size};
    span overrides = take_section(&input, "\n#overrides\n"), source = take_section(&input, "\n#source\n");
    struct importer importer;
    import_begin(&importer, NULL);
    if (source.size)
        cpp_index_add(&importer.sources.loose, source, "Source.cpp");
    ini_defaults_add(&importer.storage, source, "AISystem", &(ue_value){.kind = UE_STRUCT});
    if (!overrides.size || overrides_parse(&importer.overrides, overrides, "overrides", &importer.found)) {
        add_assets(&importer.project, input);
        import_convert(&importer);
    }
    buffer text = {0};
    import_print_findings(&importer, &text);
    handlers_print(&importer.handlers, &text);
    advice_print(&importer, "overrides", &text);
    check_first_overrides(&importer);
    buffer_free(&text);
    import_free(&importer);
    free((void *)overrides.bytes);
    free((void *)source.bytes);
    return 0;
}
