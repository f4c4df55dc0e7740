/* A command is one file in commands/ that describes itself, and one line in commands.c.
 * Parsing and help are both driven by the description. */
#pragma once

#include "likeness.h"

#include <glib.h>

/* Exactly one of the targets is set. It says what the option takes and receives the value; it is
 * left alone when the option is not given. */
typedef struct {
    const char *name;  /* without the dashes */
    char letter;       /* 0 when there is no short form */
    const char *value; /* what help calls the value, "DIR"; NULL for a flag */
    const char *help;

    bool *flag;
    const char **text; /* not empty; the values of a repeated "LIST" are joined by commas */
    size_t *count;     /* a whole number from 1 */
    double *number;    /* finite and not negative */
    GPtrArray **list;  /* every value of a repeatable option, then NULL */

    size_t most;           /* optional: the largest count */
    const lk_topic *topic; /* optional: help lists this topic's choices */
} lk_option;

typedef struct {
    const char *line, *effect;
} lk_example;

typedef struct {
    lk_index *index;
    const char *const *operands; /* ends with NULL; a "-" has been replaced by the names it read */
    size_t count;
} lk_invocation;

typedef struct {
    const char *name, *summary;
    const char *operands; /* for the usage line, "[PATH...]"; NULL when it takes none */
    const char *description;
    const lk_option *options;   /* ends with {}; NULL when it has none of its own */
    const lk_example *examples; /* ends with {}; the first also appears in the overview */
    bool (*run)(const lk_invocation *call, lk_error *error);
} lk_command;

/* What the options that every command takes have set. */
typedef struct {
    const char *index;
    size_t threads;
    bool json, null, quiet, help, version;
} lk_common_settings;

extern lk_common_settings lk_common;
extern const lk_option lk_common_options[];

/* Ends with NULL. */
extern const lk_command *const lk_commands[];

/* Fails with a list of the commands. */
const lk_command *lk_command_named(const char *name, lk_error *error);
