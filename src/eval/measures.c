/* With R relevant names, of which the i-th found has rank r(i) and grade g(i):
 *
 *   precision at d   found(d) / d           average precision   Σ (i / r(i)) / R
 *   recall at d      found(d) / R           reciprocal rank     1 / r(1)
 *   R-precision      found(R) / R           nDCG                Σ g(i) / log2(1 + r(i)),
 *                                                               over the most that can be */
#include "eval/measures.h"

#include <glib.h>
#include <math.h>

static double found_within(const lk_outcome *o, size_t depth)
{
    size_t count = 0;
    while (count < o->found && o->finds[count].rank <= depth)
        count++;
    return (double)count;
}

static double average_precision(const lk_outcome *o)
{
    double sum = 0;
    for (size_t i = 0; i < o->found; i++)
        sum += (double)(i + 1) / o->finds[i].rank;
    return sum / (double)o->relevant;
}

static double r_precision(const lk_outcome *o)
{
    return found_within(o, o->relevant) / (double)o->relevant;
}

static double reciprocal_rank(const lk_outcome *o)
{
    return o->found ? 1.0 / o->finds[0].rank : 0;
}

static double normalised_gain(const lk_outcome *o)
{
    double gain = 0, most = 0;
    for (size_t i = 0; i < o->found; i++)
        gain += o->finds[i].grade / log2(1.0 + o->finds[i].rank);
    for (size_t i = 0; i < o->relevant; i++)
        most += o->grades[i] / log2(2.0 + (double)i);
    return gain / most;
}

static const struct {
    lk_measure measure;
    double (*of)(const lk_outcome *outcome);
} measures[] = {
    {{"map", "mAP"}, average_precision},
    {{"r_precision", "R-prec"}, r_precision},
    {{"mrr", "MRR"}, reciprocal_rank},
    {{"ndcg", "nDCG"}, normalised_gain},
};
static_assert(G_N_ELEMENTS(measures) == LK_MEASURE_COUNT);

lk_measure lk_measure_at(size_t n)
{
    return measures[n].measure;
}

void lk_score(const lk_outcome *outcome, const size_t *depths, size_t depth_count, double *scores)
{
    for (size_t n = 0; n < LK_MEASURE_COUNT; n++)
        *scores++ = measures[n].of(outcome);
    for (size_t n = 0; n < depth_count; n++) {
        double found = found_within(outcome, depths[n]);
        scores[n] = found / (double)depths[n];
        scores[depth_count + n] = found / (double)outcome->relevant;
    }
}
