#pragma once

#include "eval/judge.h"

/* Puts every question to the court's plan, and fills in the figures of `trial` and `record`.
 * Writes the rankings to `run_path`, unless that is NULL. */
bool lk_trial_run(lk_study *study, lk_court *court, const char *run_path, lk_trial *trial,
                  lk_record *record, lk_error *error);
