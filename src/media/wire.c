#include "media/wire.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool lk_wire_send(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += MAX(sent, 0);
    }
    return true;
}

bool lk_wire_receive(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)bytes + done, size - done, 0);
        if (got == 0)
            errno = EPIPE;
        if (got <= 0 && errno != EINTR)
            return false;
        done += MAX(got, 0);
    }
    return true;
}

/* A message with space for one file descriptor. */
typedef struct {
    struct msghdr message;
    struct iovec body;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} envelope;

static struct cmsghdr *address(envelope *e, lk_request *request)
{
    *e = (envelope){
        .message = {.msg_iov = &e->body,
                    .msg_iovlen = 1,
                    .msg_control = e->control,
                    .msg_controllen = sizeof e->control},
        .body = {request, sizeof *request},
    };
    return (struct cmsghdr *)e->control;
}

bool lk_wire_send_request(int socket, lk_request request, int file)
{
    envelope e;
    struct cmsghdr *rights = address(&e, &request);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof file);
    memcpy(CMSG_DATA(rights), &file, sizeof file);
    return TEMP_FAILURE_RETRY(sendmsg(socket, &e.message, MSG_NOSIGNAL)) == sizeof request;
}

int lk_wire_receive_request(int socket, lk_request *request)
{
    envelope e;
    const struct cmsghdr *rights = address(&e, request);
    int file = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &e.message, MSG_CMSG_CLOEXEC)) == sizeof *request &&
        rights->cmsg_type == SCM_RIGHTS)
        memcpy(&file, CMSG_DATA(rights), sizeof file);
    return file;
}
