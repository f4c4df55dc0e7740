#pragma once

#include "command.h"

/* Stores the options among `words` (which end with NULL) in their targets and adds the operands to
 * `operands`, which must free with g_free. `*command` stays NULL if none is named.
 *
 * Options may stand anywhere before "--". Unlike getopt_long's they cannot be abbreviated, or
 * "--in" would mean "--index" to every command but search. */
bool lk_parse_arguments(char *const *words, const lk_command **command, GPtrArray *operands,
                        lk_error *error);
