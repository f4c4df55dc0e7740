#include "media/helper.h"

#include "base/error.h"
#include "build_facts.h"
#include "media/gate.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 60,
    MAX_PROFILE = 64 << 20,
};

char *lk_find_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *folder = self ? g_path_get_dirname(self) : g_strdup(LK_PROGRAMS);
    g_autofree char *beside = g_build_filename(folder, name, nullptr);
    return access(beside, X_OK) == 0 ? g_steal_pointer(&beside)
                                     : g_build_filename(LK_PROGRAMS, name, nullptr);
}

char *lk_helper_program(void)
{
    const char *chosen = g_getenv("LIKENESS_DECODER");
    return chosen && *chosen ? g_strdup(chosen) : lk_find_program("likeness-decoder");
}

int lk_helper_seconds(void)
{
    const char *chosen = g_getenv("LIKENESS_DECODE_SECONDS");
    gint64 seconds = DEFAULT_SECONDS;
    if (chosen)
        g_ascii_string_to_signed(chosen, 10, 1, G_MAXINT, &seconds, nullptr);
    return (int)seconds;
}

/* Ctrl-C is for the caller, who may want to finish the file in hand. */
static void leave_process_group([[maybe_unused]] void *context)
{
    setpgid(0, 0);
}

static bool start(lk_helper *helper, lk_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return lk_fail_errno(error, "cannot start the decoder");
    struct timeval patience = {.tv_sec = lk_helper_seconds()};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

    g_autofree char *program = lk_helper_program();
    g_autoptr(GError) cause = nullptr;
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    g_spawn_async_with_fds(nullptr, (char *[]){program, nullptr}, nullptr, flags,
                           leave_process_group, nullptr, &helper->pid, ends[1], -1, -1, &cause);
    close(ends[1]);
    helper->socket = ends[0];
    if (!cause)
        return true;
    close(ends[0]);
    return lk_fail(error, LK_ERROR_IO,
                   "cannot start the decoder %s; reinstall Likeness or set LIKENESS_DECODER",
                   program);
}

/* Returns the wait status. A process that is already dying keeps its own. */
static int end_process(lk_helper *helper)
{
    int status = 0;
    kill(helper->pid, SIGKILL);
    close(helper->socket);
    TEMP_FAILURE_RETRY(waitpid(helper->pid, &status, 0));
    *helper = (lk_helper){};
    return status;
}

void lk_helper_stop(lk_helper *helper)
{
    if (helper->pid)
        end_process(helper);
}

static bool is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGFPE ||
           signal == SIGILL || signal == SIGTRAP;
}

bool lk_fail_as_signalled(const char *program, int signal, lk_error *error)
{
    return is_crash(signal)
               ? lk_fail(error, LK_ERROR_INPUT, "%s crashed on it (%s)", program,
                         g_strsignal(signal))
               : lk_fail(error, LK_ERROR_IO, "%s was stopped (%s)", program, g_strsignal(signal));
}

/* Follows a failure on the wire. Only a hang or a crash is held against the file. */
static bool fail_as_lost(lk_helper *helper, lk_error *error)
{
    bool hung = errno == EAGAIN;
    int status = end_process(helper);
    if (hung)
        return lk_fail(error, LK_ERROR_LIMIT,
                       "the decoder did not finish in %d s; LIKENESS_DECODE_SECONDS allows more",
                       lk_helper_seconds());
    if (!WIFSIGNALED(status))
        return lk_fail(error, LK_ERROR_IO, "the decoder exited with status %d",
                       WEXITSTATUS(status));
    return lk_fail_as_signalled("the decoder", WTERMSIG(status), error);
}

/* A file may have corrupted the decoder, so nothing it says is taken on trust. */
static bool is_sound(const lk_reply *reply, int side)
{
    const lk_layout *layout = &reply->layout;
    return reply->kind == LK_REPLY_PICTURE && reply->bytes <= MAX_PROFILE &&
           (unsigned)reply->format < LK_FORMAT_COUNT && layout->shrink == 0 &&
           MIN(layout->size.width, layout->size.height) > 0 &&
           MAX(layout->size.width, layout->size.height) <= side && (unsigned)layout->alpha <= 1 &&
           (layout->colours == LK_GREY || layout->colours == LK_RGB || layout->colours == LK_CMYK);
}

static bool fail_as_told(const lk_error *told, lk_error *error)
{
    bool may_pass = told->status == LK_ERROR_IO || told->status == LK_ERROR_ABSENT;
    return lk_fail(error, may_pass ? told->status : LK_ERROR_INPUT, "%.*s",
                   (int)sizeof told->message, told->message);
}

static bool receive_raster(int socket, const lk_reply *reply, lk_raster *raster)
{
    size_t size = lk_area(reply->layout.size) * lk_channels(&reply->layout);
    void *profile = g_malloc(reply->bytes);
    raster->layout = reply->layout;
    raster->layout.warning[sizeof raster->layout.warning - 1] = '\0';
    raster->pixels = g_malloc(size);
    raster->profile = profile ? g_bytes_new_take(profile, reply->bytes) : nullptr;
    return lk_wire_receive(socket, raster->pixels, size) &&
           lk_wire_receive(socket, profile, reply->bytes);
}

/* Sends the request and waits for the last reply, holding a place at the gate if asked to. */
static bool converse(lk_helper *helper, lk_request request, int file, lk_reply *reply,
                     lk_error *error)
{
    if (!lk_wire_send_request(helper->socket, request, file) ||
        !lk_wire_receive(helper->socket, reply, sizeof *reply))
        return fail_as_lost(helper, error);
    if (reply->kind != LK_REPLY_ROOM)
        return true;

    uint64_t bytes = reply->bytes;
    if (!lk_gate_enter(reply->layout.original.width, reply->layout.original.height, bytes, error)) {
        end_process(helper);
        return false;
    }
    bool replied = (lk_wire_send(helper->socket, "", 1) &&
                    lk_wire_receive(helper->socket, reply, sizeof *reply)) ||
                   fail_as_lost(helper, error);
    lk_gate_leave(bytes);
    return replied;
}

bool lk_helper_decode(lk_helper *helper, int file, int side, lk_format *format, lk_raster *raster,
                      lk_error *error)
{
    lk_reply reply;
    if ((!helper->pid && !start(helper, error)) ||
        !converse(helper, (lk_request){*format, side}, file, &reply, error))
        return false;
    if (reply.kind == LK_REPLY_FAILURE)
        return fail_as_told(&reply.error, error);
    if (!is_sound(&reply, side)) {
        end_process(helper);
        return lk_fail(error, LK_ERROR_INPUT, "the decoder gave a senseless answer");
    }
    *format = reply.format;
    return receive_raster(helper->socket, &reply, raster) || fail_as_lost(helper, error);
}

bool lk_helper_decode_mesh(lk_helper *helper, int file, lk_request request, lk_raster *raster,
                           lk_surface *surface, lk_error *error)
{
    return lk_helper_decode(helper, file, request.side, &request.format, raster, error) &&
           (lk_wire_receive(helper->socket, surface, sizeof *surface) ||
            fail_as_lost(helper, error));
}
