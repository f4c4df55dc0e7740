#include "serve.h"

static lk_serve_settings settings;

static const lk_option options[] = {
    {"port", 0, "N", "listen on this port, or with 0 on any free one (default: 5453 if it is free)",
     .text = &settings.port},
    {"host", 0, "ADDRESS", "listen on this address; 0.0.0.0 is every one (default: 127.0.0.1)",
     .text = &settings.host},
    {"no-open", 0, nullptr, "only print the address, and start no browser",
     .flag = &settings.no_open},
    {},
};

static const lk_example examples[] = {
    {"likeness serve ~/Pictures", "browse and search in a web page, indexing meanwhile"},
    {"likeness serve --host 0.0.0.0 --no-open", "let other machines in, if they have the token"},
    {},
};

static bool run(const lk_invocation *call, lk_error *error)
{
    return lk_serve(call, &settings, error);
}

const lk_command lk_serve_command = {
    .name = "serve",
    .summary = "search in a web page, or through an HTTP API",
    .operands = "[DIR...]",
    .description = "Prints an address with a secret token, opens it in the browser, and serves the "
                   "page and its API until Ctrl-C. Each DIR is added or refreshed in the "
                   "background, and can be searched meanwhile. No file is ever changed.",
    .options = options,
    .examples = examples,
    .run = run,
};
