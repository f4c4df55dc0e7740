/* Sending a file, or the part of it that a Range header asks for. */
#pragma once

#include "request.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_original, lk_original_free)

/* Opens the file of the item that the request's path names. */
lk_original *lk_open_subject(lk_request *request, int64_t *item);

/* Takes the open file over. `item` names its content. */
bool lk_reply_file(lk_request *request, int file, int64_t item, const char *type);
