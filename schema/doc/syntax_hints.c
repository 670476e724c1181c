#include "schema/doc/syntax_hints.h"

#include "core/base/text.h"
#include "core/tree/lookalike.h"
#include "schema/doc/getters.h"

static const char no_comments[] = "JSON has no comments, and those of YAML begin with '#'";

static bool holds(span text, const char *part)
{
    return memmem(text.bytes, text.size, part, strlen(part));
}

/* "//" alone may begin a path. */
static bool begins_comment(span text)
{
    return span_starts_with(text, "// ") || span_starts_with(text, "//\"") || span_starts_with(text, "/*");
}

static bool holds_comment(span text)
{
    return begins_comment(text) || holds(text, " //") || holds(text, " /*");
}

static const lookalike *misplaced_lookalike(plain_scalar scalar)
{
    const lookalike *met = lookalike_at_start(scalar.text, LOOKALIKE_BLANK);
    if (!met)
        met = lookalike_at_end(scalar.text, LOOKALIKE_BLANK);
    if (!met && lookalike_at_end(scalar.text, LOOKALIKE_QUOTE))
        met = lookalike_at_start(scalar.text, LOOKALIKE_QUOTE);
    if (!met && scalar.in_brackets)
        met = lookalike_within(scalar.text, LOOKALIKE_COMMA);
    return met;
}

static bool is_json_word(span text)
{
    doc_value value = {.kind = DOC_SCALAR, .text = text.bytes};
    return !text.size || text_equal_folded(text, span_of("null")) || doc_guess_type(&value) != GUESS_TEXT;
}

bool syntax_hints_check_plain(plain_scalar scalar, report *found)
{
    const lookalike *met = misplaced_lookalike(scalar);
    if (met)
        report_error(found, scalar.place, "this text holds %s; %s, or put the text in quotes", met->name, met->remedy);
    else if (scalar.in_brackets && holds_comment(scalar.text))
        report_error(found, scalar.place, "%s", no_comments);
    else if (scalar.is_json_value && !is_json_word(scalar.text))
        report_error(found, scalar.place, "this is no number, true, false or null; text in JSON needs quotes");
    else
        return true;
    return false;
}

/* Takes the next line off `rest`, and returns it without its leading spaces. */
static span next_line(span *rest)
{
    size_t start = 0, end;
    while (start < rest->size && rest->bytes[start] == ' ')
        start++;
    for (end = start; end < rest->size && rest->bytes[end] != '\n' && rest->bytes[end] != '\r';)
        end++;
    span line = {rest->bytes + start, end - start};
    end += span_starts_with((span){rest->bytes + end, rest->size - end}, "\r\n") ? 2 : end < rest->size;
    *rest = (span){rest->bytes + end, rest->size - end};
    return line;
}

/* Returns the cause if this line is wrong wherever libyaml stopped, or else NULL. */
static const char *foreign_line(span line)
{
    if (span_starts_with(line, "```"))
        return "this is a Markdown fence; remove it";
    if (span_starts_with(line, "<<<<<<<"))
        return "this is the marker of a merge conflict; resolve it";
    return span_starts_with(line, "//") || span_starts_with(line, "/*") ? no_comments : NULL;
}

/* Such as "duration:2". */
static bool lacks_space_after_colon(span line)
{
    size_t at = span_starts_with(line, "- ") ? 2 : 0, start = at;
    while (at < line.size && !strchr(" \t:\"'{[#", line.bytes[at]))
        at++;
    return at > start && at + 1 < line.size && line.bytes[at] == ':' && !strchr(" \t", line.bytes[at + 1]);
}

static bool explain_nearby(span line, source_place place, report *found)
{
    const char *comment = memchr(line.bytes, '#', line.size);
    line.size = comment ? (size_t)(comment - line.bytes) : line.size;
    /* After a proper colon, punctuation is more likely prose. */
    const lookalike *met = lookalike_within(line, holds(line, ": ") ? LOOKALIKE_BLANK : LOOKALIKE_ANY);
    if (met)
        report_error(found, place, "this line holds %s; %s", met->name, met->remedy);
    else if (lacks_space_after_colon(line))
        report_error(found, place, "this line needs a space after the colon");
    else
        return false;
    return true;
}

bool syntax_hints_explain(span text, source_place place, bool tabs_forbidden, report *found)
{
    for (source_place here = {place.file, 1, 1}; here.line <= place.line; here.line++) {
        span line = next_line(&text);
        const char *cause = foreign_line(line);
        if (here.line == place.line && tabs_forbidden && span_starts_with(line, "\t"))
            cause = "this line is indented with a tab; YAML needs spaces";
        if (cause)
            report_error(found, here, "%s", cause);
        /* A mistyped line runs on into the next one, which is where libyaml stops. */
        if (cause || (here.line + 1 >= place.line && explain_nearby(line, here, found)))
            return true;
    }
    return false;
}
