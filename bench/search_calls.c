/* search_calls INDEX METHOD ROUTE EXAMPLE...: prints the seconds that lk_search takes for the ten
 * nearest to each example. */
#include <likeness.h>
#include <stdio.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool time_search(lk_index *index, const char *example, const lk_search_options *options,
                        lk_error *error)
{
    double start = now();
    lk_results *results = lk_search(index, &(lk_query){.example = example}, options, error);
    if (!results)
        return false;
    lk_results_free(results);
    printf("%.9f\n", now() - start);
    return true;
}

int main(int argc, char **argv)
{
    lk_index *index = lk_open(&(lk_open_options){.directory = argv[1]});
    lk_search_options options = {.method = argv[2], .route = argv[3], .limit = 10};
    lk_error error;
    bool ok = true;
    for (int i = 4; ok && i < argc; i++)
        ok = time_search(index, argv[i], &options, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    lk_close(index);
    return !ok;
}
