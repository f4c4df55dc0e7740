/* The graphs of an evaluation. */
#pragma once

#include "eval/pen.h"
#include "eval/study.h"

typedef enum {
    LK_AGAINST_RECALL,
    LK_AGAINST_DEPTH,
} lk_graph;

/* Mean precision, with a line for each concept of `trial` or, if that is NULL, for each trial. */
GString *lk_graph_draw(const lk_evaluation *evaluation, const lk_trial *trial, lk_graph graph,
                       lk_page_format format, lk_error *error);

/* Writes every graph, naming the files after the study's `plot`. */
bool lk_write_graphs(lk_study *study, lk_error *error);
