#include "feature_files.h"

bool lk_run_on_features(const GPtrArray *files, const lk_invocation *call,
                        bool (*run)(const lk_invocation *call, lk_error *error), lk_error *error)
{
    if (!files)
        return run(call, error);
    lk_invocation on_files = *call;
    lk_open_options options = {.threads = lk_common.threads};
    on_files.index = lk_open_features((const char *const *)files->pdata, &options, error);
    bool done = on_files.index && run(&on_files, error);
    lk_close(on_files.index);
    return done;
}
