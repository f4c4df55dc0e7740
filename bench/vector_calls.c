/* vector_calls INDEX QUERIES METRIC ROUTE RECALL TURNS: searches an open index for the ten nearest
 * of every query, once and then TURNS more times. Prints the names that the first turn finds, and
 * then a line for each of the others: its seconds, and those of the processor. */
#include <likeness.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool on_answer(size_t n, const lk_results *results, const lk_error *failure, void *printing)
{
    (void)n, (void)failure;
    for (size_t i = 0; results && printing && i < results->count; i++)
        printf("%s ", results->hits[i].name);
    return results;
}

static bool take_turns(lk_index *index, const lk_vectors *vectors, const lk_search_options *options,
                       long turns, lk_error *error)
{
    lk_clue *clues = calloc(vectors->count, sizeof *clues);
    lk_query *queries = calloc(vectors->count, sizeof *queries);
    for (size_t n = 0; n < vectors->count; n++) {
        clues[n] = (lk_clue){.vector = vectors->values + n * vectors->dimensions,
                             .dimensions = vectors->dimensions};
        queries[n] = (lk_query){.clues = &clues[n], .clue_count = 1};
    }
    bool ok = lk_search_many(index, queries, vectors->count, options, on_answer, stdout, error);
    while (ok && turns-- > 0) {
        double wall = now(CLOCK_MONOTONIC), processor = now(CLOCK_PROCESS_CPUTIME_ID);
        ok = lk_search_many(index, queries, vectors->count, options, on_answer, nullptr, error);
        printf("\n%.9f %.9f", now(CLOCK_MONOTONIC) - wall,
               now(CLOCK_PROCESS_CPUTIME_ID) - processor);
    }
    free(queries);
    free(clues);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 7)
        return 2;
    lk_search_options options = {
        .metric = argv[3], .route = argv[4], .recall = strtod(argv[5], nullptr), .limit = 10};
    lk_error error;
    lk_index *index = lk_open(&(lk_open_options){.directory = argv[1]});
    lk_vectors *vectors = lk_read_vectors(argv[2], &error);
    bool ok = vectors && take_turns(index, vectors, &options, strtol(argv[6], nullptr, 10), &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    lk_vectors_free(vectors);
    lk_close(index);
    return !ok;
}
