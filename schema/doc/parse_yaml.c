/* libyaml's events, not its loader, so that the limits apply while reading. */
#include "schema/doc/builder.h"

#include <yaml.h>

static source_place place_of(const doc_builder *build, yaml_mark_t mark)
{
    return (source_place){build->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

/* `number` counts from 1. Leading spaces are left out. */
static span line_of(span text, uint32_t number)
{
    size_t start = 0;
    for (; start < text.size && number > 1; start++)
        number -= text.bytes[start] == '\n';
    while (start < text.size && text.bytes[start] == ' ')
        start++;
    const char *end = memchr(text.bytes + start, '\n', text.size - start);
    return (span){text.bytes + start, end ? (size_t)(end - text.bytes) - start : text.size - start};
}

static bool begins_with(span line, const char *start)
{
    return line.size >= strlen(start) && memcmp(line.bytes, start, strlen(start)) == 0;
}

/* The slips that libyaml's own words do not explain. NULL if the line shows none. */
static const char *likely_cause(span text, bool tabs_forbidden, source_place *place)
{
    static const char no_break_space[] = "\xC2\xA0";
    span line = line_of(text, place->line);
    if (tabs_forbidden && begins_with(line, "\t"))
        return "this line is indented with a tab; YAML needs spaces";
    if (begins_with(line, "```"))
        return "this is a Markdown fence; remove it";
    /* Such a line runs on into the next, which is where libyaml stops. */
    for (uint32_t number = place->line; number && place->line - number <= 1; number--) {
        line = line_of(text, number);
        bool is_comment = begins_with(line, "//") || begins_with(line, "/*");
        if (is_comment || memmem(line.bytes, line.size, no_break_space, strlen(no_break_space))) {
            *place = (source_place){place->file, number, 1};
            return is_comment ? "JSON has no comments, and those of YAML begin with '#'"
                              : "this line holds a no-break space (U+00A0); type a plain one";
        }
    }
    return NULL;
}

static void report_problem(doc_builder *build, const yaml_parser_t *parser, span text)
{
    source_place place = place_of(build, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) {
        place = (source_place){build->file, 1, 1};
        place_advance(&place, (span){text.bytes, parser->problem_offset < text.size ? parser->problem_offset : 0});
    }
    bool tabs_forbidden = parser->error == YAML_SCANNER_ERROR && !parser->flow_level && !build->json_problem;
    const char *cause = parser->problem ? likely_cause(text, tabs_forbidden, &place) : "out of memory";
    if (cause)
        report_error(build->found, place, "%s", cause);
    else if (build->json_problem)
        report_error(build->found, build->json_place, "%s", build->json_problem);
    else if (parser->context)
        report_error(build->found, place, "%s %s that begins on line %zu", parser->problem, parser->context,
                     parser->context_mark.line + 1);
    else
        report_error(build->found, place, "%s", parser->problem);
}

/* Of YAML's tags only the standard ones mean something here: !!str makes text, and the others unquote. */
static bool apply_tag(doc_builder *build, source_place place, const yaml_char_t *tag, bool *quoted)
{
    static const char *const tags[] = {"!",           YAML_STR_TAG, YAML_NULL_TAG,
                                       YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG,
                                       YAML_SEQ_TAG,  YAML_MAP_TAG, NULL};
    int position = tag ? term_find(tags, span_of((const char *)tag)) : 0;
    if (position < 0)
        report_error(build->found, place, "unknown YAML tag '%s'; put text that begins with '!' in quotes", tag);
    if (tag)
        *quoted = position < 2;
    return position >= 0;
}

static bool take_event(doc_builder *build, const yaml_event_t *event)
{
    source_place place = place_of(build, event->start_mark);
    bool quoted = false;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        return apply_tag(build, place, event->data.scalar.tag, &quoted) &&
               builder_scalar(build, place, (span){(const char *)event->data.scalar.value, event->data.scalar.length},
                              quoted, (const char *)event->data.scalar.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return apply_tag(build, place, event->data.sequence_start.tag, &quoted) &&
               builder_open(build, place, DOC_LIST, (const char *)event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return apply_tag(build, place, event->data.mapping_start.tag, &quoted) &&
               builder_open(build, place, DOC_MAP, (const char *)event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return builder_close(build);
    case YAML_ALIAS_EVENT:
        return builder_alias(build, place, (const char *)event->data.alias.anchor);
    default:
        return event->type != YAML_STREAM_END_EVENT;
    }
}

void parse_yaml(doc_builder *build, span text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        report_error(build->found, (source_place){.file = build->file}, "out of memory");
        return;
    }
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.size);
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            report_problem(build, &parser, text);
            break;
        }
        more = take_event(build, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}
