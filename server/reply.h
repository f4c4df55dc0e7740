/* Answering a request. A handler makes one reply, may add headers to it, and returns true; the
 * functions that make one return that, for `return lk_reply_...`. */
#pragma once

#include "json.h"
#include "output.h"
#include "request.h"

struct lk_verdict {
    unsigned status;
    const char *code;
};

/* The failures that no lk_status stands for. */
extern const lk_verdict lk_verdicts[];
#define LK_UNAUTHORIZED (&lk_verdicts[0])
#define LK_FORBIDDEN (&lk_verdicts[1])
#define LK_WRONG_METHOD (&lk_verdicts[2])
#define LK_BAD_RANGE (&lk_verdicts[3])
#define LK_OFFLINE (&lk_verdicts[4])

/* Fails with this verdict, and a message as lk_fail makes it. */
#define lk_reject(request, chosen, ...) \
    ((request)->verdict = (chosen), lk_fail(&(request)->error, LK_ERROR_USAGE, __VA_ARGS__))

/* Takes `response` over. `type` may be NULL. */
bool lk_reply(lk_request *request, unsigned status, const char *type,
              struct MHD_Response *response);
bool lk_reply_empty(lk_request *request, unsigned status);

/* Closes and takes over what lk_json_start began. */
bool lk_reply_json(lk_request *request, unsigned status, lk_json *json);

/* Takes the picture over. False if it is NULL. */
bool lk_reply_jpeg(lk_request *request, lk_jpeg *jpeg);

void lk_reply_header(lk_request *request, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Lets the browser keep the reply for as long as this run's cookie is its cookie. */
void lk_reply_lasts(lk_request *request);

/* Makes the reply that tells of the request's error, for adding headers to. Is false. */
bool lk_reply_failure(lk_request *request);

enum MHD_Result lk_send(lk_request *request);
enum MHD_Result lk_send_failure(lk_request *request);
