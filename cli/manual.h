#pragma once

/* Prints the manual page, in roff, from the tables that also make --help. */
void lk_print_manual(void);
