/* Reading, decoding and describing the files that a survey left, on all threads. */
#pragma once

#include "ingest/survey.h"
#include "store/index.h"

/* Commits as it goes, so no transaction may be open. What was done before a failure is kept. */
bool lk_intake(const lk_index *index, const lk_survey *survey, lk_error *error);
