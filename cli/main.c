/* Finds the command, reads its options and prints help. */
#include "cli/command.h"
#include "core/base/array.h"
#include "core/base/text.h"
#include "core/base/version.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#define GROUP(name) extern const command name[];
#include "command_groups.inc"
#undef GROUP

#define GROUP(name) name,
static const command *const groups[] = {
#include "command_groups.inc" // NOLINT(readability-duplicate-include): once to declare, once to list.
    NULL};

/* Returns the command at this position among all groups, or NULL after the last. */
static const command *command_at(size_t index)
{
    for (const command *const *group = groups; *group; group++)
        for (const command *each = *group; each->name; each++)
            if (index-- == 0)
                return each;
    return NULL;
}

static bool starts_with_word(const char *name, const char *word)
{
    size_t length = strlen(word);
    return strncmp(name, word, length) == 0 && name[length] == ' ';
}

/* The order of the help. A name is a command, or a family whose commands have not come earlier. */
static const struct section {
    const char *heading;
    const char *names[8];
} sections[] = {
    {"To begin with", {"check", "run", "status", "tree push", "view", "agent why"}},
    {"Agents and their cooldowns", {"agent", "cooldown"}},
    {"Trees", {"tree", "import", "schema"}},
    {"Navigation", {"nav"}},
    {"Worlds", {"world list", "world show", "world", "replay"}},
    {"The daemon", {"top", "log", "metrics", "backup", "keygen", "fleet"}},
};

static bool matches_name(const command *each, const char *name)
{
    return strcmp(each->name, name) == 0 || starts_with_word(each->name, name);
}

/* Returns the first name in `sections` that is this command or its family, or NULL. */
static const char *const *help_entry_of(const command *each)
{
    for (const struct section *part = sections; part < sections + COUNT_OF(sections); part++)
        for (const char *const *name = part->names; *name; name++)
            if (matches_name(each, *name))
                return name;
    return NULL;
}

static void print_help_entry(FILE *out, const char *const *place, const char *family)
{
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++)
        if (help_entry_of(each) == place && (!family || matches_name(each, family)))
            fprintf(out, "  %-16s %s\n", each->name, each->about);
}

/* With a `family`, such as "tree", only its commands. */
static void print_commands(FILE *out, const char *family)
{
    fprintf(out, "usage: copse [--endpoint DIR|tcp://HOST:PORT] [--key FILE] COMMAND ...\n%s", family ? "\n" : "");
    for (const struct section *part = sections; part < sections + COUNT_OF(sections); part++) {
        if (!family)
            fprintf(out, "\n%s:\n", part->heading);
        for (const char *const *name = part->names; *name; name++)
            print_help_entry(out, name, family);
    }
    print_help_entry(out, NULL, family);
    fputs("\nDIR is the daemon's --state folder. COPSE_ENDPOINT and COPSE_KEY stand in for the two options.\n"
          "`run` ignores COPSE_ENDPOINT: without --endpoint it uses a private daemon, as `replay` always does.\n"
          "Exit status: 0 done, 1 the answer is no, 2 bad usage or a bad file, 3 no daemon.\n"
          "`copse COMMAND --help` gives a command's options and an example.\n",
          out);
}

static void print_help(const command *shown)
{
    printf("usage: copse %s%s%s%s\n\n  %s\n", shown->name, shown->options[0].name ? " [OPTIONS]" : "",
           shown->operands ? " " : "", shown->operands ? shown->operands : "", shown->about);
    for (int i = 0; i < COMMAND_MOST_OPTIONS && shown->options[i].name; i++) {
        const command_option *option = &shown->options[i];
        char spelled[80];
        snprintf(spelled, sizeof spelled, "%s %s", option->name, option->value ? option->value : "");
        printf("%s  %-28s %s\n", i ? "" : "\noptions:\n", spelled, option->about);
    }
    printf("\nexample:\n  %s\n", shown->example);
}

static int complain_of_unknown(const char *what, const spelling *near)
{
    if (near->best)
        return complain(EXIT_USAGE, "unknown %s \"%s\"; did you mean \"%s\"?", what, near->wrong, near->best);
    return complain(EXIT_USAGE, "unknown %s \"%s\"; see --help", what, near->wrong);
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* Takes the option at **words and its value. Returns false after saying what is wrong. */
static bool take_option(invocation *call, char ***words)
{
    char *name = *(*words)++, *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    const char **target = strcmp(name, "--endpoint") == 0 ? &call->endpoint
                          : strcmp(name, "--key") == 0    ? &call->key_file
                                                          : NULL;
    bool takes_value = true;
    spelling near = {.wrong = name};
    spelling_offer(&near, "--endpoint");
    spelling_offer(&near, "--key");
    for (int i = 0; call->command && i < COMMAND_MOST_OPTIONS && call->command->options[i].name; i++) {
        const command_option *option = &call->command->options[i];
        spelling_offer(&near, option->name);
        if (strcmp(option->name, name) == 0) {
            target = &call->values[i];
            takes_value = option->value;
        }
    }
    if (!target)
        return !complain_of_unknown("option", &near);
    if (!takes_value && value)
        return !complain(EXIT_USAGE, "%s takes no value", name);
    if (takes_value && !value && !**words)
        return !complain(EXIT_USAGE, "%s needs a value", name);
    *target = !takes_value ? "" : value ? value : *(*words)++;
    call->has_endpoint_option |= target == &call->endpoint;
    /* A script's unset variable must not send the command to the default daemon. */
    if (target == &call->endpoint && !**target)
        return !complain(EXIT_USAGE, "--endpoint is empty");
    return true;
}

/* A lone dash and a negative number are operands. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

static int run_command(invocation *call, char **words)
{
    const command *chosen = call->command;
    call->operands = words;
    for (bool options_over = false; *words;) {
        if (options_over || !is_option(*words)) {
            options_over |= chosen->ends_options && chosen->ends_options(call);
            call->operands[call->operand_count++] = *words++;
        } else if (strcmp(*words, "--") == 0) {
            options_over = *words++;
        } else if (is_help(*words)) {
            print_help(chosen);
            return EXIT_DONE;
        } else if (!take_option(call, &words)) {
            return EXIT_USAGE;
        }
    }
    call->operands[call->operand_count] = NULL;
    if (call->operand_count < chosen->least_operands || call->operand_count > chosen->most_operands)
        return complain(EXIT_USAGE, "%s takes %s, as in: %s", chosen->name,
                        chosen->operands ? chosen->operands : "no operands", chosen->example);
    return chosen->run(call);
}

static int find_command(invocation *call, char **words)
{
    char pair[256];
    snprintf(pair, sizeof pair, "%s %s", words[0], words[1] ? words[1] : "");
    spelling near_pair = {.wrong = pair}, near_word = {.wrong = words[0]};
    bool is_family = false;
    for (size_t i = 0; (call->command = command_at(i)); i++) {
        const char *name = call->command->name;
        if (strcmp(name, pair) == 0)
            return run_command(call, words + 2);
        if (strcmp(name, words[0]) == 0)
            return run_command(call, words + 1);
        is_family |= starts_with_word(name, words[0]);
        spelling_offer(strchr(name, ' ') ? &near_pair : &near_word, name);
    }
    if (!is_family || (words[1] && !is_help(words[1])))
        return complain_of_unknown("command", is_family || near_pair.best ? &near_pair : &near_word);
    print_commands(words[1] ? stdout : stderr, words[0]);
    return words[1] ? EXIT_DONE : EXIT_USAGE;
}

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static int run_other(const char *folder, char **words)
{
    return find_command(&(invocation){.endpoint = folder, .run_other = run_other}, words);
}

static int run(char **words)
{
    invocation call = {.endpoint = from_environment("COPSE_ENDPOINT"),
                       .key_file = from_environment("COPSE_KEY"),
                       .run_other = run_other};
    while (*words && (is_option(*words) || strcmp(*words, "help") == 0)) {
        if (strcmp(*words, "--version") == 0) {
            puts("copse " COPSE_RELEASE);
            return EXIT_DONE;
        }
        if (!is_option(*words) && words[1] && !is_option(words[1]))
            return find_command(&call, (char *[]){words[1], words[2] ? words[2] : "--help", "--help", NULL});
        if (is_help(*words) || !is_option(*words)) {
            print_commands(stdout, NULL);
            return EXIT_DONE;
        }
        if (!take_option(&call, &words))
            return EXIT_USAGE;
    }
    if (*words)
        return find_command(&call, words);
    print_commands(stderr, NULL);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    /* Under `ulimit -f`, a write then fails with a message and its draft is removed. */
    signal(SIGXFSZ, SIG_IGN);
    int status = run(argv + (argc > 0));
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(EXIT_NO, "cannot write the output: %s", strerror(errno));
    return status;
}
