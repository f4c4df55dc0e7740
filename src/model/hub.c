/* ENDPOINT/REPOSITORY/resolve/REVISION/FILE serves a file, and its headers give the commit, the
 * size and a checksum. The first answer fixes the commit for all the other files. */
#include "model/hub.h"

#include "base/path.h"
#include "model/config.h"
#include "model/hub_cache.h"
#include "model/parts.h"
#include "model/safetensors.h"
#include "model/vocabulary.h"

static const struct {
    const char *name, *repository;
} usual_models[] = {
    {"dinov2", "facebook/dinov2-small"},
    {"clip", "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"},
};

enum {
    COMMIT_DIGITS = 40
};

typedef struct {
    char *repository, *revision, *commit;
    char *root; /* in the cache */
    bool offline;
    lk_client *client; /* made on first need */
    lk_meter *meter;
} visit;

static void clear_visit(visit *v)
{
    g_free(v->repository);
    g_free(v->revision);
    g_free(v->commit);
    g_free(v->root);
    lk_client_free(v->client);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(visit, clear_visit)

static bool is_offline(void)
{
    const char *value = g_getenv("HF_HUB_OFFLINE");
    return value && g_regex_match_simple("^(1|on|yes|true)$", value, G_REGEX_CASELESS, 0);
}

static char *find_token(void)
{
    g_autofree char *home = lk_hub_home();
    g_autofree char *token = g_strdup(g_getenv("HF_TOKEN"));
    if (!token)
        token = lk_read_part(home, "token", nullptr);
    return token && *g_strstrip(token) && !strpbrk(token, "\r\n") ? g_steal_pointer(&token)
                                                                  : nullptr;
}

static char *url_of(const visit *v, const char *file)
{
    const char *endpoint = g_getenv("HF_ENDPOINT");
    g_autofree char *revision =
        g_uri_escape_string(v->commit ? v->commit : v->revision, nullptr, FALSE);
    return g_build_path("/", endpoint && *endpoint ? endpoint : "https://huggingface.co",
                        v->repository, "resolve", revision, file, nullptr);
}

/* True if the hub has the file, or has the repository without it: `present` tells which. */
static bool ask(visit *v, const char *file, bool *present, lk_error *error)
{
    if (v->offline)
        return lk_fail(error, LK_ERROR_NOT_FOUND, "%s is not in %s, and HF_HUB_OFFLINE is set",
                       file, v->root);
    g_autofree char *token = find_token(), *url = url_of(v, file);
    if (!v->client && !(v->client = lk_client_new(token, v->meter, error)))
        return false;
    long status = lk_client_ask(v->client, url, error);
    if (!status)
        return lk_fail_within(error, "cannot reach the hub");
    /* A store that the hub redirects to may refuse to give headers alone. */
    *present = status == 200 || lk_client_header(v->client, "X-Linked-Etag", true);
    if (*present || (status == 404 && v->commit))
        return true;
    if (status == 401 || status == 403 || status == 404)
        return lk_fail(error, LK_ERROR_NOT_FOUND,
                       "it is no folder, and the hub does not offer it (HTTP %ld); check the name "
                       "and revision, or set HF_TOKEN if it is private",
                       status);
    return lk_fail(error, LK_ERROR_IO, "the hub answers HTTP %ld; try again later", status);
}

static bool look_up_commit(visit *v, const char *reference, lk_error *error)
{
    bool present;
    if (!ask(v, LK_CONFIG_FILE, &present, error))
        return false;
    const char *commit = lk_client_header(v->client, "X-Repo-Commit", true);
    if (!lk_is_hex(commit, COMMIT_DIGITS))
        return lk_fail(error, LK_ERROR_IO, "the hub names no commit; check HF_ENDPOINT");
    v->commit = g_strdup(commit);
    g_autofree char *path = g_build_filename(v->root, reference, nullptr);
    return lk_hub_cache_note(path, commit, error);
}

static bool find_commit(visit *v, bool afresh, lk_error *error)
{
    g_autofree char *reference = g_build_filename("refs", v->revision, nullptr);
    bool fixed = lk_is_hex(v->revision, COMMIT_DIGITS);
    g_autofree char *known =
        fixed ? g_strdup(v->revision) : lk_read_part(v->root, reference, nullptr);
    if (!known || !lk_is_hex(g_strstrip(known), COMMIT_DIGITS) || (afresh && !fixed && !v->offline))
        return look_up_commit(v, reference, error);
    v->commit = g_steal_pointer(&known);
    return true;
}

/* The hub's own header if it has redirected to a store, or else the usual one; without quotes. */
static char *header_of(const visit *v, const char *linked, const char *usual)
{
    const char *value = lk_client_header(v->client, linked, true);
    value = value ? value : lk_client_header(v->client, usual, false);
    value = !value ? "" : g_str_has_prefix(value, "W/") ? value + 2 : value;
    return g_strstrip(g_strdelimit(g_strdup(value), "\"", ' '));
}

static bool download(const visit *v, const char *file, const char *link, lk_error *error)
{
    g_autofree char *url = url_of(v, file), *checksum = header_of(v, "X-Linked-Etag", "ETag");
    g_autofree char *size = header_of(v, "X-Linked-Size", "Content-Length");
    lk_blob_source blob = {url, checksum, 0};
    if (!(lk_is_hex(checksum, 40) || lk_is_hex(checksum, 64)) ||
        !g_ascii_string_to_unsigned(size, 10, 0, INT64_MAX, &blob.size, nullptr))
        return lk_fail(error, LK_ERROR_IO, "the hub gives no size and checksum for %s", file);
    return lk_hub_cache_fetch(v->root, v->client, v->meter, blob, link, error) ||
           lk_fail_within(error, "cannot download %s", file);
}

/* Brings the file into the snapshot, if the repository has it. Opening the model tells what is
 * missing. */
static bool get(visit *v, const char *folder, const char *file, lk_error *error)
{
    g_autofree char *link = g_build_filename(folder, file, nullptr);
    g_autofree char *absence = g_build_filename(v->root, ".no_exist", v->commit, file, nullptr);
    if (lk_folder_has(folder, file) || g_file_test(absence, G_FILE_TEST_EXISTS))
        return true;
    bool present;
    return ask(v, file, &present, error) &&
           (present ? download(v, file, link, error) : lk_hub_cache_note(absence, "", error));
}

static bool get_tokenizer(visit *v, const char *folder, lk_error *error)
{
    if (v->offline && lk_folder_has(folder, LK_TOKENIZER_FILE))
        return true;
    return get(v, folder, LK_VOCABULARY_FILE, error) && get(v, folder, LK_MERGES_FILE, error) &&
           (lk_vocabulary_is_paired(folder) || get(v, folder, LK_TOKENIZER_FILE, error));
}

static bool get_framing(visit *v, const char *folder, lk_error *error)
{
    return get(v, folder, LK_FRAMING_FILE, error) &&
           (lk_framing_file(folder) || get(v, folder, LK_PROCESSOR_FILE, error));
}

static bool get_weights(visit *v, const char *folder, lk_error *error)
{
    if (!get(v, folder, LK_WEIGHTS_FILE, error) ||
        (!lk_folder_has(folder, LK_WEIGHTS_FILE) && !get(v, folder, LK_SHARDS_FILE, error)))
        return false;
    g_auto(GStrv) files = lk_weights_files(folder, error);
    for (char **file = files; file && *file; file++)
        if (!get(v, folder, *file, error))
            return false;
    return files != nullptr;
}

/* The small files come first, so that no weights are fetched for a model that cannot be run. */
static bool get_all(visit *v, const char *folder, lk_error *error)
{
    lk_config config;
    return get(v, folder, LK_CONFIG_FILE, error) && lk_config_read(folder, &config, error) &&
           (v->offline || get_framing(v, folder, error)) &&
           lk_config_read(folder, &config, error) &&
           (config.family != LK_CLIP || get_tokenizer(v, folder, error)) &&
           get_weights(v, folder, error);
}

/* Files are checked as they arrive, but the cache is shared, and anything may happen to them there.
 */
static bool check_weights(const visit *v, const char *folder, lk_error *error)
{
    lk_error flaw;
    g_autoptr(lk_weights) weights = lk_weights_open(folder, &flaw);
    return weights ||
           lk_fail(error, flaw.status, "%s; delete %s to download it again", flaw.message, v->root);
}

static const char *usual_repository(const char *name)
{
    for (size_t n = 0; n < G_N_ELEMENTS(usual_models); n++)
        if (g_ascii_strcasecmp(name, usual_models[n].name) == 0)
            return usual_models[n].repository;
    return nullptr;
}

/* Both parts go into paths, so no part of either may start with a dot. */
#define PART "[A-Za-z0-9_][A-Za-z0-9_.-]*"

static bool parse(const char *name, visit *v, lk_error *error)
{
    const char *at = strchr(name, '@');
    g_autofree char *head = at ? g_strndup(name, at - name) : g_strdup(name);
    v->repository = g_strdup(usual_repository(head) ? usual_repository(head) : head);
    v->revision = g_strdup(at ? at + 1 : "main");
    return (g_regex_match_simple("^" PART "/" PART "\\z", v->repository, 0, 0) &&
            g_regex_match_simple("^" PART "(/" PART ")*\\z", v->revision, 0, 0)) ||
           lk_fail(
               error, LK_ERROR_USAGE,
               "there is no such folder; give dinov2, clip, a folder, or OWNER/NAME[@REVISION]");
}

char *lk_hub_find(const char *name, char **source, lk_meter *meter, lk_error *error)
{
    if (!usual_repository(name) && g_file_test(name, G_FILE_TEST_IS_DIR)) {
        *source = lk_path_absolute(name);
        return g_strdup(*source);
    }
    g_auto(visit) v = {.offline = is_offline(), .meter = meter};
    if (!parse(name, &v, error))
        return nullptr;
    v.root = lk_hub_cache_root(v.repository);
    if (!find_commit(&v, strchr(name, '@'), error))
        return nullptr;
    g_autofree char *folder = g_build_filename(v.root, "snapshots", v.commit, nullptr);
    if (!get_all(&v, folder, error) || !check_weights(&v, folder, error))
        return nullptr;
    *source = g_strconcat(v.repository, "@", v.commit, nullptr);
    return g_steal_pointer(&folder);
}
