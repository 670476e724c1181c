#include "cli/client/revisions.h"

#include "cli/output/table.h"
#include "core/base/terms.h"
#include "core/tree/diff.h"

#include <stdio.h>

json_t *revision_from_text(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits < 19 && !text[digits] ? json_integer(strtoll(text, NULL, 10)) : NULL;
}

static void print_details(const json_t *details)
{
    buffer line = {0};
    for (size_t i = 0; i < json_array_size(details); i++) {
        const json_t *each = json_array_get(details, i);
        int kind = term_find(change_kind_names, span_of(member_text(each, "change")));
        tree_change change = {kind < 0 ? CHANGE_CHANGED : (change_kind)kind, member_text(each, "path"),
                              member_text(each, "field"), member_text(each, "before"), member_text(each, "after")};
        buffer_clear(&line);
        tree_changes_print(&(tree_changes){.list = {&change, 1, 1}}, &line);
        printf("  %s", buffer_text(&line));
    }
    buffer_free(&line);
}

void print_changes(const json_t *reply)
{
    const json_t *changes = json_object_get(reply, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *each = json_array_get(changes, i), *details = json_object_get(each, "details");
        const char *change = member_text(each, "change"), *kind = member_text(each, "kind");
        bool only_text = strcmp(change, "changed") == 0 && strcmp(kind, "tree") == 0 && !json_array_size(details);
        print_line("%s %s %s%s", change, kind, member_text(each, "name"), only_text ? " (only its text)" : "");
        print_details(details);
    }
    if (!json_array_size(changes))
        print_line("nothing changed");
}

static void print_outcome(const json_t *reply)
{
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        remote_print_findings(json_string_value(json_array_get(warnings, i)));
    if (member_integer(reply, "restored"))
        print_line("back to revision %lld", member_integer(reply, "restored"));
    print_changes(reply);
    long long afresh = member_integer(reply, "agents_afresh"), losing = member_integer(reply, "agents_losing_values");
    if (json_object_get(reply, "agents_afresh"))
        print_line("%lld %s would start afresh", afresh, afresh == 1 ? "agent" : "agents");
    if (losing)
        print_line("%lld %s would lose a value", losing, losing == 1 ? "agent" : "agents");
    if (member_true(reply, "dry_run"))
        print_line("dry run: nothing was stored");
    else
        print_line("revision %lld", member_integer(reply, "revision"));
}

int revise(const invocation *call, const char *operation, json_t *arguments, span bytes)
{
    if (option_text(call, "--dry-run"))
        json_object_set_new(arguments, "dry_run", json_true());
    if (option_text(call, "--force"))
        json_object_set_new(arguments, "force", json_true());
    copse_client *client;
    json_t *reply = NULL;
    int status = remote_connect(call, &client);
    if (!status)
        status = remote_exchange(client, operation, json_incref(arguments), bytes, &reply, NULL);
    remote_print(call, reply, print_outcome);
    json_decref(arguments);
    copse_disconnect(client);
    return status;
}

int remove_by_names(const invocation *call, const char *operation)
{
    json_t *names = json_array();
    for (int i = 0; i < call->operand_count; i++)
        json_array_append_new(names, printable_string(call->operands[i]));
    bool ignores_pinned = option_text(call, "--ignore-pinned");
    return revise(call, operation, json_pack("{so sb}", "names", names, "ignore_pinned", ignores_pinned), (span){0});
}

int show_revision(const invocation *call, const char *operation, json_t *arguments, void (*print)(const json_t *reply))
{
    int64_t number = -1;
    if (!option_integer(call, "--revision", 0, INT64_MAX, &number)) {
        json_decref(arguments);
        return EXIT_USAGE;
    }
    if (number >= 0)
        json_object_set_new(arguments, "revision", json_integer(number));
    return print ? remote_show(call, operation, arguments, print) : remote_show_bytes(call, operation, arguments);
}
