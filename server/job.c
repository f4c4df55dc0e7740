#include "job.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    NICENESS = 10
};

/* On Linux a priority is a thread's own, and passes to the threads and processes that it starts. */
static void *run(void *data)
{
    lk_job *job = data;
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
    job->work(job);
    LK_LOCK(job);
    job->running = false;
    g_cond_broadcast(&job->ended);
    return nullptr;
}

void lk_job_start(lk_job *job, void (*work)(lk_job *job))
{
    g_clear_pointer(&job->thread, g_thread_join);
    job->work = work;
    job->running = true;
    job->progress = (lk_progress){.stage = "starting"};
    job->thread = g_thread_new("background", run, job);
}

void lk_job_wait(lk_job *job, int64_t deadline)
{
    while (job->running && g_cond_wait_until(&job->ended, &job->lock, deadline))
        continue;
}

void lk_job_describe(const lk_job *job, lk_json *json)
{
    lk_json_text(json, "stage", job->progress.stage);
    lk_json_count(json, "done", job->progress.done);
    lk_json_count(json, "total", job->progress.total);
}

bool lk_job_progress(const lk_progress *progress, void *job)
{
    lk_job *j = job;
    LK_LOCK(j);
    j->progress = *progress;
    j->progress.stage = g_intern_string(progress->stage);
    return !j->cancelled;
}

void lk_job_clear(lk_job *job)
{
    g_mutex_lock(&job->lock);
    job->cancelled = true;
    g_mutex_unlock(&job->lock);
    g_clear_pointer(&job->thread, g_thread_join);
    g_cond_clear(&job->ended);
    g_mutex_clear(&job->lock);
}
