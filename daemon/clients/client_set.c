/* The life of a connection, taking turns, and back-pressure. */
#include "daemon/clients/client_set.h"

#include <stdlib.h>
#include <unistd.h>

/* Past any of these, a client's requests stay in its socket. */
enum { MAX_UNSENT_BYTES = 1 << 20, MAX_PENDING_REPLIES = 128, MAX_PENDING_BYTES = 32 << 20 };

/* Pending replies outlast their connections, so a user's have a limit of their own. */
enum { MAX_USER_PENDING_REPLIES = 8192 };

/* After either of these, the other clients have their turn. */
enum { TURN_FRAMES = 128, TURN_BYTES = 1 << 20 };

static uint64_t now_ms(const ClientSet *set)
{
    return uv_now(set->config.loop);
}

static void dequeue(Client *client)
{
    if (client->queue) {
        TAILQ_REMOVE(client->queue, client, in_queue);
        client->queue = NULL;
    }
}

static void move_to(ClientQueue *queue, Client *client)
{
    dequeue(client);
    TAILQ_INSERT_TAIL(queue, client, in_queue);
    client->queue = queue;
}

static void move_all_to(ClientQueue *queue, ClientQueue *from)
{
    while (!TAILQ_EMPTY(from)) {
        move_to(queue, TAILQ_FIRST(from));
    }
}

/* ---- Closing ---- */

static void free_if_unused(Client *client)
{
    if (client->handle_closed && client->pending_replies == 0) {
        free(client);
    }
}

static void on_handle_closed(uv_handle_t *handle)
{
    Client *client = handle->data;
    client->handle_closed = true;
    free_if_unused(client);
}

static void close_client(Client *client)
{
    client->closed = true;
    dequeue(client);
    budget_remove(&client->set->budget, client);
    for (int i = 0; i < PROTOCOL_PRIORITY_COUNT; i++) {
        lane_abandon(client->lanes[i]);
    }
    stream_flush(&client->channel.stream);
    uv_close((uv_handle_t *)&client->channel.poll, on_handle_closed);
    stream_destroy(&client->channel.stream);
}

/* With no cause it closes in silence, which clients take as a reason to connect again. */
static void drop(Client *client, const char *cause)
{
    client->set->dropped++;
    /* Behind unread replies it would not arrive, and only make their buffer grow. */
    if (cause && buffer_size(&client->channel.stream.out) == 0) {
        client_send_error(client, 0, PROTOCOL_FAILED, cause);
    }
    close_client(client);
}

/* After the client's buffers have changed. It may close any client. */
static void limit_buffers(Client *client)
{
    ClientSet *set = client->set;
    budget_count_buffers(&set->budget, client);
    for (Client *excess; (excess = budget_excess_buffers(&set->budget, now_ms(set)));) {
        drop(excess, "too much memory is held by unfinished requests and unread replies");
    }
}

static void limit_connections(Client *newcomer)
{
    ClientSet *set = newcomer->set;
    Client *excess = budget_excess_connection(&set->budget, now_ms(set));
    if (excess) {
        bool idle = excess != newcomer && !excess->pending_replies && !client_held_bytes(excess);
        drop(excess, idle ? NULL : "too many connections");
    }
}

/* ---- Turns ---- */

static bool has_room(Client *client)
{
    if (client_unsent_bytes(client) >= MAX_UNSENT_BYTES) {
        stream_flush(&client->channel.stream);
    }
    return client_unsent_bytes(client) < MAX_UNSENT_BYTES &&
           client->pending_replies < MAX_PENDING_REPLIES &&
           client->pending_bytes < MAX_PENDING_BYTES;
}

/* False if the frame has to wait where it is. */
static bool take_frame(Client *client, const Frame *frame)
{
    Stream *stream = &client->channel.stream;
    if (frame->error) {
        /* Only a header that we understand has an id. */
        uint32_t id = frame->error == PROTOCOL_TOO_LARGE ? frame->header.id : 0;
        client_send_error(client, id, frame->error, NULL);
        client_stop_input(client);
        buffer_free(&stream->in);
        stream->ended = true;
        return true;
    }
    const ClientSetConfig *config = &client->set->config;
    if (!config->handle(config->owner, client, frame)) {
        return false;
    }
    stream_consume(stream, frame);
    return true;
}

/* Takes frames for one turn. True if it leaves one for later. */
static bool take_turn(Client *client)
{
    ClientSet *set = client->set;
    client->turn_bytes = 0;
    Frame frame;
    for (int taken = 0; stream_peek(&client->channel.stream, &frame); taken++) {
        if (!has_room(client)) {
            return true;
        }
        if (taken == TURN_FRAMES || client->turn_bytes >= TURN_BYTES) {
            move_to(&set->yielded, client);
            return true;
        }
        if (!take_frame(client, &frame)) {
            move_to(taken > 0 ? &set->blocked_again : &set->blocked, client);
            return true;
        }
        client->progress_ms = now_ms(set);
    }
    return false;
}

void client_end_turn(Client *client)
{
    client->turn_bytes = TURN_BYTES;
}

static void serve(void *owner)
{
    Client *client = owner;
    ClientSet *set = client->set;
    dequeue(client);
    set->config.on_activity(set->config.owner);
    if (client->idle) {
        client->progress_ms = now_ms(set);
    }
    set->serving = true;
    bool held_back = take_turn(client);
    set->serving = false;

    size_t unsent = client_unsent_bytes(client);
    channel_watch(&client->channel, !held_back);
    client->idle = client_held_bytes(client) == 0;
    bool has_left = client->channel.stream.broken;
    if (has_left) {
        client_stop_input(client); /* what it sent is still carried out, for its next launch */
    }
    if ((has_left || client->pending_replies == 0) && client_is_drained(client)) {
        close_client(client);
        return;
    }
    if (held_back && !client->queue && client_unsent_bytes(client) < unsent) {
        move_to(&set->yielded, client); /* that flush may have made room */
    }
    limit_buffers(client);
}

bool client_set_serve(ClientSet *set)
{
    move_all_to(&set->ready, &set->yielded);
    while (!TAILQ_EMPTY(&set->ready)) {
        serve(TAILQ_FIRST(&set->ready));
    }
    return !TAILQ_EMPTY(&set->yielded);
}

void client_set_unblock(ClientSet *set)
{
    /* The new room is theirs before it is that of those who were just answered. */
    move_all_to(&set->blocked, &set->blocked_again);
    if (!TAILQ_EMPTY(&set->blocked)) {
        move_all_to(&set->blocked, &set->ready);
        move_all_to(&set->ready, &set->blocked);
    }
}

/* ---- Pending replies ---- */

bool pending_reply_has_room(const Client *client)
{
    return client->user->pending_replies < MAX_USER_PENDING_REPLIES;
}

PendingReply pending_reply_begin(Client *client, uint32_t id, size_t bytes)
{
    client->pending_replies++;
    client->user->pending_replies++;
    client->pending_bytes += bytes;
    return (PendingReply){.client = client, .id = id, .bytes = bytes};
}

void pending_reply_end(PendingReply reply)
{
    Client *client = reply.client;
    ClientSet *set = client->set;
    client->pending_replies--;
    client->pending_bytes -= reply.bytes;
    if (client->user->pending_replies-- == MAX_USER_PENDING_REPLIES) {
        client_set_unblock(set);
    }
    if (client->closed) {
        free_if_unused(client);
        return;
    }
    move_to(&set->ready, client);
    /* At once, since one result may be about to be copied for a thousand clients. */
    if (!set->serving) {
        client->progress_ms = now_ms(set);
        limit_buffers(client);
    }
}

/* ---- The set ---- */

void client_set_init(ClientSet *set, const ClientSetConfig *config)
{
    *set = (ClientSet){.config = *config};
    budget_init(&set->budget, config->workers);
    TAILQ_INIT(&set->ready);
    TAILQ_INIT(&set->yielded);
    TAILQ_INIT(&set->blocked);
    TAILQ_INIT(&set->blocked_again);
}

static bool create_lanes(Client *client)
{
    for (int i = 0; i < PROTOCOL_PRIORITY_COUNT; i++) {
        client->lanes[i] = lane_create(&client->user->shares[i]);
        if (!client->lanes[i]) {
            return false;
        }
    }
    return true;
}

void client_set_accept(ClientSet *set, int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    bool known = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    User *user = known ? user_find(set->config.users, peer.uid) : NULL;
    Client *client = user ? malloc(sizeof *client) : NULL;
    if (!client) {
        close(fd);
        return;
    }
    *client = (Client){
        .set = set, .user = user, .pid = peer.pid, .idle = true, .progress_ms = now_ms(set)};
    if (!channel_open(&client->channel, set->config.loop, fd, client, serve)) {
        free(client);
        return;
    }
    budget_add(&set->budget, client);
    if (!set->config.serves_every_user && user->uid != geteuid()) {
        client_send_error(client, 0, PROTOCOL_DENIED, "this daemon is another user's");
        close_client(client);
    } else if (!create_lanes(client)) {
        client_send_out_of_memory(client, 0);
        close_client(client);
    } else {
        channel_watch(&client->channel, true);
        limit_connections(client);
    }
}

void client_set_stop_input(ClientSet *set)
{
    for (Client *each = LIST_FIRST(&set->budget.clients); each; each = LIST_NEXT(each, in_set)) {
        client_stop_input(each);
    }
}

bool client_set_is_drained(const ClientSet *set)
{
    const Client *each = LIST_FIRST(&set->budget.clients);
    while (each && client_is_drained(each)) {
        each = LIST_NEXT(each, in_set);
    }
    return !each;
}
