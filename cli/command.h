/* A command is a row that gives its name, operands, options, help and function. Each cli/cmd/NAME.c defines `const
 * command NAME_commands[]`, ended by {0}. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "core/base/buffer.h"
#include "core/base/report.h"

enum exit_status { EXIT_DONE, EXIT_NO, EXIT_USAGE, EXIT_NO_DAEMON };
enum { COMMAND_MOST_OPTIONS = 12, OPERANDS_ANY = 1 << 30 };

typedef struct command_option {
    const char *name;  /* "--workers" or "-o". */
    const char *value; /* "N"; NULL for a switch. */
    const char *about;
} command_option;

#define JSON_OPTION                                                                                                    \
    {                                                                                                                  \
        "--json", NULL, "print JSON"                                                                                   \
    }

typedef struct invocation {
    const struct command *command;
    const char *endpoint; /* From --endpoint or COPSE_ENDPOINT; NULL for the default. */
    const char *key_file; /* From --key or COPSE_KEY; NULL for none. */
    bool has_endpoint_option;
    char **operands; /* Ends with NULL. */
    int operand_count;
    const char *values[COMMAND_MOST_OPTIONS];
    /* Runs another command, from its words, against the daemon in that folder. */
    int (*run_other)(const char *folder, char **words);
} invocation;

typedef struct command {
    const char *name;     /* "status" or "tree push". */
    const char *operands; /* "WORLD [ACTOR]". */
    int least_operands, most_operands;
    const char *about;   /* One line. */
    const char *example; /* A whole command line. */
    command_option options[COMMAND_MOST_OPTIONS];
    int (*run)(const invocation *call); /* Returns an exit_status. */
    /* May be NULL. Asked before each operand; if true, that word and all the rest are operands, however they begin. */
    bool (*ends_options)(const invocation *call);
} command;

/* The option's value, "" for a switch that was given, or NULL. */
const char *option_text(const invocation *call, const char *name);

/* These leave `*value` alone if the option is absent. For a bad value they print why and return false. */
bool option_integer(const invocation *call, const char *name, int64_t least, int64_t most, int64_t *value);
bool option_number(const invocation *call, const char *name, double least, double most, double *value);
bool option_choice(const invocation *call, const char *name, const char *const *choices, int *value);
bool operand_number(const char *text, const char *what, double least, double most, double *value);

/* Prints "copse: ..." to standard error, safe for a terminal, and returns `status`. */
int complain(int status, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints the findings to standard error and frees them. Returns EXIT_USAGE if any was an error. */
int complain_of_findings(report *found);

#endif
