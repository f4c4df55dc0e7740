/* FTS5's own BM25 looks up the length of every document that matches, which takes many times as
 * long as finding them. Here lengths are already in the passages' weights, and a weight is stored
 * as a choice of column: each counts a fixed share more than the one before. */
#include "store/fulltext.h"

#include "text/words.h"

#include <math.h>

enum {
    COLUMNS = 24,
    OCTAVE = 4,         /* columns over which the weight doubles */
    UNIT_COLUMN = 16,   /* the one of weight 1 */
    MOST_VOICES = 1000, /* more add next to nothing */
};

#define FENCE " ¦ " /* a token that is no word, so that no phrase spans two passages */

struct lk_document {
    int64_t item;
    GString *columns[COLUMNS];
};

static void add_passage(lk_document *document, const lk_passage *passage)
{
    g_autoptr(GArray) words = lk_words(passage->text);
    size_t length = words->len;
    lk_words_add_compounds(words);
    long column = UNIT_COLUMN + lround(OCTAVE * log2(lk_passage_weight(passage, length)));
    GString **text = &document->columns[CLAMP(column, 0, COLUMNS - 1)];
    *text = *text ? *text : g_string_new(nullptr);
    for (unsigned voice = 0; voice < MIN(passage->voices, MOST_VOICES); voice++)
        for (size_t n = 0; n < words->len; n++) {
            g_string_append(*text, !(*text)->len ? "" : n == 0 || n == length ? FENCE : " ");
            g_string_append(*text, lk_word_at(words, n)->text);
        }
}

lk_document *lk_document_new(int64_t item, const GArray *passages)
{
    lk_document *document = g_new0(lk_document, 1);
    document->item = item;
    for (guint n = 0; n < passages->len; n++)
        add_passage(document, lk_passage_at(passages, n));
    return document;
}

void lk_document_free(lk_document *document)
{
    for (size_t c = 0; c < COLUMNS; c++)
        if (document->columns[c])
            g_string_free(document->columns[c], TRUE);
    g_free(document);
}

void lk_document_add(lk_db *db, const lk_document *document)
{
    lk_value values[2 + COLUMNS] = {{}, lk_int(document->item)};
    for (size_t c = 0; c < COLUMNS; c++)
        values[2 + c] = lk_text(document->columns[c] ? document->columns[c]->str : nullptr);
    lk_cursor_finish(lk_db_cursor(db,
                                  "INSERT INTO words(rowid, " LK_WORD_COLUMNS
                                  ") VALUES (?, ?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                                  values));
}

void lk_document_delete(lk_db *db, int64_t item)
{
    lk_run(db, "DELETE FROM words WHERE rowid = ?", lk_int(item));
}

/* NULL after a failure. */
static fts5_api *fts5_of(lk_db *db)
{
    fts5_api *fts = nullptr;
    lk_run(db, "SELECT fts5(?)", lk_pointer((void *)&fts));
    return fts;
}

static float column_weight(int column)
{
    static const float steps[OCTAVE] = {1, 1.189207F, 1.414214F, 1.681793F};
    column = CLAMP(column, 0, COLUMNS - 1);
    return steps[column % OCTAVE] * (float)(1 << column / OCTAVE) / (1 << UNIT_COLUMN / OCTAVE);
}

/* An auxiliary function of FTS5: adds the current row to the GArray that it is given. A word and
 * its compound are one occurrence, so the heavier counts. */
static void collect(const Fts5ExtensionApi *api, Fts5Context *row,
                    [[maybe_unused]] sqlite3_context *call, [[maybe_unused]] int count,
                    sqlite3_value **arguments)
{
    lk_posting posting = {(uint32_t)api->xRowid(row), 0};
    for (int phrase = 0; phrase < api->xPhraseCount(row); phrase++) {
        Fts5PhraseIter at;
        int column = -1, offset;
        float sum = 0;
        for (api->xPhraseFirst(row, phrase, &at, &column, &offset); column >= 0;
             api->xPhraseNext(row, &at, &column, &offset))
            sum += column_weight(column);
        posting.weight = MAX(posting.weight, sum);
    }
    g_array_append_val((GArray *)sqlite3_value_pointer(arguments[0], LK_POINTER_TYPE), posting);
}

/* Words hold no quotes, so quoting them is all it takes to keep them from being syntax. */
GArray *lk_fulltext_find(lk_db *db, const lk_clause *clause)
{
    GArray *postings = g_array_new(FALSE, FALSE, sizeof(lk_posting));
    fts5_api *fts = fts5_of(db);
    if (fts)
        fts->xCreateFunction(fts, "collect", nullptr, collect, nullptr);
    g_autofree char *query =
        clause->compound ? g_strdup_printf("\"%s\" OR \"%s\"", clause->phrase, clause->compound)
                         : g_strdup_printf("\"%s\"", clause->phrase);
    lk_run(db, "SELECT 1 FROM words(?1) WHERE collect(words, ?2)", lk_text(query),
           lk_pointer(postings));
    return postings;
}

static int add_stem(void *stems, [[maybe_unused]] int flags, const char *stem, int length,
                    [[maybe_unused]] int start, [[maybe_unused]] int end)
{
    g_ptr_array_add(stems, g_strndup(stem, (size_t)length));
    return SQLITE_OK;
}

char **lk_fulltext_stems(lk_db *db, const char *words)
{
    GPtrArray *stems = g_ptr_array_new();
    fts5_api *fts = fts5_of(db);
    fts5_tokenizer porter;
    Fts5Tokenizer *stemmer;
    void *context;
    if (fts && fts->xFindTokenizer(fts, "porter", &context, &porter) == SQLITE_OK &&
        porter.xCreate(context, (const char *[]){"ascii"}, 1, &stemmer) == SQLITE_OK) {
        porter.xTokenize(stemmer, stems, FTS5_TOKENIZE_QUERY, words, (int)strlen(words), add_stem);
        porter.xDelete(stemmer);
    }
    g_ptr_array_add(stems, nullptr);
    return (char **)g_ptr_array_free(stems, FALSE);
}
