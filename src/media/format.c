#include "media/format.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *name, *extensions;
} formats[LK_FORMAT_COUNT] = {
    [LK_FORMAT_NONE] = {"none", ""},
    [LK_FORMAT_JPEG] = {"jpeg", ".jpg.jpeg.jpe.jfif.mpo."},
    [LK_FORMAT_PNG] = {"png", ".png.apng."},
    [LK_FORMAT_WEBP] = {"webp", ".webp."},
    [LK_FORMAT_GIF] = {"gif", ".gif."},
    [LK_FORMAT_TIFF] = {"tiff", ".tif.tiff."},
    [LK_FORMAT_BMP] = {"bmp", ".bmp."},
    [LK_FORMAT_PNM] = {"pnm", ".pnm.pbm.pgm.ppm."},
    [LK_FORMAT_HEIC] = {"heic", ".heic.heif.hif."},
    [LK_FORMAT_AVIF] = {"avif", ".avif."},
    [LK_FORMAT_JXL] = {"jxl", ".jxl."},
    [LK_FORMAT_RAW] = {"raw", ".3fr.arw.cr2.cr3.crw.dcr.dng.erf.iiq.kdc.mef.mos.mrw.nef.nrw.orf"
                              ".pef.raf.rw2.rwl.sr2.srf.srw."},
};

#define SIGNATURE(format, offset, text)                    \
    {                                                      \
        text, sizeof(text) - 1, offset, LK_FORMAT_##format \
    }

static const struct {
    const char *bytes;
    size_t size, offset;
    lk_format format;
} signatures[] = {
    SIGNATURE(JPEG, 0, "\xff\xd8\xff"),  SIGNATURE(PNG, 0, "\x89PNG\r\n\x1a\n"),
    SIGNATURE(WEBP, 8, "WEBPVP8"),       SIGNATURE(GIF, 0, "GIF87a"),
    SIGNATURE(GIF, 0, "GIF89a"),         SIGNATURE(TIFF, 0, "II*\0"),
    SIGNATURE(TIFF, 0, "MM\0*"),         SIGNATURE(TIFF, 0, "II+\0"),
    SIGNATURE(TIFF, 0, "MM\0+"),         SIGNATURE(JXL, 0, "\xff\x0a"),
    SIGNATURE(JXL, 4, "JXL \r\n\x87\n"), SIGNATURE(RAW, 0, "FUJIFILMCCD"),
    SIGNATURE(RAW, 0, "IIRO\x08\0"), /* Olympus */
    SIGNATURE(RAW, 0, "IIRS\x08\0"),     SIGNATURE(RAW, 0, "MMOR\0\0"),
    SIGNATURE(RAW, 0, "IIU\0"),    /* Panasonic */
    SIGNATURE(RAW, 0, "\0MRM"),    /* Minolta */
    SIGNATURE(RAW, 6, "HEAPCCDR"), /* Canon CRW */
    SIGNATURE(RAW, 4, "ftypcrx "), /* Canon CR3 */
};

/* An ISO media file opens with a box of brands: the main one, a version, then compatible ones. */
static bool has_brand(const uint8_t *head, const char *brands)
{
    if (memcmp(head, "\0\0\0", 3) != 0 || memcmp(head + 4, "ftyp", 4) != 0)
        return false;
    for (int at = 8; at + 4 <= MIN(head[3], LK_HEAD_SIZE); at += 4)
        for (const char *brand = brands; *brand; brand += 4)
            if (memcmp(head + at, brand, 4) == 0)
                return true;
    return false;
}

/* Text may start with "BM" too, so the size of the second header must be one that exists. */
static bool is_bmp(const uint8_t *head)
{
    static const uint8_t sizes[] = {12, 16, 40, 52, 56, 64, 108, 124};
    return memcmp(head, "BM", 2) == 0 && memchr(sizes, head[14], sizeof sizes) &&
           memcmp(head + 15, "\0\0\0", 3) == 0;
}

static bool is_pnm(const uint8_t *head)
{
    int at = 2;
    while (at < LK_HEAD_SIZE - 1 && g_ascii_isspace(head[at]))
        at++;
    return head[0] == 'P' && head[1] >= '1' && head[1] <= '6' && at > 2 &&
           (head[at] == '#' || g_ascii_isdigit(head[at]));
}

lk_format lk_format_of(const uint8_t head[LK_HEAD_SIZE])
{
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (memcmp(head + signatures[i].offset, signatures[i].bytes, signatures[i].size) == 0)
            return signatures[i].format;
    if (has_brand(head, "avifavis"))
        return LK_FORMAT_AVIF;
    if (has_brand(head, "heicheixmif1"))
        return LK_FORMAT_HEIC;
    if (is_bmp(head))
        return LK_FORMAT_BMP;
    return is_pnm(head) ? LK_FORMAT_PNM : LK_FORMAT_NONE;
}

lk_format lk_format_named(const char *path)
{
    const char *extension = strrchr(path, '.');
    char key[8];
    if (!extension || g_snprintf(key, sizeof key, "%s.", extension) >= (int)sizeof key)
        return LK_FORMAT_NONE;
    for (char *letter = key; *letter; letter++)
        *letter = g_ascii_tolower(*letter);
    for (lk_format format = 0; format < LK_FORMAT_COUNT; format++)
        if (strstr(formats[format].extensions, key))
            return format;
    return LK_FORMAT_NONE;
}

const char *lk_format_name(lk_format format)
{
    return formats[format].name;
}
