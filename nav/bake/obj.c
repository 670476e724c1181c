#include "nav/bake/obj.h"

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "nav/geometry.h"

enum { MOST_ERRORS = 10, MOST_NUMBER_BYTES = 63 };

typedef struct obj_reader {
    nav_level *level;
    report *found;
    const char *at, *end, *line_start;
    uint32_t line, vertices_so_far, errors;
    level_part part;
} obj_reader;

static bool ends_line(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

static void pass_line_end(obj_reader *in)
{
    in->at += in->at + 1 < in->end && in->at[0] == '\r' && in->at[1] == '\n' ? 2 : 1;
    in->line_start = in->at;
    in->line++;
}

static bool at_continuation(const obj_reader *in)
{
    return in->at + 1 < in->end && in->at[0] == '\\' && ends_line(in->at[1]);
}

/* Empty at the end of the statement. */
static span next_word(obj_reader *in)
{
    while (in->at < in->end && (is_blank(*in->at) || at_continuation(in)))
        if (*in->at++ == '\\')
            pass_line_end(in);
    const char *start = in->at;
    while (in->at < in->end && !is_blank(*in->at) && !ends_line(*in->at) && *in->at != '#' && !at_continuation(in))
        in->at++;
    return (span){start, (size_t)(in->at - start)};
}

/* A comment ends with its line, even after a backslash, since exporters put Windows paths there. */
static void skip_line(obj_reader *in)
{
    while (in->at < in->end && !ends_line(*in->at))
        in->at++;
}

static void fail_at(obj_reader *in, span word, const char *what)
{
    source_place place = {in->level->file, in->line, (uint32_t)(word.bytes - in->line_start) + 1};
    if (word.size)
        report_error(in->found, place, "'%.*s' %s", (int)(word.size < 40 ? word.size : 40), word.bytes, what);
    else
        report_error(in->found, place, "%s", what);
    in->errors++;
}

static void fail_memory(obj_reader *in)
{
    report_no_memory(in->found, (source_place){.file = in->level->file});
    in->errors = MOST_ERRORS;
}

/* Returns what is wrong, or NULL. */
static const char *parse_coordinate(span word, float *value)
{
    char text[MOST_NUMBER_BYTES + 1] = "", *end;
    if (!word.size)
        return "a vertex needs three coordinates";
    if (memchr(word.bytes, ',', word.size))
        return "has a comma; export with a decimal point and spaces between numbers";
    memcpy(text, word.bytes, word.size < MOST_NUMBER_BYTES ? word.size : MOST_NUMBER_BYTES);
    *value = strtof(text, &end) + 0.0f; /* Adding turns -0 into 0. */
    if ((size_t)(end - text) != word.size || strspn(text, "0123456789+-.eE") != word.size)
        return "is not a number";
    return coordinate_usable(*value) ? NULL : "is beyond the limit of 1e9";
}

static void read_vertex(obj_reader *in)
{
    float numbers[3] = {0};
    for (int i = 0; i < 3; i++) {
        span word = next_word(in);
        const char *fault = parse_coordinate(word, &numbers[i]);
        if (fault) {
            fail_at(in, word, fault);
            break;
        }
    }
    if (!ARRAY_PUSH(in->level->vertices, (vec3){numbers[0], numbers[1], numbers[2]}))
        fail_memory(in);
}

/* Takes the first number of v, v/vt, v//vn or v/vt/vn. */
static const char *parse_corner(const obj_reader *in, span word, uint32_t *vertex)
{
    size_t sign = word.bytes[0] == '-' || word.bytes[0] == '+', i = sign;
    int64_t number = 0;
    for (; i < word.size && word.bytes[i] >= '0' && word.bytes[i] <= '9'; i++)
        number = number > UINT32_MAX ? number : number * 10 + (word.bytes[i] - '0');
    if (i == sign || (i < word.size && word.bytes[i] != '/'))
        return "is not a vertex number";
    if (!number)
        return "is not a vertex: they count from 1";
    int64_t index = word.bytes[0] == '-' ? in->vertices_so_far - number : number - 1;
    *vertex = (uint32_t)index;
    return index < 0 || index >= in->level->vertices.count ? "names a vertex that the file does not have" : NULL;
}

static bool note_part(obj_reader *in)
{
    nav_level *level = in->level;
    if (level->parts.count && !memcmp(&level->parts.items[level->parts.count - 1], &in->part, sizeof in->part))
        return true;
    in->part.first_triangle = level_triangles(level);
    return ARRAY_PUSH(level->parts, in->part);
}

static void read_face(obj_reader *in)
{
    uint32_t face[LEVEL_MOST_FACE_CORNERS], count = 0;
    for (span word; (word = next_word(in)).size; count++) {
        const char *fault = count == COUNT_OF(face) ? "is over the limit of 1024 corners in a face"
                                                    : parse_corner(in, word, &face[count]);
        if (fault) {
            fail_at(in, word, fault);
            return;
        }
    }
    /* Some tools write loose edges as faces with two corners. */
    if (count >= 3 && !(note_part(in) && level_add_face(in->level, face, count)))
        fail_memory(in);
}

/* The words of the statement, with one space between them. A # starts a comment, unless a digit follows it: exporters
 * write names like "Material #25" and "Group#2". */
static void read_name(obj_reader *in, name_id *name)
{
    buffer text = {0};
    const char *word_end = NULL;
    for (;;) {
        span word = next_word(in);
        if (!word.size && in->end - in->at >= 2 && in->at[0] == '#' && in->at[1] >= '0' && in->at[1] <= '9')
            word = (span){in->at++, 1};
        if (!word.size)
            break;
        if (text.size && word.bytes != word_end)
            buffer_put_u8(&text, ' ');
        buffer_put(&text, word.bytes, word.size);
        word_end = in->at;
    }
    *name = text.size ? names_intern(&in->level->names, buffer_span(&text)) : 0;
    if (text.failed || (text.size && !*name))
        fail_memory(in);
    buffer_free(&text);
}

static bool is_word(span word, const char *keyword)
{
    return text_equal_folded(word, span_of(keyword));
}

/* Both passes read names, so that neither takes the continued line of one for a statement. */
static void take_name(obj_reader *in, span keyword)
{
    if (is_word(keyword, "o"))
        read_name(in, &in->part.object);
    else if (is_word(keyword, "g"))
        read_name(in, &in->part.groups);
    else if (is_word(keyword, "usemtl"))
        read_name(in, &in->part.material);
}

static void take_vertices(obj_reader *in, span keyword)
{
    if (is_word(keyword, "v"))
        read_vertex(in);
    else
        take_name(in, keyword);
}

static void take_faces(obj_reader *in, span keyword)
{
    if (is_word(keyword, "v"))
        in->vertices_so_far++;
    else if (is_word(keyword, "f"))
        read_face(in);
    else
        take_name(in, keyword);
}

static bool read_pass(nav_level *level, span text, report *found, void (*take)(obj_reader *, span))
{
    obj_reader in = {level, found, text.bytes, text.bytes + text.size, text.bytes, .line = 1};
    while (in.at < in.end && in.errors < MOST_ERRORS) {
        /* A byte order mark also turns up in the middle, where files were joined. */
        if (in.end - in.at >= 3 && !memcmp(in.at, "\xEF\xBB\xBF", 3))
            in.line_start = in.at += 3;
        take(&in, next_word(&in));
        skip_line(&in);
        if (in.at < in.end)
            pass_line_end(&in);
    }
    return !in.errors;
}

/* Vertices come in a pass of their own, since some tools write faces first. */
static bool read_text(nav_level *level, span text, report *found)
{
    source_place whole = {.file = level->file};
    if (text.size && memchr(text.bytes, 0, text.size))
        report_error(found, whole,
                     "this is a binary file, or UTF-16 without a byte order mark; export the level as glTF, GLB, or "
                     "Wavefront OBJ in UTF-8");
    else if (!read_pass(level, text, found, take_vertices) || !read_pass(level, text, found, take_faces))
        return false;
    else if (!level->corners.count)
        report_error(found, whole, "there are no faces (`f` lines); export the level's meshes as Wavefront OBJ");
    return level->corners.count;
}

bool obj_read(nav_level *level, span bytes, report *found)
{
    const char *file = level->file;
    buffer decoded = {0};
    span text;
    bool read = encoding_file_text(bytes, &decoded, &text);
    if (read)
        read = read_text(level, text, found);
    else if (decoded.failed)
        report_no_memory(found, (source_place){.file = file});
    else
        report_error(found, (source_place){.file = file}, "the file starts as UTF-16 but cannot be decoded as such");
    buffer_free(&decoded);
    return read;
}
