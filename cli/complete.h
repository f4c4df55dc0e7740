/* What the shells' completion scripts in packaging/ ask of the program. */
#pragma once

/* `words` end with the one being typed, then NULL. Prints what could stand in its place, as
 * "word<tab>meaning" lines, or the one line "files" if a file's name could. */
void lk_print_completions(char *const *words);
