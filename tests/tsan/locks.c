/* GLib's locks are made of futexes, which ThreadSanitizer cannot see in a library built without it.
 * In that build these take the place of GLib's functions: they call them, and say what they did. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>
#include <stdatomic.h>

static void *find_once(_Atomic(void *) *place, const char *name)
{
    void *function = atomic_load_explicit(place, memory_order_relaxed);
    if (!function)
        atomic_store_explicit(place, function = dlsym(RTLD_NEXT, name), memory_order_relaxed);
    return function;
}

#define GLIB(name)                               \
    ({                                           \
        static _Atomic(void *) place;            \
        (typeof(&name))find_once(&place, #name); \
    })

void g_mutex_lock(GMutex *mutex)
{
    GLIB(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    GLIB(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    GLIB(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    gboolean signalled = GLIB(g_cond_wait_until)(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    __tsan_release(queue);
    GLIB(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    void *data = GLIB(g_async_queue_try_pop)(queue);
    __tsan_acquire(queue);
    return data;
}

typedef struct {
    GOnce *once;
    GThreadFunc func;
    void *arg;
} first_call;

static void *call_first(void *data)
{
    const first_call *call = data;
    void *result = call->func(call->arg);
    __tsan_release((void *)&call->once->status);
    return result;
}

gpointer g_once_impl(GOnce *once, GThreadFunc func, gpointer arg)
{
    void *result = GLIB(g_once_impl)(once, call_first, &(first_call){once, func, arg});
    __tsan_acquire((void *)&once->status);
    return result;
}

gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean first = GLIB(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    GLIB(g_once_init_leave)(location, result);
}

static thread_local GDestroyNotify clear_box;

static void clear_after_all_owners(void *box)
{
    __tsan_acquire(box);
    if (clear_box)
        clear_box(box);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    __tsan_release(mem_block);
    clear_box = clear_func;
    GLIB(g_atomic_rc_box_release_full)(mem_block, clear_after_all_owners);
}

void g_atomic_rc_box_release(gpointer mem_block)
{
    g_atomic_rc_box_release_full(mem_block, nullptr);
}
