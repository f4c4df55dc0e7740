#include "advice.h"

#include "clues.h"
#include "output.h"

#include <errno.h>
#include <unistd.h>

enum {
    HITS_LOOKED_FOR = 20 /* on the disk, which may be slow */
};

static bool is_absent(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static bool is_word_taken_for_file(const lk_clue *clue, const lk_error *error)
{
    return clue->kind == LK_CLUE_EXAMPLE && !strpbrk(clue->text, "./") && is_absent(clue->text) &&
           error->status == LK_ERROR_NOT_FOUND && strstr(error->message, clue->text);
}

bool lk_advise_on_failure(const lk_query *query, lk_error *error)
{
    const char *advice = lk_clues_given.colours ? "; part colours with commas, as in red,white"
                                                : "; words go in quotes, as in --text 'red bus'";
    for (size_t n = 0; n < query->clue_count; n++)
        if (is_word_taken_for_file(&query->clues[n], error)) {
            g_strlcat(error->message, advice, sizeof error->message);
            break;
        }
    return false;
}

void lk_advise_on_results(const lk_results *results, const lk_search_options *options)
{
    if (!results->count && options->categories)
        lk_remark("a category is a whole name, as 'likeness info --categories' lists them; "
                  "--text finds a word of one");
    for (size_t n = 0; n < MIN(results->count, HITS_LOOKED_FOR); n++) {
        const lk_hit *hit = &results->hits[n];
        if (!hit->offline && !g_str_equal(hit->kind, "row") && is_absent(hit->name)) {
            lk_remark("%s is no longer there; 'likeness index' brings the index up to date",
                      hit->name);
            break;
        }
    }
}
