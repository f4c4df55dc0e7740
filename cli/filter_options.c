#include "filter_options.h"

lk_filter_settings lk_filters_given;

bool lk_take_filter_options(lk_search_options *options)
{
    const lk_filter_settings *given = &lk_filters_given;
    options->categories = given->categories ? (const void *)given->categories->pdata : nullptr;
    options->after = given->after;
    options->before = given->before;
    options->kind = given->kind;
    options->camera = given->camera;
    options->rating = (int)given->rating;
    return options->folder || given->categories || given->after || given->before || given->kind ||
           given->camera || given->rating;
}
