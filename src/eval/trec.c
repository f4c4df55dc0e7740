#include "eval/trec.h"

#include "base/outfile.h"

static void append_word(GString *out, const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text <= ' ')
            g_string_append_printf(out, "%%%02X", *text);
        else
            g_string_append_c(out, *text);
}

static void append_pair(GString *out, const lk_truth *truth, const lk_question *question,
                        const char *between, uint32_t entry)
{
    append_word(out, question->name);
    g_string_append(out, between);
    append_word(out,
                truth->spellings[entry] ? truth->spellings[entry] : truth->roster->names[entry]);
}

void lk_append_run(GString *out, const lk_truth *truth, const lk_question *question,
                   const uint32_t *entries, size_t count, const char *tag)
{
    for (size_t n = 0; n < count; n++) {
        append_pair(out, truth, question, " Q0 ", entries[n]);
        g_string_append_printf(out, " %zu %zu %s\n", n + 1, count - n, tag);
    }
}

bool lk_write_qrels(const lk_truth *truth, bool keep_query, const char *path, lk_error *error)
{
    g_autoptr(lk_outfile) file = lk_outfile_open(path, error);
    g_autofree int *grades = g_new0(int, truth->roster->count);
    g_autoptr(GArray) judged = g_array_new(FALSE, FALSE, sizeof(lk_judgment));
    g_autoptr(GString) text = g_string_new(nullptr);
    for (guint n = 0; file && n < truth->questions->len; n++) {
        lk_question_grade(truth->questions->pdata[n], keep_query, grades, judged);
        for (guint i = 0; i < judged->len; i++) {
            lk_judgment judgment = g_array_index(judged, lk_judgment, i);
            grades[judgment.entry] = 0;
            if (judgment.grade < 0)
                continue;
            append_pair(text, truth, truth->questions->pdata[n], " 0 ", judgment.entry);
            g_string_append_printf(text, " %d\n", judgment.grade);
        }
        lk_outfile_write(file, text->str, text->len);
        g_string_truncate(text, 0);
    }
    return file && lk_outfile_commit(file, error);
}
