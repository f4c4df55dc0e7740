/* Whether a file can go with nothing lost, judged from the disk at this moment. */
#pragma once

#include <stdbool.h>

/* True if `path` is a regular file with no other name and no attributes of the user's, and
 * `keeper` is another regular file with the very same bytes. Neither may be a link. */
bool lk_is_redundant(const char *path, const char *keeper);
