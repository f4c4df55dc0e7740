/* Runs and qrels on which trec_eval gives our figures. It ignores ranks and breaks ties by falling
 * name, so scores fall strictly. It splits at blanks, so those are written as in a URL. Names are
 * spelled as the ground truth spells them. */
#pragma once

#include "eval/truth.h"

void lk_append_run(GString *out, const lk_truth *truth, const lk_question *question,
                   const uint32_t *entries, size_t count, const char *tag);

/* The judgments that the figures rest on: nothing that is ignored, no query without a match. */
bool lk_write_qrels(const lk_truth *truth, bool keep_query, const char *path, lk_error *error);
