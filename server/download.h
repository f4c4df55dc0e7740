/* Sending a file, or the part of it that a Range header asks for. */
#pragma once

#include "request.h"

/* Takes the open file over. `item` names its content. */
bool lk_reply_file(lk_request *request, int file, int64_t item, const char *type);
