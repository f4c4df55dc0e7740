#pragma once

#include "command.h"

/* Stores the options among `words` (which end with NULL) in their targets and adds the operands to
 * `operands`, which must free with g_free. `*command` stays NULL if none is named.
 *
 * Options may stand anywhere before "--". Unlike getopt_long's they cannot be abbreviated, or
 * "--in" would mean "--index" to every command but search. */
bool lk_parse_arguments(char *const *words, const lk_command **command, GPtrArray *operands,
                        lk_error *error);

/* The option spelt as "--limit" or "-k", or NULL. With no command, any command's option will do. */
const lk_option *lk_find_option(const lk_command *command, const char *spelling);
