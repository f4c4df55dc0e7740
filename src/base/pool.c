#include "base/pool.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct {
    lk_task_fn run;
    void *context;
    size_t count;
    atomic_size_t next_task;
    atomic_uint next_worker;
    atomic_bool stopped;
} pool;

static void *work(void *data)
{
    pool *p = data;
    unsigned worker = p->next_worker++;
    for (size_t task; !p->stopped && (task = p->next_task++) < p->count;)
        if (!p->run(task, worker, p->context))
            p->stopped = true;
    return nullptr;
}

bool lk_parallel(unsigned threads, size_t count, lk_task_fn run, void *context)
{
    pool p = {.run = run, .context = context, .count = count};
    g_autoptr(GPtrArray) started = g_ptr_array_new();
    while (started->len + 1 < MIN(threads, count)) {
        GThread *thread = g_thread_try_new("likeness", work, &p, nullptr);
        if (!thread)
            break; /* the threads we have will do it all */
        g_ptr_array_add(started, thread);
    }
    work(&p);
    for (guint i = 0; i < started->len; i++)
        g_thread_join(started->pdata[i]);
    return !p.stopped;
}
