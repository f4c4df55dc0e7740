#include "alpha.h"

#include "output.h"

#include <math.h>

double lk_alpha_setting = NAN;

const double *lk_alpha_given(void)
{
    return isnan(lk_alpha_setting) ? nullptr : &lk_alpha_setting;
}

bool lk_take_alpha(lk_search_options *search, lk_error *error)
{
    search->alpha = lk_alpha_given();
    return !search->alpha || (search->rerank && strcasestr(search->rerank, "visualrank")) ||
           lk_refuse(error, "--alpha needs --rerank visualrank");
}
