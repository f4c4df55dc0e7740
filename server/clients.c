#include "clients.h"

#include <sys/socket.h>

struct lk_client {
    GList link;
    GQueue *queue; /* NULL once it has been sent away */
    int socket;
};

static void move(lk_client *client, GQueue *queue)
{
    if (client->queue)
        g_queue_unlink(client->queue, &client->link);
    if (queue)
        g_queue_push_tail_link(queue, &client->link);
    client->queue = queue;
}

/* Every newcomer is strange at first, so strangers go first only when they are the greater crowd.
 * The connection's own thread notices the shutdown, and closes it. */
static void make_room(lk_clients *clients, unsigned most)
{
    GQueue *strange = &clients->queues[LK_CLIENT_STRANGE];
    GQueue *known = &clients->queues[LK_CLIENT_KNOWN];
    guint count = strange->length + known->length + clients->queues[LK_CLIENT_SERVED].length;
    lk_client *oldest = g_queue_peek_head(strange->length >= known->length ? strange : known);
    if (count >= most && oldest) {
        shutdown(oldest->socket, SHUT_RDWR);
        move(oldest, nullptr);
    }
}

lk_client *lk_client_arrive(lk_clients *clients, int socket, unsigned most)
{
    lk_client *client = g_new(lk_client, 1);
    *client = (lk_client){.link.data = client, .socket = socket};
    g_mutex_lock(&clients->lock);
    make_room(clients, most);
    move(client, &clients->queues[LK_CLIENT_STRANGE]);
    g_mutex_unlock(&clients->lock);
    return client;
}

void lk_client_note(lk_clients *clients, lk_client *client, lk_client_state state)
{
    g_mutex_lock(&clients->lock);
    if (client->queue)
        move(client, &clients->queues[state]);
    g_mutex_unlock(&clients->lock);
}

void lk_client_leave(lk_clients *clients, lk_client *client)
{
    g_mutex_lock(&clients->lock);
    move(client, nullptr);
    g_mutex_unlock(&clients->lock);
    g_free(client);
}
