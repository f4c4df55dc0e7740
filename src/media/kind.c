#include "media/kind.h"

#include "base/error.h"
#include "media/ffmpeg.h"
#include "media/mesh.h"
#include "media/reader.h"
#include "media/sound.h"
#include "media/video.h"

static const lk_kind_info kinds[] = {
    {.choice = {"image", "photos and other still pictures"},
     .noun = "an image",
     .kind = LK_KIND_IMAGE,
     .medium = LK_KIND_IMAGE,
     .decode = lk_decode_image},
    {.choice = {"video", "clips and films, by their key frames"},
     .noun = "a video",
     .kind = LK_KIND_VIDEO,
     .medium = LK_KIND_IMAGE,
     .instead = LK_KIND_SOUND,
     .decode = lk_decode_video,
     .package = "ffmpeg",
     .is_installed = lk_ffmpeg_is_installed},
    {.choice = {"sound", "music, speech and other recordings"},
     .noun = "a sound",
     .kind = LK_KIND_SOUND,
     .medium = LK_KIND_SOUND,
     .decode = lk_decode_sound,
     .package = "ffmpeg",
     .is_installed = lk_ffmpeg_is_installed},
    {.choice = {"mesh", "3D models"},
     .noun = "a 3D model",
     .kind = LK_KIND_MESH,
     .medium = LK_KIND_MESH,
     .decode = lk_decode_mesh,
     .package = "assimp-utils"},
    {.choice = {"row", "imported vectors that have no file"},
     .noun = "a row",
     .kind = LK_KIND_ROW,
     .medium = LK_KIND_ROW},
};

const lk_choice *lk_kind_at(size_t n)
{
    return n < G_N_ELEMENTS(kinds) ? &kinds[n].choice : nullptr;
}

const lk_kind_info *lk_kind_of(int kind)
{
    const lk_kind_info *info = kinds;
    while ((int)info->kind != kind && info < kinds + G_N_ELEMENTS(kinds) - 1)
        info++;
    return info;
}

unsigned lk_kinds_in(int medium)
{
    unsigned set = 0;
    for (size_t n = 0; n < G_N_ELEMENTS(kinds); n++)
        if ((int)kinds[n].medium == medium)
            set |= lk_kind_bit(kinds[n].kind);
    return set;
}

bool lk_fail_as_absent(const lk_kind_info *kind, lk_error *error)
{
    return lk_fail(error, LK_ERROR_ABSENT, "to read %s, install %s", kind->noun, kind->package);
}

void lk_facts_clear(lk_facts *facts)
{
    g_clear_pointer(&facts->preview, lk_image_free);
    g_clear_pointer(&facts->labels, lk_labels_free);
    g_clear_pointer(&facts->warning, g_free);
}
