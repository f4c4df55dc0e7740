#include "model/matmul.h"

#include "base/library.h"

#include <dnnl.h>
#include <dnnl_debug.h>

/* The versions differ in how memory and products are described, and in nothing else used here. */
/* clang-format off */
#if DNNL_VERSION_MAJOR >= 3
#define EACH_OF_VERSION(X) \
    X(dnnl_memory_desc_create_with_tag) X(dnnl_memory_desc_destroy) \
    X(dnnl_matmul_primitive_desc_create)
#else
#define EACH_OF_VERSION(X) \
    X(dnnl_memory_desc_init_by_tag) X(dnnl_matmul_desc_init) X(dnnl_primitive_desc_create)
#endif

#if DNNL_CPU_RUNTIME == DNNL_RUNTIME_OMP
int omp_get_max_threads(void);
void omp_set_num_threads(int count);
#define EACH_OF_RUNTIME(X) X(omp_get_max_threads) X(omp_set_num_threads)
#else
#define EACH_OF_RUNTIME(X)
#endif

#define EACH(X) \
    EACH_OF_VERSION(X) EACH_OF_RUNTIME(X) \
    X(dnnl_get_effective_cpu_isa) X(dnnl_status2str) X(dnnl_engine_create) X(dnnl_engine_destroy) \
    X(dnnl_stream_create) X(dnnl_stream_wait) X(dnnl_stream_destroy) \
    X(dnnl_memory_create) X(dnnl_memory_set_data_handle) X(dnnl_memory_destroy) \
    X(dnnl_memory_desc_get_size) X(dnnl_primitive_attr_create) X(dnnl_primitive_attr_destroy) \
    X(dnnl_primitive_attr_set_scratchpad_mode) X(dnnl_reorder_primitive_desc_create) \
    X(dnnl_primitive_desc_query_md) X(dnnl_primitive_desc_destroy) \
    X(dnnl_primitive_create) X(dnnl_primitive_execute) X(dnnl_primitive_destroy)
/* clang-format on */

static struct {
    EACH(LK_LIBRARY_POINTER)
} api;

static lk_library library = {"libdnnl.so." G_STRINGIFY(DNNL_VERSION_MAJOR),
                             "oneDNN (libdnnl" G_STRINGIFY(DNNL_VERSION_MAJOR) ")",
                             EACH(LK_LIBRARY_NAME), &api, false};

enum {
    USUAL_ROWS = 256, /* what packed factors are arranged for */
    ALIGNMENT = 64,
    MOST_ARGUMENTS = 4,
};

/* A product or a packing, ready to run. The last argument is scratch space, which it owns. */
typedef struct {
    lk_factors factors; /* with no rows, for a packing */
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[MOST_ARGUMENTS];
    int count;
    size_t result_size;
} routine;

struct lk_multiplier {
    dnnl_status_t status;
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_primitive_attr_t attributes;
    GArray *routines;
};

#define CALL(multiplier, function, ...) \
    ((multiplier)->status = (multiplier)->status ? (multiplier)->status : api.function(__VA_ARGS__))

#if DNNL_VERSION_MAJOR >= 3
typedef const_dnnl_memory_desc_t layout;

static layout lay_out(lk_multiplier *m, size_t rows, size_t columns, dnnl_data_type_t type,
                      dnnl_format_tag_t tag)
{
    dnnl_memory_desc_t made = nullptr;
    CALL(m, dnnl_memory_desc_create_with_tag, &made, 2, (dnnl_dims_t){rows, columns}, type, tag);
    return made;
}

static void free_layout(layout made)
{
    api.dnnl_memory_desc_destroy((dnnl_memory_desc_t)made);
}

static dnnl_primitive_desc_t relate(lk_multiplier *m, layout left, layout right, layout result)
{
    dnnl_primitive_desc_t design = nullptr;
    CALL(m, dnnl_matmul_primitive_desc_create, &design, m->engine, left, right, nullptr, result,
         m->attributes);
    return design;
}
#else
typedef const dnnl_memory_desc_t *layout;

static layout lay_out(lk_multiplier *m, size_t rows, size_t columns, dnnl_data_type_t type,
                      dnnl_format_tag_t tag)
{
    dnnl_memory_desc_t *made = g_new(dnnl_memory_desc_t, 1);
    CALL(m, dnnl_memory_desc_init_by_tag, made, 2, (dnnl_dims_t){rows, columns}, type, tag);
    return made;
}

static void free_layout(layout made)
{
    g_free((void *)made);
}

static dnnl_primitive_desc_t relate(lk_multiplier *m, layout left, layout right, layout result)
{
    dnnl_matmul_desc_t product;
    dnnl_primitive_desc_t design = nullptr;
    CALL(m, dnnl_matmul_desc_init, &product, left, right, nullptr, result);
    CALL(m, dnnl_primitive_desc_create, &design, &product, m->attributes, m->engine, nullptr);
    return design;
}
#endif

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(layout, free_layout, nullptr)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(dnnl_primitive_desc_t, api.dnnl_primitive_desc_destroy, nullptr)

/* Sets how many threads oneDNN may start from this one, and returns the number before. */
static int allow_threads(int count)
{
#if DNNL_CPU_RUNTIME == DNNL_RUNTIME_OMP
    int before = api.omp_get_max_threads();
    api.omp_set_num_threads(count);
    count = before;
#endif
    return count;
}

bool lk_matmul_start(lk_error *error)
{
    return lk_library_load(&library, error);
}

static bool cpu_has(dnnl_cpu_isa_t isa)
{
#if defined(__x86_64__)
    return (api.dnnl_get_effective_cpu_isa() & isa) == isa;
#else
    return !isa;
#endif
}

bool lk_matmul_favours(lk_precision precision)
{
    return precision == LK_F32 ||
           cpu_has(precision == LK_BF16 ? dnnl_cpu_isa_avx512_core_bf16 : dnnl_cpu_isa_avx2);
}

bool lk_matmul_takes_full_bytes(void)
{
    return cpu_has(dnnl_cpu_isa_avx512_core_vnni) || cpu_has(dnnl_cpu_isa_avx2_vnni);
}

static void clear_routine(void *data)
{
    routine *r = data;
    api.dnnl_primitive_destroy(r->primitive);
    for (int i = 0; i < r->count; i++)
        api.dnnl_memory_destroy(r->arguments[i].memory);
}

lk_multiplier *lk_multiplier_new(void)
{
    lk_multiplier *m = g_new0(lk_multiplier, 1);
    m->routines = g_array_new(FALSE, FALSE, sizeof(routine));
    g_array_set_clear_func(m->routines, clear_routine);
    CALL(m, dnnl_engine_create, &m->engine, dnnl_cpu, 0);
    CALL(m, dnnl_stream_create, &m->stream, m->engine, dnnl_stream_default_flags);
    CALL(m, dnnl_primitive_attr_create, &m->attributes);
    /* The library's own scratch space would tie a routine to the thread that made it. */
    CALL(m, dnnl_primitive_attr_set_scratchpad_mode, m->attributes, dnnl_scratchpad_mode_user);
    return m;
}

void lk_multiplier_free(lk_multiplier *m)
{
    g_array_unref(m->routines);
    api.dnnl_primitive_attr_destroy(m->attributes);
    api.dnnl_stream_destroy(m->stream);
    api.dnnl_engine_destroy(m->engine);
    g_free(m);
}

bool lk_multiplier_ok(const lk_multiplier *m, lk_error *error)
{
    return !m->status || lk_fail(error, LK_ERROR_IO, "oneDNN could not multiply: %s",
                                 api.dnnl_status2str(m->status));
}

static const struct {
    dnnl_data_type_t left, right, result;
} types[] = {
    [LK_F32] = {dnnl_f32, dnnl_f32, dnnl_f32},
    [LK_BF16] = {dnnl_bf16, dnnl_bf16, dnnl_f32},
    [LK_INT8] = {dnnl_u8, dnnl_s8, dnnl_s32},
};

static layout lay_out_right(lk_multiplier *m, lk_factors f, lk_order order)
{
    static const dnnl_format_tag_t tags[] = {dnnl_ab, dnnl_ba, dnnl_format_tag_any};
    return lay_out(m, f.inner, f.columns, types[f.precision].right, tags[order]);
}

static dnnl_primitive_desc_t design_product(lk_multiplier *m, lk_factors f, size_t rows,
                                            layout right)
{
    g_auto(layout) left = lay_out(m, rows, f.inner, types[f.precision].left, dnnl_ab);
    g_auto(layout) result = lay_out(m, rows, f.columns, types[f.precision].result, dnnl_ab);
    return relate(m, left, right, result);
}

static dnnl_primitive_desc_t design_routine(lk_multiplier *m, lk_factors f)
{
    g_auto(layout) given = lay_out_right(m, f, f.order);
    if (f.rows && f.order != LK_PACKED)
        return design_product(m, f, f.rows, given);

    g_auto(layout) any = lay_out_right(m, f, LK_PACKED);
    g_auto(dnnl_primitive_desc_t) usual = design_product(m, f, USUAL_ROWS, any);
    layout packed = api.dnnl_primitive_desc_query_md(usual, dnnl_query_weights_md, 0);
    if (f.rows)
        return design_product(m, f, f.rows, packed);
    dnnl_primitive_desc_t packing = nullptr;
    CALL(m, dnnl_reorder_primitive_desc_create, &packing, given, m->engine, packed, m->engine,
         m->attributes);
    return packing;
}

static layout add_argument(lk_multiplier *m, routine *r, dnnl_primitive_desc_t design, int role)
{
    layout shape = api.dnnl_primitive_desc_query_md(design, dnnl_query_exec_arg_md, role);
    dnnl_exec_arg_t *argument = &r->arguments[r->count++];
    argument->arg = role;
    CALL(m, dnnl_memory_create, &argument->memory, shape, m->engine,
         role == DNNL_ARG_SCRATCHPAD ? DNNL_MEMORY_ALLOCATE : DNNL_MEMORY_NONE);
    return shape;
}

/* Lasts until the next call. */
static const routine *find_routine(lk_multiplier *m, lk_factors factors)
{
    for (guint i = 0; i < m->routines->len; i++)
        if (memcmp(&g_array_index(m->routines, routine, i).factors, &factors, sizeof factors) == 0)
            return &g_array_index(m->routines, routine, i);

    routine r = {.factors = factors};
    int threads = allow_threads(1);
    g_auto(dnnl_primitive_desc_t) design = design_routine(m, factors);
    CALL(m, dnnl_primitive_create, &r.primitive, design);
    allow_threads(threads);
    r.result_size = api.dnnl_memory_desc_get_size(add_argument(m, &r, design, DNNL_ARG_DST));
    add_argument(m, &r, design, DNNL_ARG_SRC);
    if (factors.rows)
        add_argument(m, &r, design, DNNL_ARG_WEIGHTS);
    add_argument(m, &r, design, DNNL_ARG_SCRATCHPAD);
    g_array_append_val(m->routines, r);
    return &g_array_index(m->routines, routine, m->routines->len - 1);
}

static void run(lk_multiplier *m, const routine *r, const void *const data[MOST_ARGUMENTS])
{
    for (int i = 0; i < r->count - 1; i++)
        CALL(m, dnnl_memory_set_data_handle, r->arguments[i].memory, (void *)data[i]);
    int threads = allow_threads(1);
    CALL(m, dnnl_primitive_execute, r->primitive, m->stream, r->count, r->arguments);
    CALL(m, dnnl_stream_wait, m->stream);
    allow_threads(threads);
}

void lk_multiply(lk_multiplier *m, lk_factors factors, const void *left, const void *right,
                 void *result)
{
    run(m, find_routine(m, factors), (const void *[MOST_ARGUMENTS]){result, left, right});
}

void *lk_pack(lk_multiplier *m, lk_factors factors, const void *right)
{
    factors.rows = 0;
    const routine *r = find_routine(m, factors);
    void *packed = g_aligned_alloc(r->result_size / ALIGNMENT + 1, ALIGNMENT, ALIGNMENT);
    run(m, r, (const void *[MOST_ARGUMENTS]){packed, right});
    return packed;
}
