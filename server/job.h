/* Long work on a thread of its own, which yields the processor to requests. */
#pragma once

#include "json.h"
#include "likeness.h"

/* Zeroed, it is idle. `lock` guards it, and whatever its owner keeps beside it. */
typedef struct lk_job {
    GMutex lock;
    GCond ended;
    bool running, cancelled;
    lk_progress progress;
    GThread *thread;
    void (*work)(struct lk_job *job); /* runs without the lock */
} lk_job;

/* Holds the job's lock to the end of the block. */
#define LK_LOCK(job) \
    [[maybe_unused]] g_autoptr(GMutexLocker) held = g_mutex_locker_new(&(job)->lock)

/* These three need the lock. Only an idle job may be started. */
void lk_job_start(lk_job *job, void (*work)(lk_job *job));
void lk_job_wait(lk_job *job, int64_t deadline);
void lk_job_describe(const lk_job *job, lk_json *json);

/* An lk_progress_fn whose context is the job. */
bool lk_job_progress(const lk_progress *progress, void *job);

/* Cancels the work and waits for it. */
void lk_job_clear(lk_job *job);
