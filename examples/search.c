/* Indexes a folder, then prints the five images in it that are most like an example. */
#include <likeness.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fprintf(stderr, "usage: search INDEX FOLDER EXAMPLE\n");
        return 2;
    }
    lk_index *index = lk_open(&(lk_open_options){.directory = argv[1]});
    lk_update_options update = {.paths = (const char *[]){argv[2], NULL}};
    lk_search_options search = {.folder = argv[2], .limit = 5};
    lk_query query = {.example = argv[3]};
    lk_error error;

    lk_update_report *report = lk_update(index, &update, &error);
    lk_results *results = report ? lk_search(index, &query, &search, &error) : NULL;
    int status = results ? 0 : 1;
    if (!results)
        (void)fprintf(stderr, "%s\n", error.message);
    for (size_t n = 0; results && n < results->count; n++)
        printf("%.4f %s\n", results->hits[n].distance, results->hits[n].name);

    lk_results_free(results);
    lk_update_report_free(report);
    lk_close(index);
    return status;
}
