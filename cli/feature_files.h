/* Running a command on feature files in place of the index. */
#pragma once

#include "command.h"

/* Calls `run` with the files, if there are any, as its index. */
bool lk_run_on_features(const GPtrArray *files, const lk_invocation *call,
                        bool (*run)(const lk_invocation *call, lk_error *error), lk_error *error);
