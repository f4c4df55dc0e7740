#pragma once

#include "command.h"

#define LK_TAGLINE "find photos, video, sound and 3D models by what they are like"

/* As in "-k, --limit N". Spaces stand in for a missing letter. */
char *lk_option_usage(const lk_option *option);

/* With no command, an overview of them all. */
void lk_print_help(const lk_command *command);
