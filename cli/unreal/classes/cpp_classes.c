#include "cli/unreal/classes/cpp_classes.h"

#include "cli/unreal/classes/cpp_literals.h"
#include "core/base/text.h"

/* So that no file can make a look-up among a class's members slow. */
enum { MOST_MEMBERS = 1024 };

typedef struct cpp_reader {
    cpp_index *index;
    const char *file;
    bool failed;
} cpp_reader;

static const char *copy_text(cpp_reader *in, span text)
{
    const char *copy = arena_text(&in->index->storage, text.bytes, text.size);
    in->failed |= !copy;
    return copy ? copy : "";
}

static bool is_among(const cpp_token *token, const char *const *words)
{
    while (*words && !token_is(token, *words))
        words++;
    return *words;
}

static bool names_class(const cpp_token *token)
{
    return token->kind == CPP_WORD && token->text.size > 1 && (*token->text.bytes == 'U' || *token->text.bytes == 'A');
}

static span without_prefix(const cpp_token *token)
{
    return (span){token->text.bytes + 1, token->text.size - 1};
}

static cpp_class *class_for(cpp_reader *in, const cpp_token *name)
{
    cpp_index *index = in->index;
    name_id id = names_find(&index->names, without_prefix(name));
    if (id)
        return index->classes.items[id - 1];
    cpp_class *made = arena_alloc(&index->storage, 1, sizeof *made);
    if (!made || !ARRAY_RESERVE(index->classes, (size_t)index->classes.count + 1) ||
        !(id = names_intern(&index->names, without_prefix(name)))) {
        in->failed = true;
        return NULL;
    }
    made->name = names_text(&index->names, id);
    made->file = in->file;
    made->editable = made->assigned = made->senses = (ue_value){.kind = UE_STRUCT, .name = "", .type = ""};
    return index->classes.items[index->classes.count++] = made;
}

/* A struct's `integer` counts its members. Returns NULL if the member was not added. */
static ue_value *add_member(cpp_reader *in, ue_value *parent, span name, const cpp_token *first, const cpp_token *end)
{
    if (parent->integer >= MOST_MEMBERS)
        return NULL;
    ue_value *value = cpp_literal(&in->index->storage, first, end);
    in->failed |= !value;
    if (value) {
        value->name = copy_text(in, name);
        value->next = parent->first;
        parent->first = value;
        parent->integer++;
    }
    return value;
}

/* The first `;`, or the bracket that closes around `token`. */
static const cpp_token *statement_end(const cpp_token *token)
{
    static const char *const ends[] = {";", ")", "}", "]", NULL};
    while (token->kind != CPP_END && !is_among(token, ends))
        token = token_after(token);
    return token;
}

/* ---- Functions ---- */

static void make_selector(cpp_reader *in, ue_value *value)
{
    ue_value *name = value && value->kind == UE_TEXT ? arena_alloc(&in->index->storage, 1, sizeof *name) : NULL;
    in->failed |= value && value->kind == UE_TEXT && !name;
    if (!name)
        return;
    *name = (ue_value){.kind = UE_TEXT, .name = "SelectedKeyName", .type = "NameProperty", .text = value->text};
    *value = (ue_value){
        .kind = UE_STRUCT, .name = value->name, .type = "BlackboardKeySelector", .first = name, .next = value->next};
}

/* `sign` is an assignment's operator. It `always_runs` if nothing but its own statement can make it conditional. */
static void read_assignment(cpp_reader *in, cpp_class *owner, const cpp_token *sign, bool always_runs)
{
    static const char *const statement_starts[] = {";", "{", "}", NULL}, *const not_types[] = {"else", "do", NULL};
    static const char *const not_members[] = {".", "->", "::", "*", "&", ">", NULL};
    const cpp_token *name = sign - 1;
    bool is_part = name->kind == CPP_WORD && token_is(name - 1, ".");
    name -= is_part ? 2 : 0;
    if (name->kind != CPP_WORD)
        return;
    const cpp_token *before = token_is(name - 1, "->") && token_is(name - 2, "this") ? name - 3 : name - 1;
    if (is_among(before, not_members) || (before->kind == CPP_WORD && !is_among(before, not_types)))
        return;
    bool is_plain = always_runs && token_is(sign, "=") && is_among(before, statement_starts) &&
                    (!is_part || token_is(sign - 1, "SelectedKeyName"));
    ue_value *value = add_member(in, &owner->assigned, name->text, sign + 1, is_plain ? statement_end(sign) : sign + 1);
    if (is_part)
        make_selector(in, value);
}

static void read_constructor(cpp_reader *in, cpp_class *owner, const cpp_token *list, const cpp_token *body)
{
    static const char *const signs[] = {"=", "+=", "-=", "*=", "/=", "|=", "&=", NULL};
    owner->has_constructor = true;
    owner->file = in->file;
    for (; list < body; list = token_after(list))
        if (list->width && list[-1].kind == CPP_WORD)
            add_member(in, &owner->assigned, list[-1].text, list + 1,
                       list->condition == body->condition ? list + list->width : list + 1);
    const cpp_token *outer = body + 1;
    bool may_have_returned = false;
    for (const cpp_token *each = outer; each < body + body->width; each++) {
        may_have_returned |= token_is(each, "return");
        if (is_among(each, signs))
            read_assignment(in, owner, each, each == outer && each->condition == body->condition && !may_have_returned);
        if (each == outer)
            outer = token_after(each);
    }
}

/* A sense is often set up in a function of its own, and under a test of its pointer, so conditions do not count. */
static void read_sense_settings(cpp_reader *in, cpp_class *owner, const cpp_token *body)
{
    static const char *const kinds[] = {"UAISenseConfig_Sight", "UAISenseConfig_Hearing", "UPawnSensingComponent",
                                        NULL};
    static const char *const members[] = {"SightRadius",  "LoseSightRadius",  "PeripheralVisionAngleDegrees",
                                          "HearingRange", "HearingThreshold", NULL};
    static const char *const setters[] = {"SetMaxAge", "SetPeripheralVisionAngle", NULL};
    for (const cpp_token *each = body + 1; each < body + body->width; each++) {
        ue_value *flag =
            is_among(each, kinds) ? add_member(in, &owner->senses, without_prefix(each), each, each) : NULL;
        if (flag) {
            flag->kind = UE_BOOL;
            flag->integer = true;
        } else if (token_is(each - 1, "->") && is_among(each, members) && token_is(each + 1, "=")) {
            add_member(in, &owner->senses, each->text, each + 2, statement_end(each));
        } else if (token_is(each - 1, "->") && is_among(each, setters) && token_is(each + 1, "(")) {
            span name = {each->text.bytes + strlen("Set"), each->text.size - strlen("Set")};
            add_member(in, &owner->senses, name, each + 2, each + 1 + each[1].width);
        }
    }
}

static unsigned override_of(const cpp_token *name, const cpp_token *body)
{
    for (const cpp_token *each = body; token_is(name, "AbortTask") && each < body + body->width; each++)
        if (token_is(each, "InProgress"))
            return CPP_LATENT_ABORT;
    return token_is(name, "OnSearchStart")        ? CPP_SEARCH_START
           : token_is(name, "OnNodeActivation")   ? CPP_NODE_ACTIVATION
           : token_is(name, "OnNodeDeactivation") ? CPP_NODE_DEACTIVATION
                                                  : 0;
}

/* The brace that opens a function's body, or else what ends its declaration or call. */
static const cpp_token *body_after(const cpp_token *token)
{
    static const char *const ends[] = {"{", ";", ")", "}", NULL};
    for (bool in_list = false; token->kind != CPP_END; token = token_after(token)) {
        in_list |= token_is(token, ":");
        bool is_initialiser = in_list && token_is(token, "{") && token[-1].kind == CPP_WORD;
        if (is_among(token, ends) && !is_initialiser)
            break;
    }
    return token;
}

/* `name` has a parenthesis after it. Returns where to read on. */
static const cpp_token *read_function(cpp_reader *in, const cpp_token *class_name, const cpp_token *name)
{
    const cpp_token *list = token_after(name + 1), *body = body_after(list);
    bool is_constructor = text_equal(name->text, class_name->text) && !token_is(name - 1, "~");
    cpp_class *owner = class_for(in, class_name);
    if (!owner)
        return body;
    owner->declares_constructor |= is_constructor && !token_is(list, "=");
    if (!token_is(body, "{"))
        return body;
    if (is_constructor)
        read_constructor(in, owner, list, body);
    owner->overrides |= override_of(name, body);
    read_sense_settings(in, owner, body);
    return token_after(body);
}

/* ---- Classes ---- */

/* `macro` is a UPROPERTY with a parenthesis after it. Returns the end of the declaration. */
static const cpp_token *read_property(cpp_reader *in, cpp_class *owner, const cpp_token *macro)
{
    static const char *const marks[] = {"EditAnywhere", "EditInstanceOnly", "EditDefaultsOnly", NULL};
    static const char *const after_name[] = {"=", "{", ":", "[", NULL};
    const cpp_token *start = token_after(macro + 1), *end = statement_end(start), *at = start;
    bool is_editable = false;
    for (const cpp_token *each = macro; each < start; each++)
        is_editable |= is_among(each, marks);
    while (at < end && !is_among(at, after_name))
        at = token_after(at);
    const cpp_token *name = at - 1;
    while (at < end && !token_is(at, "=") && !token_is(at, "{"))
        at = token_after(at);
    if (!is_editable || name->kind != CPP_WORD)
        return end;
    ue_value *value = add_member(in, &owner->editable, name->text, at + token_is(at, "="), end);
    if (value && (at == end || at->width == 1))
        value->kind = UE_OBJECT;
    return end;
}

/* `keyword` is `class`. Returns where to read on. */
static const cpp_token *read_class(cpp_reader *in, const cpp_token *keyword)
{
    const cpp_token *at = keyword + 1, *name = keyword, *parent = NULL;
    for (; at->kind == CPP_WORD && !token_is(at, "class"); at++)
        name = token_is(at, "final") ? name : at;
    if (token_is(at, ":"))
        for (at++; (at->kind == CPP_WORD && !token_is(at, "class")) || token_is(at, ","); at++)
            parent = !parent && names_class(at) ? at : parent;
    cpp_class *owner = token_is(at, "{") && names_class(name) ? class_for(in, name) : NULL;
    if (!owner)
        return at;
    owner->parent = parent ? copy_text(in, without_prefix(parent)) : NULL;
    for (const cpp_token *each = at + 1; each < at + at->width;) {
        bool is_call = each->kind == CPP_WORD && token_is(each + 1, "(");
        /* Unreal's macros are in capitals, and need no semicolon. */
        bool is_macro = is_call && (token_is(each, "UFUNCTION") || memchr(each->text.bytes, '_', each->text.size)) &&
                        !text_equal(each->text, name->text);
        each = is_call && token_is(each, "UPROPERTY") ? read_property(in, owner, each)
               : is_call && !is_macro                 ? read_function(in, name, each)
                                                      : token_after(each);
    }
    return token_after(at);
}

static void read_tokens(cpp_reader *in, const cpp_token *each)
{
    while (each->kind != CPP_END && !in->failed) {
        if (token_is(each, "class"))
            each = read_class(in, each);
        else if (names_class(each) && token_is(each + 1, "::") && each[2].kind == CPP_WORD && token_is(each + 3, "("))
            each = read_function(in, each, each + 2);
        else
            each++;
    }
}

bool cpp_index_add(cpp_index *index, span bytes, const char *file)
{
    cpp_reader in = {.index = index};
    buffer storage = {0};
    cpp_token_list tokens = {0};
    span text = span_of("");
    in.file = copy_text(&in, span_of(file));
    encoding_file_text(bytes, &storage, &text);
    in.failed |= storage.failed || !cpp_tokenize(text, &tokens);
    if (!in.failed)
        read_tokens(&in, tokens.items + 1);
    ARRAY_FREE(tokens);
    buffer_free(&storage);
    return !in.failed;
}

const cpp_class *cpp_index_find(const cpp_index *index, const char *name)
{
    name_id id = name ? names_find(&index->names, span_of(name)) : 0;
    return id ? index->classes.items[id - 1] : NULL;
}

void cpp_index_free(cpp_index *index)
{
    ARRAY_FREE(index->classes);
    names_free(&index->names);
    arena_free(&index->storage);
}
