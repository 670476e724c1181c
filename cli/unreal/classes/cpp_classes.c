#include "cli/unreal/classes/cpp_classes.h"

#include "cli/unreal/classes/cpp_literals.h"
#include "core/base/text.h"

/* So that no file can make a look-up among a class's members slow. */
enum { MOST_MEMBERS = 1024 };

static const char *const assignment_signs[] = {"=", "+=", "-=", "*=", "/=", "|=", "&=", NULL};

typedef struct cpp_reader {
    cpp_index *index;
    const char *file;
    ue_value constants; /* The numbers that the file declares const. */
    cpp_scope scope;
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
    made->editable = made->assigned = made->elsewhere = made->calls = made->senses =
        (ue_value){.kind = UE_STRUCT, .name = "", .type = ""};
    return index->classes.items[index->classes.count++] = made;
}

/* A struct's `integer` counts its members. Returns NULL if the member was not added. */
static ue_value *add_member(cpp_reader *in, ue_value *parent, span name, const cpp_token *first, const cpp_token *end)
{
    if (parent->integer >= MOST_MEMBERS)
        return NULL;
    ue_value *value = cpp_literal(&in->index->storage, &in->scope, first, end);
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

/* For a name that must have one value wherever it is given. `latest` is its struct's first member, or NULL. */
static void doubt_if_it_differs(ue_value *latest)
{
    const ue_value *earlier = latest ? cpp_member(&(ue_value){.first = latest->next}, span_of(latest->name)) : NULL;
    double a, b;
    if (earlier && !(ue_number(latest, &a) && ue_number(earlier, &b) && a == b) &&
        !(latest->kind == UE_BOOL && earlier->kind == UE_BOOL && latest->integer == earlier->integer))
        latest->kind = UE_UNREAD;
}

/* NULL for a type that is no number or bool. */
static const char *property_type_of(const cpp_token *type)
{
    static const char *const reals[] = {"float", "double", "FValueOrBBKey_Float", NULL};
    static const char *const integers[] = {"int", "int32", "int64", "uint8", "uint32", NULL};
    return is_among(type, reals)      ? "FloatProperty"
           : is_among(type, integers) ? "IntProperty"
           : token_is(type, "bool")   ? "BoolProperty"
                                      : NULL;
}

/* Scopes are not told apart, so a name that has two values in the file has none. */
static void read_constants(cpp_reader *in, const cpp_token *each)
{
    static const char *const keywords[] = {"const", "constexpr", NULL};
    for (; each->kind != CPP_END && in->constants.integer < MOST_MEMBERS; each++) {
        const char *type = is_among(each, keywords) ? property_type_of(each + 1) : NULL;
        if (!type || each[2].kind != CPP_WORD || !token_is(each + 3, "="))
            continue;
        const cpp_token *end = statement_end(each);
        ue_value *value = add_member(in, &in->constants, each[2].text, each + 4, token_is(end, ";") ? end : each + 4);
        if (value)
            cpp_convert_to(value, type);
        doubt_if_it_differs(value);
    }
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

/* The member of its own object that the operator `sign` assigns, as a whole or in part. NULL if it is none. `*before`
 * gets the token in front of that expression. */
static const cpp_token *assigned_member(const cpp_token *sign, const cpp_token **before)
{
    static const char *const not_members[] = {".", "->", "::", "*", "&", ">", NULL}, *const not_types[] = {"else", "do",
                                                                                                           NULL};
    const cpp_token *name = sign - 1;
    while (name->kind == CPP_WORD && token_is(name - 1, "."))
        name -= 2;
    if (name->kind != CPP_WORD)
        return NULL;
    bool is_qualified = (token_is(name - 1, "->") && token_is(name - 2, "this")) ||
                        (token_is(name - 1, "::") && (token_is(name - 2, "Super") || names_class(name - 2)));
    *before = name - (is_qualified ? 3 : 1);
    bool is_declared = (*before)->kind == CPP_WORD && !is_among(*before, not_types);
    return is_declared || is_among(*before, not_members) ? NULL : name;
}

/* Unreal's macros are in capitals, and need no semicolon. */
static bool is_macro(const cpp_token *name)
{
    size_t size = 0;
    while (size < name->text.size && (name->text.bytes[size] < 'a' || name->text.bytes[size] > 'z'))
        size++;
    return name->kind == CPP_WORD && size == name->text.size && token_is(name + 1, "(");
}

/* Returns what follows the calls of macros that `token` starts. */
static const cpp_token *after_macros(const cpp_token *token)
{
    while (is_macro(token))
        token = token_after(token + 1);
    return token;
}

/* `sign` is an assignment's operator. `statement` is where its statement starts, or NULL if that may not run. */
static void read_assignment(cpp_reader *in, cpp_class *owner, const cpp_token *sign, const cpp_token *statement)
{
    const cpp_token *before, *name = assigned_member(sign, &before);
    if (!name)
        return;
    bool is_selector = sign - name == 3 && token_is(sign - 1, "SelectedKeyName");
    bool is_plain = before + 1 == statement && token_is(sign, "=") && (is_selector || sign - name == 1);
    ue_value *value = add_member(in, &owner->assigned, name->text, sign + 1, is_plain ? statement_end(sign) : sign + 1);
    if (is_selector)
        make_selector(in, value);
}

static void read_constructor(cpp_reader *in, cpp_class *owner, const cpp_token *list, const cpp_token *body)
{
    for (; list < body; list = token_after(list))
        if (list->width && list[-1].kind == CPP_WORD)
            add_member(in, &owner->assigned, list[-1].text, list + 1,
                       list->condition == body->condition ? list + list->width : list + 1);
    const cpp_token *outer = body + 1, *statement = after_macros(outer);
    bool may_have_returned = false;
    for (const cpp_token *each = outer; each < body + body->width; each++) {
        may_have_returned |= token_is(each, "return");
        bool always_runs = each == outer && each->condition == body->condition && !may_have_returned;
        if (is_among(each, assignment_signs))
            read_assignment(in, owner, each, always_runs ? statement : NULL);
        else if (each->kind == CPP_WORD && token_is(each + 1, "("))
            add_member(in, &owner->calls, each->text, each, each);
        if (each != outer)
            continue;
        outer = token_after(each);
        if (token_is(each, ";") || token_is(each, "{"))
            statement = after_macros(outer);
    }
    /* Of several, as in the branches of an #if, it is not known which one runs. */
    for (ue_value *each = owner->has_constructor ? owner->assigned.first : NULL; each; each = each->next)
        each->kind = UE_UNREAD;
    owner->has_constructor = true;
    owner->file = in->file;
}

static void read_other_assignments(cpp_reader *in, cpp_class *owner, const cpp_token *function, const cpp_token *body)
{
    for (const cpp_token *each = body + 1, *before; each < body + body->width; each++) {
        const cpp_token *name = is_among(each, assignment_signs) ? assigned_member(each, &before) : NULL;
        ue_value *value = name ? add_member(in, &owner->elsewhere, name->text, each, each) : NULL;
        if (value)
            value->text = copy_text(in, function->text);
    }
}

/* Each sense has its own age, and the longest counts. */
static void read_max_age(cpp_reader *in, cpp_class *owner, const cpp_token *call)
{
    const ue_value *earlier = ue_member(&owner->senses, "MaxAge");
    ue_value *latest = add_member(in, &owner->senses, span_of("MaxAge"), call + 2, call + 1 + call[1].width);
    double before, now;
    if (earlier && latest && ue_number(latest, &now) && !(ue_number(earlier, &before) && before < now)) {
        ue_value *next = latest->next;
        *latest = *earlier;
        latest->next = next;
    }
}

/* A sense is often set up in a function of its own, and under a test of its pointer. So conditions do not count, and
 * a setting is known if all its assignments agree. */
static void read_sense_settings(cpp_reader *in, cpp_class *owner, const cpp_token *body)
{
    static const char *const kinds[] = {"UAISenseConfig_Sight", "UAISenseConfig_Hearing", "UPawnSensingComponent",
                                        NULL};
    static const char *const members[] = {"SightRadius",
                                          "LoseSightRadius",
                                          "PeripheralVisionAngleDegrees",
                                          "AutoSuccessRangeFromLastSeenLocation",
                                          "PointOfViewBackwardOffset",
                                          "NearClippingRadius",
                                          "HearingRange",
                                          "HearingThreshold",
                                          "bSeePawns",
                                          "bHearNoises",
                                          NULL};
    for (const cpp_token *each = body + 1; each < body + body->width; each++) {
        bool is_member = token_is(each - 1, "->"), is_call = is_member && token_is(each + 1, "(");
        ue_value *flag =
            is_among(each, kinds) ? add_member(in, &owner->senses, without_prefix(each), each, each) : NULL;
        if (flag) {
            flag->kind = UE_BOOL;
            flag->integer = true;
        } else if (is_member && is_among(each, members) && is_among(each + 1, assignment_signs)) {
            const cpp_token *end = token_is(each + 1, "=") ? statement_end(each) : each + 2;
            doubt_if_it_differs(add_member(in, &owner->senses, each->text, each + 2, end));
        } else if (is_call && token_is(each, "SetPeripheralVisionAngle")) {
            doubt_if_it_differs(
                add_member(in, &owner->senses, span_of("PeripheralVisionAngle"), each + 2, each + 1 + each[1].width));
        } else if (is_call && token_is(each, "SetMaxAge")) {
            read_max_age(in, owner, each);
        }
    }
}

static unsigned override_of(const cpp_token *name, const cpp_token *body)
{
    static const struct {
        const char *function;
        unsigned override;
    } rows[] = {{"OnSearchStart", CPP_SEARCH_START},           {"OnNodeActivation", CPP_NODE_ACTIVATION},
                {"OnNodeDeactivation", CPP_NODE_DEACTIVATION}, {"OnBecomeRelevant", CPP_BECOME_RELEVANT},
                {"OnCeaseRelevant", CPP_CEASE_RELEVANT},       {"TickNode", CPP_TICK}};
    for (const cpp_token *each = body; token_is(name, "AbortTask") && each < body + body->width; each++)
        if (token_is(each, "InProgress"))
            return CPP_LATENT_ABORT;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (token_is(name, rows[i].function))
            return rows[i].override;
    return 0;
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
    /* The constructor with a helper makes no object that is used. */
    bool is_constructor =
        text_equal(name->text, class_name->text) && !token_is(name - 1, "~") && !token_is(name + 2, "FVTableHelper");
    cpp_class *owner = class_for(in, class_name);
    if (!owner)
        return body;
    owner->declares_constructor |= is_constructor && !token_is(list, "=");
    if (!token_is(body, "{"))
        return body;
    /* After the constructor, a Blueprint's values may have replaced those of the members. */
    in->scope = is_constructor ? (cpp_scope){{&owner->assigned, &owner->editable, &in->constants}, NULL}
                               : (cpp_scope){{&in->constants}, NULL};
    if (is_constructor)
        read_constructor(in, owner, list, body);
    else
        read_other_assignments(in, owner, name, body);
    owner->overrides |= override_of(name, body);
    in->scope.pointed = &owner->senses;
    read_sense_settings(in, owner, body);
    in->scope = (cpp_scope){{&in->constants}, NULL};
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
    const char *type = token_is(at, ":") ? "BoolProperty" : name > start ? property_type_of(name - 1) : NULL;
    while (at < end && !token_is(at, "=") && !token_is(at, "{"))
        at = token_after(at);
    if (!is_editable || name->kind != CPP_WORD)
        return end;
    ue_value *value = add_member(in, &owner->editable, name->text, at + token_is(at, "="), end);
    if (value && (at == end || at->width == 1))
        value->kind = UE_OBJECT;
    if (value && type)
        cpp_convert_to(value, type);
    else if (value && value->kind <= UE_REAL)
        value->type = "";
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
        bool is_function = is_call && (!is_macro(each) || text_equal(each->text, name->text));
        owner->declares_constructor |= token_is(each, "GENERATED_UCLASS_BODY");
        each = is_call && token_is(each, "UPROPERTY") ? read_property(in, owner, each)
               : is_function                          ? read_function(in, name, each)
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
    cpp_reader in = {.index = index, .scope.names = {&in.constants}};
    buffer storage = {0};
    cpp_token_list tokens = {0};
    span text = span_of("");
    in.file = copy_text(&in, span_of(file));
    encoding_file_text(bytes, &storage, &text);
    in.failed |= storage.failed || !cpp_tokenize(text, &tokens);
    if (!in.failed) {
        read_constants(&in, tokens.items + 1);
        read_tokens(&in, tokens.items + 1);
    }
    ARRAY_FREE(tokens);
    buffer_free(&storage);
    return !in.failed;
}

const cpp_class *cpp_index_find(const cpp_index *index, const char *name)
{
    name_id id = name ? names_find(&index->names, span_of(name)) : 0;
    return id ? index->classes.items[id - 1] : NULL;
}

bool cpp_is_setup(const cpp_class *owner, const ue_value *assignment)
{
    static const char *const hooks[] = {"PostInitProperties", "PostLoad", "InitializeFromAsset"};
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (strcmp(assignment->text, hooks[i]) == 0)
            return true;
    return cpp_member(&owner->calls, span_of(assignment->text));
}

void cpp_index_free(cpp_index *index)
{
    ARRAY_FREE(index->classes);
    names_free(&index->names);
    arena_free(&index->storage);
}
