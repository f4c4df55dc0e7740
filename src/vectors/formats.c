#include "vectors/format.h"

static const lk_vector_format *const formats[] = {
    &lk_csv_format,
    &lk_tsv_format,
    &lk_npy_format,
    &lk_fvecs_format,
};

const lk_vector_format *lk_vector_format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t n = 0; extension && n < G_N_ELEMENTS(formats); n++)
        if (g_ascii_strcasecmp(extension, formats[n]->extension) == 0)
            return formats[n];
    return &lk_text_format;
}

char *lk_names_path(const char *path)
{
    return g_strconcat(path, ".names", nullptr);
}
