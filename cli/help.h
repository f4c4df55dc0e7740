#pragma once

#include "command.h"

/* With no command, an overview of them all. */
void lk_print_help(const lk_command *command);
