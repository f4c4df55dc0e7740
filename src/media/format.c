#include "media/format.h"

#include <glib.h>
#include <string.h>

#define IMAGE(name, mime, extensions) {name, LK_KIND_IMAGE, mime, extensions, nullptr, false}
#define MESH(name, mime, by_name) {name, LK_KIND_MESH, mime, "." name ".", nullptr, by_name}
#define VIDEO(name, mime, extensions, demuxer) \
    {name, LK_KIND_VIDEO, mime, extensions, demuxer, false}

static const lk_format_facts formats[LK_FORMAT_COUNT] = {
    [LK_FORMAT_NONE] = {"none", LK_KIND_ROW, "application/octet-stream", "", nullptr, false},
    [LK_FORMAT_JPEG] = IMAGE("jpeg", "image/jpeg", ".jpg.jpeg.jpe.jfif.mpo."),
    [LK_FORMAT_PNG] = IMAGE("png", "image/png", ".png.apng."),
    [LK_FORMAT_WEBP] = IMAGE("webp", "image/webp", ".webp."),
    [LK_FORMAT_GIF] = IMAGE("gif", "image/gif", ".gif."),
    [LK_FORMAT_TIFF] = IMAGE("tiff", "image/tiff", ".tif.tiff."),
    [LK_FORMAT_BMP] = IMAGE("bmp", "image/bmp", ".bmp."),
    [LK_FORMAT_PNM] = IMAGE("pnm", "image/x-portable-anymap", ".pnm.pbm.pgm.ppm."),
    [LK_FORMAT_HEIC] = IMAGE("heic", "image/heic", ".heic.heif.hif."),
    [LK_FORMAT_AVIF] = IMAGE("avif", "image/avif", ".avif."),
    [LK_FORMAT_JXL] = IMAGE("jxl", "image/jxl", ".jxl."),
    [LK_FORMAT_RAW] = IMAGE("raw", "image/x-dcraw",
                            ".3fr.arw.cr2.cr3.crw.dcr.dng.erf.iiq.kdc.mef.mos.mrw.nef.nrw.orf"
                            ".pef.raf.rw2.rwl.sr2.srf.srw."),
    [LK_FORMAT_OBJ] = MESH("obj", "model/obj", true),
    [LK_FORMAT_STL] = MESH("stl", "model/stl", true),
    [LK_FORMAT_PLY] = MESH("ply", "application/octet-stream", false),
    [LK_FORMAT_OFF] = MESH("off", "application/octet-stream", true),
    [LK_FORMAT_GLTF] = MESH("gltf", "model/gltf+json", true),
    [LK_FORMAT_GLB] = MESH("glb", "model/gltf-binary", false),
    [LK_FORMAT_MP4] = VIDEO("mp4", "video/mp4", ".mp4.m4v.3gp.3g2.", "mov"),
    [LK_FORMAT_MOV] = VIDEO("mov", "video/quicktime", ".mov.", "mov"),
    [LK_FORMAT_MKV] = VIDEO("mkv", "video/x-matroska", ".mkv.", "matroska"),
    [LK_FORMAT_WEBM] = VIDEO("webm", "video/webm", ".webm.", "webm"),
    [LK_FORMAT_AVI] = VIDEO("avi", "video/x-msvideo", ".avi.", "avi"),
    [LK_FORMAT_MPEG] = VIDEO("mpeg", "video/mpeg", ".mpg.mpeg.vob.", "mpeg"),
    [LK_FORMAT_MTS] = VIDEO("mts", "video/mp2t", ".m2ts.", "mpegts"), /* .ts is also source code */
    [LK_FORMAT_FLV] = VIDEO("flv", "video/x-flv", ".flv.", "flv"),
    [LK_FORMAT_WMV] = VIDEO("wmv", "video/x-ms-wmv", ".wmv.asf.", "asf"),
    [LK_FORMAT_OGV] = VIDEO("ogv", "video/ogg", ".ogv.", "ogg"),
    [LK_FORMAT_MP3] = {"mp3", LK_KIND_SOUND, "audio/mpeg", ".mp3.mp2.", "mp3", true},
    [LK_FORMAT_AAC] = {"aac", LK_KIND_SOUND, "audio/aac", ".aac.", "aac", true},
    [LK_FORMAT_M4A] = {"m4a", LK_KIND_SOUND, "audio/mp4", ".m4a.m4b.", "mov", false},
    [LK_FORMAT_FLAC] = {"flac", LK_KIND_SOUND, "audio/flac", ".flac.", "flac", false},
    [LK_FORMAT_OGG] = {"ogg", LK_KIND_SOUND, "audio/ogg", ".ogg.oga.opus.", "ogg", false},
    [LK_FORMAT_WAV] = {"wav", LK_KIND_SOUND, "audio/wav", ".wav.", "wav", false},
    [LK_FORMAT_AIFF] = {"aiff", LK_KIND_SOUND, "audio/aiff", ".aif.aiff.aifc.", "aiff", false},
    [LK_FORMAT_CAF] = {"caf", LK_KIND_SOUND, "audio/x-caf", ".caf.", "caf", false},
    [LK_FORMAT_AMR] = {"amr", LK_KIND_SOUND, "audio/amr", ".amr.", "amr", false},
    [LK_FORMAT_WV] = {"wv", LK_KIND_SOUND, "audio/x-wavpack", ".wv.", "wv", false},
    [LK_FORMAT_APE] = {"ape", LK_KIND_SOUND, "audio/x-ape", ".ape.", "ape", false},
    [LK_FORMAT_WMA] = {"wma", LK_KIND_SOUND, "audio/x-ms-wma", ".wma.", "asf", false},
    [LK_FORMAT_MKA] = {"mka", LK_KIND_SOUND, "audio/x-matroska", ".mka.", "matroska", false},
    [LK_FORMAT_WEBA] = {"weba", LK_KIND_SOUND, "audio/webm", ".weba.", "webm", false},
    [LK_FORMAT_TRACK] = {"track", LK_KIND_SOUND, "application/octet-stream", "", nullptr, false},
};

#define SIGNATURE(format, offset, text) {text, sizeof(text) - 1, offset, LK_FORMAT_##format}

typedef struct {
    const char *bytes;
    size_t size, offset;
    lk_format format;
} signature;

static const signature images[] = {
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

static const signature meshes[] = {
    SIGNATURE(PLY, 0, "ply\n"),
    SIGNATURE(PLY, 0, "ply\r"),
    SIGNATURE(GLB, 0, "glTF\2\0"),
};

/* Tried after the images, some of which come in the same containers. */
static const signature containers[] = {
    SIGNATURE(MOV, 4, "ftypqt  "), SIGNATURE(M4A, 4, "ftypM4A "),
    SIGNATURE(M4A, 4, "ftypM4B "), SIGNATURE(MP4, 4, "ftyp"),
    SIGNATURE(MOV, 4, "moov\0"),   SIGNATURE(MOV, 4, "wide\0"),
    SIGNATURE(MOV, 4, "mdat"),     SIGNATURE(MKV, 0, "\x1a\x45\xdf\xa3"),
    SIGNATURE(AVI, 8, "AVI LIST"), SIGNATURE(MPEG, 0, "\0\0\1\xba"),
    SIGNATURE(FLV, 0, "FLV\1"),    SIGNATURE(WMV, 0, "\x30\x26\xb2\x75\x8e\x66\xcf\x11"),
    SIGNATURE(OGG, 0, "OggS\0"),   SIGNATURE(MP3, 0, "ID3\2"),
    SIGNATURE(MP3, 0, "ID3\3"),    SIGNATURE(MP3, 0, "ID3\4"),
    SIGNATURE(FLAC, 0, "fLaC"),    SIGNATURE(WAV, 8, "WAVE"),
    SIGNATURE(AIFF, 8, "AIFF"),    SIGNATURE(AIFF, 8, "AIFC"),
    SIGNATURE(CAF, 0, "caff\0"),   SIGNATURE(AMR, 0, "#!AMR"),
    SIGNATURE(WV, 0, "wvpk"),      SIGNATURE(APE, 0, "MAC \x96\x0f"),
};

static lk_format match(const uint8_t *head, const signature *list, size_t count)
{
    for (const signature *s = list; s < list + count; s++)
        if (memcmp(head + s->offset, s->bytes, s->size) == 0)
            return s->format;
    return LK_FORMAT_NONE;
}

/* An ISO media file opens with a box of brands: the main one, a version, then compatible ones. */
static bool has_brand(const uint8_t *head, const char *brands)
{
    if (memcmp(head, "\0\0\0", 3) != 0 || memcmp(head + 4, "ftyp", 4) != 0)
        return false;
    for (int at = 8; at + 4 <= head[3]; at += 4)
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

/* Packets of 188 bytes, each after `lead` more, that start with 'G'. Text has no zeros. */
static bool is_transport_stream(const uint8_t *head, size_t lead)
{
    size_t pitch = lead + 188;
    return head[lead] == 'G' && head[lead + pitch] == 'G' && head[lead + 2 * pitch] == 'G' &&
           memchr(head, 0, pitch);
}

static lk_format image_in(const uint8_t *head)
{
    lk_format format = match(head, images, G_N_ELEMENTS(images));
    if (format)
        return format;
    if (has_brand(head, "avifavis"))
        return LK_FORMAT_AVIF;
    if (has_brand(head, "heicheixmif1"))
        return LK_FORMAT_HEIC;
    if (is_bmp(head))
        return LK_FORMAT_BMP;
    return is_pnm(head) ? LK_FORMAT_PNM : LK_FORMAT_NONE;
}

/* A bare stream starts with a frame's header: ones, then a layer. That of MP3 goes on with a bit
 * rate and a sample rate, and that of AAC with a sample rate. */
static lk_format stream_in(const uint8_t *head)
{
    if (head[0] == 0xff && (head[1] & 0xe6) == 0xe2 && head[2] >= 0x10 && head[2] < 0xf0 &&
        (head[2] & 0x0c) != 0x0c)
        return LK_FORMAT_MP3;
    if (head[0] == 0xff && (head[1] & 0xf6) == 0xf0 && (head[2] >> 2 & 15) < 13)
        return LK_FORMAT_AAC;
    return is_transport_stream(head, 0) || is_transport_stream(head, 4) ? LK_FORMAT_MTS
                                                                        : LK_FORMAT_NONE;
}

static lk_format container_in(const uint8_t *head, lk_format named)
{
    lk_format format = match(head, containers, G_N_ELEMENTS(containers));
    if (format == LK_FORMAT_MKV && memmem(head, 64, "webm", 4))
        return LK_FORMAT_WEBM;
    if (format == LK_FORMAT_OGG &&
        (named == LK_FORMAT_OGV || memmem(head, LK_HEAD_SIZE, "\x80theora", 7)))
        return LK_FORMAT_OGV;
    /* An ID3 tag may stand before these too, and hides their signatures. */
    if (format == LK_FORMAT_MP3 && (named == LK_FORMAT_FLAC || named == LK_FORMAT_AAC))
        return named;
    return format ? format : stream_in(head);
}

lk_format lk_format_of(const uint8_t head[LK_HEAD_SIZE], const char *path)
{
    lk_format format = image_in(head);
    if (format)
        return format;
    lk_format named = lk_format_named(path);
    format = container_in(head, named);
    if (!format)
        format = match(head, meshes, G_N_ELEMENTS(meshes));
    return !format && formats[named].by_name ? named : format;
}

lk_format lk_format_without_picture(lk_format format)
{
    for (lk_format sound = 0; sound < LK_FORMAT_COUNT; sound++)
        if (formats[sound].kind == LK_KIND_SOUND &&
            g_strcmp0(formats[sound].demuxer, formats[format].demuxer) == 0)
            return sound;
    return LK_FORMAT_TRACK;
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

bool lk_named_like_image(const char *path)
{
    return formats[lk_format_named(path)].kind == LK_KIND_IMAGE;
}

lk_format lk_format_called(const char *name)
{
    for (lk_format format = 0; format < LK_FORMAT_COUNT; format++)
        if (g_str_equal(formats[format].name, name))
            return format;
    return LK_FORMAT_NONE;
}

const lk_format_facts *lk_format_info(lk_format format)
{
    return &formats[format];
}
