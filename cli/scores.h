/* The figures of an evaluation, on standard output. */
#pragma once

#include "likeness.h"

void lk_print_score_tables(const lk_evaluation *evaluation);
void lk_print_score_json(const lk_evaluation *evaluation);

/* A row for each combination, with no concept, and then one for each of its concepts. */
void lk_print_score_csv(const lk_evaluation *evaluation);
