/* From an address in a saved web page to a file on this machine. Nothing is ever fetched. */
#pragma once

#include <stddef.h>

/* The absolute name that `address` stands for in the file `page`, whose base address is `base` or
 * "". The first `folder_length` bytes of `page` are the indexed folder's path.
 *
 * A relative address need not exist. One from a site's root, or with a host, is looked for below
 * each folder from the page's up to the indexed one, as it is and as a mirroring tool would lay it
 * out. Failing that it is a path on this machine, or NULL if it has a host. */
char *lk_address_resolve(const char *address, const char *base, const char *page,
                         size_t folder_length);

/* The address as people would read it, without its scheme and extension. Valid UTF-8. */
char *lk_address_words(const char *address);
