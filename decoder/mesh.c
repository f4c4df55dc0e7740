/* 3D models, through assimp. It is loaded on first need, and may be absent. */
#include "base/library.h"
#include "media/gate.h"
#include "media/kind.h"
#include "neighbours.h"
#include "portrait.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

enum {
    GROWTH = 8, /* bytes of memory for each in the file */
    MAX_FILE_MB = LK_MAX_DECODE_MB / GROWTH,
    SUPERSAMPLING = 2,
    /* Not assimp's validation, which refuses a whole model for one empty part. */
    STEPS = aiProcess_Triangulate | aiProcess_PreTransformVertices,
};

#define EACH(X) X(aiImportFileEx) X(aiReleaseImport) X(aiGetErrorString)
static struct {
    EACH(LK_LIBRARY_POINTER)
} api;
static lk_library assimp = {ASSIMP_FILE, "assimp", EACH(LK_LIBRARY_NAME), .pointers = &api};

static bool is_triangle(const struct aiMesh *mesh, const struct aiFace *face)
{
    const unsigned *at = face->mIndices;
    return face->mNumIndices == 3 && MAX(MAX(at[0], at[1]), at[2]) < mesh->mNumVertices;
}

/* Points, lines, and triangles with no area or with a corner that is no number are left out. */
static void add_triangles(GArray *triangles, const struct aiMesh *mesh)
{
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (!is_triangle(mesh, face))
            continue;
        lk_triangle triangle;
        for (int n = 0; n < 3; n++) {
            struct aiVector3D corner = mesh->mVertices[face->mIndices[n]];
            memcpy(triangle.corners[n], (float[]){corner.x, corner.y, corner.z}, sizeof(float[3]));
        }
        if (isnormal(lk_vec3_length(lk_triangle_normal(&triangle))))
            g_array_append_val(triangles, triangle);
    }
}

static bool load(const job *j, GArray *triangles, lk_error *error)
{
    g_auto(neighbours) near;
    neighbours_init(&near, j);
    const struct aiScene *scene = api.aiImportFileEx(near.name, STEPS, &near.files);
    if (!scene && near.refused)
        return lk_fail(error, LK_ERROR_IO, "it needs %s, which is not in its folder", near.refused);
    /* That is how assimp speaks of a point cloud. */
    if (!scene && !strstr(api.aiGetErrorString(), "No output meshes")) {
        g_autofree char *reason = g_strdup(api.aiGetErrorString());
        return lk_fail(error, LK_ERROR_INPUT, "cannot read the 3D model: %.200s",
                       g_strchomp(g_strdelimit(reason, "\r\n", ' ')));
    }
    for (unsigned n = 0; scene && n < scene->mNumMeshes; n++)
        add_triangles(triangles, scene->mMeshes[n]);
    api.aiReleaseImport(scene);
    return triangles->len || lk_fail(error, LK_ERROR_INPUT, "the 3D model has no surface");
}

bool decode_mesh(job *j, lk_error *error)
{
    if (!lk_library_load(&assimp, error))
        return lk_fail_as_absent(lk_kind_of(LK_KIND_MESH), error);
    if (j->size > (size_t)MAX_FILE_MB << 20)
        return lk_fail(error, LK_ERROR_LIMIT, "a 3D model may take at most %d MB", MAX_FILE_MB);
    wait_for_room((lk_size){j->side, j->side}, j->size * GROWTH);

    g_autoptr(GArray) list = g_array_new(false, false, sizeof(lk_triangle));
    if (!load(j, list, error))
        return false;
    const lk_triangle *triangles = (const lk_triangle *)list->data;
    j->surface = g_new0(lk_surface, 1);
    lk_sample_surface(triangles, list->len, j->surface);
    draw_portrait(triangles, list->len, j->format == LK_FORMAT_STL, j->side * SUPERSAMPLING,
                  &j->raster);
    return true;
}
