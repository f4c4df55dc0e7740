/* The program may keep us waiting for the decoders' time limit at a stretch, and for as long again
 * in all for each megabyte of the file. Our own work on its output does not count. */
#include "media/ffmpeg.h"

#include "base/error.h"
#include "media/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_SECONDS 86400    /* of one file that are decoded */
#define MOST_PIXELS 71000000  /* of one frame: twice 8K */
#define MOST_BYTES (4L << 30) /* of memory */

enum {
    PIPE_BYTES = 1 << 20,
    PULSE_MILLISECONDS = 200,
};

struct lk_ffmpeg {
    pid_t pid;
    struct pollfd output, log; /* each is closed at its end */
    const lk_sink *sink;
    lk_facts *facts;
    lk_transcript transcript;
    int64_t patience, allowance; /* in microseconds: for one wait, and for all that are to come */
    lk_error failure;            /* why we stopped listening */
};

static char *find_program(void)
{
    const char *chosen = g_getenv("LIKENESS_FFMPEG");
    return g_find_program_in_path(chosen && *chosen ? chosen : "ffmpeg");
}

bool lk_ffmpeg_is_installed(void)
{
    g_autofree char *program = find_program();
    return program != nullptr;
}

static void add_all(GPtrArray *arguments, const char *const *list)
{
    for (; *list; list++)
        g_ptr_array_add(arguments, (void *)*list);
}

/* In a process group of its own, since Ctrl-C is for the caller. Returns an errno. */
static int spawn(pid_t *pid, char **arguments, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    for (int n = 0; n < 3; n++)
        posix_spawn_file_actions_adddup2(&actions, streams[n], n);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    /* Of the user's settings, FFREPORT would write files and AV_LOG_FORCE_COLOR garble the log. */
    g_auto(GStrv) settings =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "FFREPORT"), "AV_LOG_FORCE_COLOR");
    int failure = posix_spawn(pid, arguments[0], &actions, &attributes, arguments, settings);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (!failure)
        prlimit(*pid, RLIMIT_DATA, &(struct rlimit){MOST_BYTES, MOST_BYTES}, nullptr);
    return failure;
}

static void hang_up(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}

static bool launch(lk_ffmpeg *run, char **arguments, int file, lk_error *error)
{
    int output[2] = {-1, -1}, log[2] = {-1, -1};
    int failure = pipe2(output, O_CLOEXEC) != 0 || pipe2(log, O_CLOEXEC) != 0
                      ? errno
                      : spawn(&run->pid, arguments, (int[]){file, output[1], log[1]});
    hang_up(&output[1]);
    hang_up(&log[1]);
    run->output = (struct pollfd){.fd = output[0], .events = POLLIN};
    run->log = (struct pollfd){.fd = log[0], .events = POLLIN};
    fcntl(output[0], F_SETPIPE_SZ, PIPE_BYTES);
    return !failure ||
           lk_fail(error, LK_ERROR_IO, "cannot start %s: %s", arguments[0], g_strerror(failure));
}

lk_ffmpeg *lk_ffmpeg_start(lk_opened opened, const lk_sink *sink, lk_facts *facts,
                           const char *const *input, const char *const *output, lk_error *error)
{
    g_autofree char *program = find_program();
    if (!program) {
        lk_fail_as_absent(lk_kind_of(lk_format_info(opened.format)->kind), error);
        return nullptr;
    }
    g_autofree char *threads = g_strdup_printf("%u", MAX(sink->threads, 1));
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(0, nullptr, TRUE);
    add_all(arguments,
            (const char *[]){program, "-nostdin", "-hide_banner", "-nostats", "-loglevel",
                             "level+info", "-filter_threads", "1", "-threads", threads,
                             "-max_pixels", G_STRINGIFY(MOST_PIXELS), nullptr});
    add_all(arguments, input);
    add_all(arguments,
            (const char *[]){"-protocol_whitelist", "file", "-f",
                             lk_format_info(opened.format)->demuxer, "-i", "file:/dev/stdin", "-t",
                             G_STRINGIFY(MOST_SECONDS), "-threads", "1", nullptr});
    add_all(arguments, output);
    g_ptr_array_add(arguments, "pipe:1");

    g_autoptr(lk_ffmpeg) run = g_new0(lk_ffmpeg, 1);
    run->sink = sink;
    run->facts = facts;
    run->transcript.labels = facts->labels;
    run->patience = MIN(lk_helper_seconds(), MOST_SECONDS) * G_TIME_SPAN_SECOND;
    run->allowance = run->patience * (1 + (opened.size >> 20));
    return launch(run, (char **)arguments->pdata, opened.file, error) ? g_steal_pointer(&run)
                                                                      : nullptr;
}

/* Returns the wait status. A process that is already dying keeps its own. */
static int end_process(lk_ffmpeg *run)
{
    int status = 0;
    if (run->pid) {
        kill(run->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(run->pid, &status, 0));
    }
    run->pid = 0;
    return status;
}

void lk_ffmpeg_free(lk_ffmpeg *run)
{
    if (!run)
        return;
    end_process(run);
    hang_up(&run->output.fd);
    hang_up(&run->log.fd);
    g_free(run);
}

static size_t take(struct pollfd *stream, void *out, size_t size)
{
    ssize_t got = TEMP_FAILURE_RETRY(read(stream->fd, out, size));
    if (got <= 0)
        hang_up(&stream->fd);
    return (size_t)MAX(got, 0);
}

static bool may_wait(lk_ffmpeg *run, int64_t waited)
{
    if (waited > MIN(run->patience, run->allowance))
        return lk_fail(&run->failure, LK_ERROR_LIMIT,
                       "ffmpeg took too long over it; LIKENESS_DECODE_SECONDS, now %d, allows more",
                       lk_helper_seconds());
    return !run->sink->may_go_on || run->sink->may_go_on(run->sink->context, &run->failure);
}

/* Takes down the log until there is output to read. False if there will be none. */
static bool await_output(lk_ffmpeg *run)
{
    int64_t began = g_get_monotonic_time(), waited = 0;
    while (!run->failure.status && (run->output.fd >= 0 || run->log.fd >= 0) &&
           may_wait(run, waited)) {
        struct pollfd streams[] = {run->output, run->log};
        poll(streams, 2, PULSE_MILLISECONDS);
        waited = g_get_monotonic_time() - began;
        char text[4096];
        if (streams[1].revents) {
            lk_transcript_add(&run->transcript, text, take(&run->log, text, sizeof text));
        } else if (streams[0].revents) {
            run->allowance -= waited;
            return true;
        }
    }
    return false;
}

size_t lk_ffmpeg_read(lk_ffmpeg *run, void *out, size_t size)
{
    size_t done = 0;
    while (done < size && await_output(run))
        done += take(&run->output, (char *)out + done, size - done);
    return done;
}

const lk_transcript *lk_ffmpeg_transcript(const lk_ffmpeg *run)
{
    return &run->transcript;
}

bool lk_ffmpeg_ok(const lk_ffmpeg *run, lk_error *error)
{
    return !run->failure.status || lk_fail_as(error, &run->failure);
}

bool lk_ffmpeg_finish(lk_ffmpeg *run, double seconds, lk_error *error)
{
    if (!lk_ffmpeg_ok(run, error))
        return false;
    if (run->output.fd >= 0)
        return lk_fail(error, LK_ERROR_INPUT, "ffmpeg gave a senseless answer");
    int status = end_process(run);
    const char *complaint = run->transcript.complaint;
    if (WIFSIGNALED(status))
        return lk_fail_as_signalled("ffmpeg", WTERMSIG(status), error);
    /* Without its log, it has not looked at the file; 255 is how it ends when it is told to. */
    if (!run->transcript.heard || WEXITSTATUS(status) == 255)
        return lk_fail(error, LK_ERROR_IO, "ffmpeg exited with status %d", WEXITSTATUS(status));
    if (seconds <= 0)
        return lk_fail(error, LK_ERROR_INPUT, "ffmpeg cannot decode it: %s",
                       *complaint ? complaint : "it has nothing to play");
    run->facts->duration = seconds;
    if (seconds >= MOST_SECONDS)
        run->facts->warning = g_strdup("only its first 24 hours were read");
    else if (*complaint)
        run->facts->warning = g_strconcat("not all of it could be decoded: ", complaint, nullptr);
    return true;
}
