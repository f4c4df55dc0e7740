#include "ingest/mentions.h"

#include "base/path.h"
#include "ingest/address.h"
#include "media/reader.h"
#include "text/labels.h"
#include "text/page.h"

#include <fcntl.h>

enum {
    FILE_LIMIT = LK_METADATA_LIMIT,
    WORDS_LIMIT = 128 << 20, /* bytes that one page may say in all, repeats included */
};

typedef struct {
    const char *name;
    size_t folder_length;
    GArray *mentions;
    size_t bytes;
} reading;

static bool has_extension(const char *name, const char *const *extensions)
{
    const char *dot = strrchr(name, '.');
    for (; dot && *extensions; extensions++)
        if (g_ascii_strcasecmp(dot + 1, *extensions) == 0)
            return true;
    return false;
}

bool lk_named_like_page(const char *name)
{
    return has_extension(name, (const char *[]){"html", "htm", "xhtml", "shtml", nullptr});
}

bool lk_named_like_sidecar(const char *name)
{
    return has_extension(name, (const char *[]){"xmp", "txt", nullptr});
}

static void clear_mention(void *data)
{
    lk_mention *mention = data;
    g_free(mention->target);
    g_free(mention->text);
}

static void add(reading *r, const char *target, int field, unsigned distance, const char *text)
{
    r->bytes += text ? sizeof(lk_mention) + strlen(target) + strlen(text) : 0;
    if (!text || r->bytes > WORDS_LIMIT)
        return;
    lk_mention mention = {g_strdup(target), field, distance, g_strdup(text)};
    g_array_append_val(r->mentions, mention);
}

static void add_passages(reading *r, const char *target, const GArray *passages)
{
    for (guint n = 0; n < passages->len; n++) {
        const lk_passage *passage = lk_passage_at(passages, n);
        add(r, target, (int)passage->source, passage->distance, passage->text);
    }
}

static bool is_picture(const char *address)
{
    g_autofree char *path = g_strndup(address, strcspn(address, "?#"));
    return lk_named_like_image(path);
}

static void on_picture(const char *address, const char *base, const GArray *passages, void *context)
{
    reading *r = context;
    g_autofree char *target = r->bytes <= WORDS_LIMIT
                                  ? lk_address_resolve(address, base, r->name, r->folder_length)
                                  : nullptr;
    if (!target)
        return;
    g_autofree char *words = lk_address_words(address);
    add_passages(r, target, passages);
    add(r, target, LK_FROM_ADDRESS, 0, words);
}

static void read_sidecar(reading *r, lk_span bytes)
{
    g_autoptr(lk_labels) labels = lk_labels_new();
    if (has_extension(r->name, (const char *[]){"xmp", nullptr}))
        lk_read_xmp(labels, bytes);
    else
        lk_labels_read(labels, LK_FROM_NOTE, bytes, nullptr);

    g_autofree char *target = lk_path_stem(r->name);
    g_autofree char *date = labels->taken_rank ? lk_clock_format(labels->taken) : nullptr;
    g_autofree char *rating =
        labels->rating != LK_UNRATED ? g_strdup_printf("%d", labels->rating) : nullptr;
    add_passages(r, target, labels->passages);
    add(r, target, LK_FIELD_DATE + (int)labels->taken_rank, 0, date);
    add(r, target, LK_FIELD_RATING, 0, rating);
    add(r, target, LK_FIELD_MAKE, 0, labels->make);
    add(r, target, LK_FIELD_MODEL, 0, labels->model);
}

static char *load(int file, size_t *size, lk_error *error)
{
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        lk_set_errno(error, "cannot open");
        return nullptr;
    }
    if (status.st_size > FILE_LIMIT) {
        lk_set_error(error, LK_ERROR_LIMIT, "it is larger than %d MB", FILE_LIMIT >> 20);
        return nullptr;
    }
    *size = (size_t)status.st_size;
    g_autofree char *bytes = g_malloc0(*size + 1);
    if (lk_span_read((lk_span){.file = file, .size = *size}, 0, bytes, *size))
        return g_steal_pointer(&bytes);
    lk_set_error(error, LK_ERROR_IO, "it could not be read to its end");
    return nullptr;
}

static bool read_page(reading *r, const char *bytes, size_t size, lk_error *error)
{
    return lk_read_page(bytes, size, &(lk_page_visitor){is_picture, on_picture, r}, error) &&
           (r->bytes <= WORDS_LIMIT ||
            lk_fail(error, LK_ERROR_LIMIT, "the texts around its pictures come to more than %d MB",
                    WORDS_LIMIT >> 20));
}

GArray *lk_mentions_in(const char *name, size_t folder_length, lk_error *error)
{
    int file = open(name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    size_t size = 0;
    g_autofree char *bytes = load(file, &size, error);
    if (file >= 0)
        close(file);
    if (!bytes)
        return nullptr;

    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(lk_mention));
    g_array_set_clear_func(mentions, clear_mention);
    reading r = {name, folder_length, mentions, 0};
    if (lk_named_like_sidecar(name))
        read_sidecar(&r, lk_span_of(bytes, size));
    else if (!read_page(&r, bytes, size, error))
        return nullptr;
    return g_steal_pointer(&mentions);
}
