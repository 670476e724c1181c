/* libyaml's events, not its loader, so that the limits apply while reading. */
#include "schema/doc/parse_yaml.h"

#include "core/base/terms.h"
#include "schema/doc/syntax_hints.h"

#include <yaml.h>

static source_place place_of(const doc_builder *builder, yaml_mark_t mark)
{
    return (source_place){builder->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static void report_problem(doc_builder *builder, const yaml_parser_t *parser, span text)
{
    source_place place = place_of(builder, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) {
        place = (source_place){builder->file, 1, 1};
        place_advance(&place, (span){text.bytes, parser->problem_offset < text.size ? parser->problem_offset : 0});
    }
    bool tabs_forbidden = parser->error == YAML_SCANNER_ERROR && !parser->flow_level && !builder->json_problem;
    if (parser->problem && syntax_hints_explain(text, place, tabs_forbidden, builder->found))
        return;
    if (!parser->problem)
        report_no_memory(builder->found, place);
    else if (builder->json_problem)
        report_error(builder->found, builder->json_place, "%s", builder->json_problem);
    else if (parser->context)
        report_error(builder->found, place, "%s %s that begins on line %zu", parser->problem, parser->context,
                     parser->context_mark.line + 1);
    else
        report_error(builder->found, place, "%s", parser->problem);
}

/* Of YAML's tags only the standard ones mean something here: !!str makes text, and the others unquote. */
static bool apply_tag(doc_builder *builder, source_place place, const yaml_char_t *tag, bool *quoted)
{
    static const char *const tags[] = {"!",           YAML_STR_TAG, YAML_NULL_TAG,
                                       YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG,
                                       YAML_SEQ_TAG,  YAML_MAP_TAG, NULL};
    int position = tag ? term_find(tags, span_of((const char *)tag)) : 0;
    if (position < 0)
        report_error(builder->found, place, "unknown YAML tag '%s'; put text that begins with '!' in quotes", tag);
    if (tag)
        *quoted = position < 2;
    return position >= 0;
}

static bool take_scalar(doc_builder *builder, const yaml_event_t *event, bool in_brackets)
{
    source_place place = place_of(builder, event->start_mark);
    span text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    bool quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    plain_scalar plain = {text, place, in_brackets, builder->json_problem && !builder_awaits_key(builder)};
    return (quoted || syntax_hints_check_plain(plain, builder->found)) &&
           apply_tag(builder, place, event->data.scalar.tag, &quoted) &&
           builder_scalar(builder, place, text, quoted, (const char *)event->data.scalar.anchor);
}

/* `brackets` counts the open brackets. The parser's own count cannot be used, because it includes its lookahead. */
static bool take_event(doc_builder *builder, const yaml_event_t *event, uint32_t *brackets)
{
    source_place place = place_of(builder, event->start_mark);
    bool quoted = false;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return take_scalar(builder, event, *brackets);
    case YAML_SEQUENCE_START_EVENT:
        *brackets += event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        return apply_tag(builder, place, event->data.sequence_start.tag, &quoted) &&
               builder_open(builder, place, DOC_LIST, (const char *)event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        *brackets += event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        return apply_tag(builder, place, event->data.mapping_start.tag, &quoted) &&
               builder_open(builder, place, DOC_MAP, (const char *)event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        *brackets -= *brackets > 0;
        return builder_close(builder);
    case YAML_ALIAS_EVENT:
        return builder_alias(builder, place, (const char *)event->data.alias.anchor);
    default:
        return event->type != YAML_STREAM_END_EVENT;
    }
}

void parse_yaml(doc_builder *builder, span text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        report_no_memory(builder->found, (source_place){.file = builder->file});
        return;
    }
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.size);
    uint32_t brackets = 0;
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            report_problem(builder, &parser, text);
            break;
        }
        more = take_event(builder, &event, &brackets);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}
