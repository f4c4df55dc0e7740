#include "model/identity.h"

#include "model/config.h"
#include "model/parts.h"
#include "model/safetensors.h"

#include <sys/stat.h>
#include <xxhash.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(XXH3_state_t, XXH3_freeState)

static GStrv list_files(const char *folder, lk_error *error)
{
    g_auto(GStrv) weights = lk_weights_files(folder, error);
    if (!weights)
        return nullptr;
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_add(all, LK_CONFIG_FILE);
    if (lk_framing_file(folder))
        g_strv_builder_add(all, lk_framing_file(folder));
    g_strv_builder_addv(all, (const char **)weights);
    return g_strv_builder_end(all);
}

int64_t lk_model_stamp(const char *folder)
{
    g_auto(GStrv) files = list_files(folder, nullptr);
    uint64_t stamp = 0;
    for (char **file = files; file && *file; file++) {
        g_autofree char *path = g_build_filename(folder, *file, nullptr);
        struct stat s = {};
        stat(path, &s);
        int64_t facts[] = {s.st_size, s.st_mtim.tv_sec, s.st_mtim.tv_nsec, s.st_ctim.tv_sec,
                           s.st_ctim.tv_nsec};
        stamp = XXH3_64bits_withSeed(facts, sizeof facts, stamp);
    }
    return (int64_t)stamp;
}

static void add_to_hash(const void *bytes, size_t size, void *state)
{
    XXH3_128bits_update(state, bytes, size);
}

char *lk_model_fingerprint(const char *folder, lk_error *error)
{
    g_auto(GStrv) files = list_files(folder, error);
    if (!files)
        return nullptr;
    g_autoptr(XXH3_state_t) state = XXH3_createState();
    XXH3_128bits_reset(state);
    for (char **file = files; *file; file++) {
        uint64_t size;
        g_auto(lk_fd) fd = lk_open_part(folder, *file, &size, error);
        if (fd < 0 || !(lk_read_through(fd, size, add_to_hash, state) ||
                        lk_fail_errno(error, "cannot read %s", *file)))
            return nullptr;
    }
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64,
                           hash.low64);
}
