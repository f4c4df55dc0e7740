#include "text/labels.h"

#include "text/unicode.h"

lk_labels *lk_labels_new(void)
{
    lk_labels labels = {.passages = lk_passages_new(),
                        .taken = LK_NO_TIME,
                        .rating = LK_UNRATED,
                        .allowance = LK_METADATA_LIMIT};
    return g_memdup2(&labels, sizeof labels);
}

void lk_labels_free(lk_labels *labels)
{
    g_array_unref(labels->passages);
    g_free(labels->make);
    g_free(labels->model);
    g_free(labels);
}

char *lk_labels_load(lk_labels *labels, lk_span span)
{
    if (span.size > labels->allowance)
        return nullptr;
    labels->allowance -= span.size;
    g_autofree char *bytes = g_malloc(span.size + 1);
    bytes[span.size] = '\0';
    return lk_span_read(span, 0, bytes, span.size) ? g_steal_pointer(&bytes) : nullptr;
}

/* What some cameras write in every photo where the caption belongs. */
static bool is_boilerplate(const char *text)
{
    static const char *const texts[] = {"SONY DSC", "Exif_JPEG_PICTURE", "Exif_JPEG_420", "default",
                                        nullptr};
    return g_str_has_suffix(text, "DIGITAL CAMERA") || g_strv_contains(texts, text);
}

/* Editors write one caption to EXIF, IPTC and XMP alike. It counts once. */
static void add_passage(lk_labels *labels, lk_source source, const char *text)
{
    GArray *passages = labels->passages;
    const lk_passage *added =
        passages->len < LK_LABELS_LIMIT ? lk_passages_add(passages, source, text) : nullptr;
    if (!added)
        return;
    bool idle = source != LK_FROM_KEYWORD && is_boilerplate(added->text);
    for (const lk_passage *old = lk_passage_at(passages, 0); old < added && !idle; old++)
        idle = old->source == source && g_str_equal(old->text, added->text);
    if (idle)
        g_array_remove_index(passages, passages->len - 1);
}

static void add_keywords(lk_labels *labels, const char *text, const char *separators)
{
    g_auto(GStrv) keywords = g_strsplit_set(text, separators, LK_LABELS_LIMIT);
    for (char **keyword = keywords; *keyword; keyword++)
        add_passage(labels, LK_FROM_KEYWORD, *keyword);
}

static void set_date(lk_labels *labels, lk_date_rank rank, const char *text)
{
    int64_t time = lk_clock_parse(text, nullptr);
    if (time != LK_NO_TIME && rank > labels->taken_rank) {
        labels->taken = time;
        labels->taken_rank = rank;
    }
}

static void set_rating(lk_labels *labels, const char *text)
{
    char *end;
    double stars = g_ascii_strtod(text, &end);
    if (end > text && stars >= -1 && stars <= 5)
        labels->rating = (int)stars;
}

void lk_labels_set(lk_labels *labels, int field, const char *text)
{
    g_autofree char *kept = g_utf8_make_valid(text, (gssize)strnlen(text, LK_LABEL_LIMIT));
    char **name = field == LK_FIELD_MAKE ? &labels->make : &labels->model;
    if (!*lk_squeeze(kept))
        return;
    if (field < LK_SOURCES)
        add_passage(labels, (lk_source)field, kept);
    else if (field >= LK_FIELD_DATE)
        set_date(labels, (lk_date_rank)(field - LK_FIELD_DATE), kept);
    else if (field == LK_FIELD_KEYWORDS || field == LK_FIELD_BRANCH)
        add_keywords(labels, kept, field == LK_FIELD_BRANCH ? "|" : ";,");
    else if (field == LK_FIELD_RATING)
        set_rating(labels, kept);
    else if (!*name)
        *name = g_steal_pointer(&kept);
}

void lk_labels_read(lk_labels *labels, int field, lk_span text, const char *charset)
{
    text = lk_span_part(text, 0, LK_LABEL_LIMIT);
    g_autofree char *bytes = text.size ? lk_labels_load(labels, text) : nullptr;
    g_autofree char *decoded = bytes ? lk_decode(bytes, text.size, charset) : nullptr;
    if (decoded)
        lk_labels_set(labels, field, decoded);
}

/* "NIKON CORPORATION" and "NIKON D70" make "NIKON D70". */
char *lk_labels_camera(const lk_labels *labels)
{
    const char *make = labels->make, *model = labels->model;
    if (!make || !model)
        return g_strdup(make ? make : model);
    return g_ascii_strncasecmp(make, model, strcspn(make, " ")) == 0
               ? g_strdup(model)
               : g_strconcat(make, " ", model, nullptr);
}
