/* The life of a connection, and back-pressure. */
#include "daemon/connection.h"

#include "daemon/commands.h"
#include "daemon/requests.h"
#include "daemon/server.h"

#include <stdlib.h>
#include <unistd.h>

/* Past any of these, a connection's requests stay in its socket. */
enum { MAX_UNSENT_BYTES = 1 << 20, MAX_WAITERS = 128, MAX_WAITING_BYTES = 32 << 20 };

/* Waiters outlast their connections, so a user's have a limit of their own. */
enum { MAX_USER_WAITERS = 8192 };

/* After either of these, the other connections have their turn. */
enum { TURN_FRAMES = 128, TURN_BYTES = 1 << 20 };

void connection_init_lines(Server *server)
{
    Lines *lines = &server->lines;
    TAILQ_INIT(&lines->woken);
    TAILQ_INIT(&lines->yielded);
    TAILQ_INIT(&lines->stalled);
    TAILQ_INIT(&lines->restalled);
    uv_idle_init(&server->loop, &lines->keep_awake);
}

static void leave_line(Connection *connection)
{
    if (connection->line) {
        TAILQ_REMOVE(connection->line, connection, in_line);
        connection->line = NULL;
    }
}

static void move_to(ConnectionLine *line, Connection *connection)
{
    leave_line(connection);
    TAILQ_INSERT_TAIL(line, connection, in_line);
    connection->line = line;
}

static void move_all_to(ConnectionLine *line, ConnectionLine *from)
{
    while (!TAILQ_EMPTY(from)) {
        move_to(line, TAILQ_FIRST(from));
    }
}

static void free_if_unused(Connection *connection)
{
    if (connection->handle_closed && connection->waiters == 0) {
        free(connection);
    }
}

static void on_handle_closed(uv_handle_t *handle)
{
    Connection *connection = handle->data;
    connection->handle_closed = true;
    free_if_unused(connection);
}

void connection_close(Connection *connection)
{
    connection->closed = true;
    leave_line(connection);
    LIST_REMOVE(connection, in_server);
    budget_release(connection);
    for (int i = 0; i < SERVER_POOL_COUNT; i++) {
        lane_abandon(connection->lanes[i]);
    }
    stream_flush(&connection->channel.stream);
    uv_close((uv_handle_t *)&connection->channel.poll, on_handle_closed);
    stream_destroy(&connection->channel.stream);
}

void connection_stop_input(Connection *connection)
{
    shutdown(connection->channel.stream.fd, SHUT_RD);
}

static size_t unsent_bytes(const Stream *stream)
{
    return stream->broken ? 0 : buffer_size(&stream->out);
}

bool connection_is_drained(const Connection *connection)
{
    const Stream *stream = &connection->channel.stream;
    Frame frame;
    return stream->ended && !unsent_bytes(stream) && !stream_peek(stream, &frame);
}

static bool has_room(Connection *connection)
{
    Stream *stream = &connection->channel.stream;
    if (unsent_bytes(stream) >= MAX_UNSENT_BYTES) {
        stream_flush(stream);
    }
    return unsent_bytes(stream) < MAX_UNSENT_BYTES && connection->waiters < MAX_WAITERS &&
           connection->waiting_bytes < MAX_WAITING_BYTES;
}

/* False if the frame has to wait where it is. */
static bool take_frame(Connection *connection, const Frame *frame)
{
    Stream *stream = &connection->channel.stream;
    if (frame->error) {
        /* Only a header that we understand has an id. */
        uint32_t id = frame->error == PROTOCOL_TOO_LARGE ? frame->header.id : 0;
        connection_send_error(connection, id, frame->error, NULL);
        connection_stop_input(connection);
        buffer_free(&stream->in);
        stream->ended = true;
        return true;
    }
    if (frame->header.flags != 0) {
        connection_send_error(connection, frame->header.id, PROTOCOL_UNSUPPORTED, NULL);
    } else if (frame->header.type == PROTOCOL_OPTIMIZE ? !requests_handle(connection, frame)
                                                       : !commands_handle(connection, frame)) {
        return false;
    }
    stream_consume(stream, frame);
    return true;
}

/* Takes frames for one turn. True if it leaves one, for which it then stands in line or waits. */
static bool take_turn(Connection *connection)
{
    Lines *lines = &connection->server->lines;
    lines->turn_bytes = 0;
    Frame frame;
    for (int taken = 0; stream_peek(&connection->channel.stream, &frame); taken++) {
        if (!has_room(connection)) {
            return true;
        }
        if (taken == TURN_FRAMES || lines->turn_bytes >= TURN_BYTES) {
            move_to(&lines->yielded, connection);
            return true;
        }
        if (!take_frame(connection, &frame)) {
            move_to(taken > 0 ? &lines->restalled : &lines->stalled, connection);
            return true;
        }
        connection->progress_ms = uv_now(&connection->server->loop);
    }
    return false;
}

void connection_end_turn(Connection *connection)
{
    connection->server->lines.turn_bytes = TURN_BYTES;
}

static void serve(void *owner)
{
    Connection *connection = owner;
    Server *server = connection->server;
    Stream *stream = &connection->channel.stream;
    leave_line(connection);
    server_note_activity(server);
    if (connection->at_rest) {
        connection->progress_ms = uv_now(&server->loop);
    }
    server->lines.serving = true;
    bool held_back = take_turn(connection);
    server->lines.serving = false;

    size_t unsent = unsent_bytes(stream);
    channel_watch(&connection->channel, !held_back);
    connection->at_rest = buffer_size(&stream->in) + buffer_size(&stream->out) == 0;
    if (stream->broken) {
        /* The requests of a client that gave up are still carried out, for its next launch. */
        connection_stop_input(connection);
    }
    if ((stream->broken || connection->waiters == 0) && connection_is_drained(connection)) {
        connection_close(connection);
        return;
    }
    if (held_back && !connection->line && unsent_bytes(stream) < unsent) {
        move_to(&server->lines.yielded, connection); /* that flush may have made room */
    }
    budget_settle(connection);
}

static void wake_yielded(uv_idle_t *handle)
{
    Lines *lines = &((Server *)handle->loop->data)->lines;
    move_all_to(&lines->woken, &lines->yielded);
    uv_idle_stop(handle);
}

void connection_serve_woken(Server *server)
{
    Lines *lines = &server->lines;
    while (!TAILQ_EMPTY(&lines->woken)) {
        serve(TAILQ_FIRST(&lines->woken));
    }
    if (!TAILQ_EMPTY(&lines->yielded)) {
        uv_idle_start(&lines->keep_awake, wake_yielded);
    }
}

void connection_wake_stalled(Server *server)
{
    /* The new room is theirs before it is that of those who were just answered. */
    Lines *lines = &server->lines;
    move_all_to(&lines->stalled, &lines->restalled);
    if (!TAILQ_EMPTY(&lines->stalled)) {
        move_all_to(&lines->stalled, &lines->woken);
        move_all_to(&lines->woken, &lines->stalled);
    }
}

static bool create_lanes(Connection *connection)
{
    for (int i = 0; i < SERVER_POOL_COUNT; i++) {
        connection->lanes[i] = lane_create(&connection->user->shares[i]);
        if (!connection->lanes[i]) {
            return false;
        }
    }
    return true;
}

void connection_accept(Server *server, int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    bool known = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    User *user = known ? user_find(&server->users, peer.uid) : NULL;
    Connection *connection = user ? calloc(1, sizeof *connection) : NULL;
    if (!connection) {
        close(fd);
        return;
    }
    if (!channel_open(&connection->channel, &server->loop, fd, connection, serve)) {
        free(connection);
        return;
    }
    connection->server = server;
    connection->user = user;
    connection->pid = peer.pid;
    connection->at_rest = true;
    connection->progress_ms = uv_now(&server->loop);
    LIST_INSERT_HEAD(&server->connections, connection, in_server);
    budget_add(connection);
    if (!server->config->system && user->uid != geteuid()) {
        connection_send_error(connection, 0, PROTOCOL_DENIED, "this daemon is another user's");
        connection_close(connection);
    } else if (!create_lanes(connection)) {
        connection_send_error(connection, 0, PROTOCOL_FAILED, "out of memory");
        connection_close(connection);
    } else {
        channel_watch(&connection->channel, true);
        budget_admit(connection);
    }
}

void connection_send_result(Connection *connection, uint32_t id, const ProtocolResult *result,
                            StoreParts code)
{
    ProtocolResult described = *result;
    described.code.size = code.size;
    connection->server->lines.turn_bytes += code.size;
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_result(head, id, &described);
    stream_send(&connection->channel.stream, (ProtocolBytes){head, size}, code);
}

void connection_send(Connection *connection, ProtocolType type, uint32_t id, ProtocolBytes body)
{
    uint8_t head[PROTOCOL_HEADER_SIZE];
    ProtocolHeader header = {.type = type, .id = id, .size = (uint32_t)body.size};
    protocol_encode_header(head, &header);
    stream_send_bytes(&connection->channel.stream, (ProtocolBytes){head, sizeof head}, body);
}

void connection_send_error(Connection *connection, uint32_t id, ProtocolError error,
                           const char *message)
{
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    const char *text = message ? message : protocol_error_text(error);
    size_t size = protocol_encode_error(frame, id, error, text);
    stream_send(&connection->channel.stream, (ProtocolBytes){frame, size}, (StoreParts){0});
}

bool waiter_has_room(const Connection *connection)
{
    return connection->user->waiters < MAX_USER_WAITERS;
}

Waiter *waiter_create(Connection *connection, uint32_t id, size_t bytes)
{
    Waiter *waiter = malloc(sizeof *waiter);
    if (!waiter) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
        return NULL;
    }
    *waiter = (Waiter){.connection = connection, .id = id, .bytes = bytes};
    connection->waiters++;
    connection->user->waiters++;
    connection->waiting_bytes += bytes;
    return waiter;
}

void waiter_destroy(Waiter *waiter)
{
    Connection *connection = waiter->connection;
    connection->waiters--;
    connection->waiting_bytes -= waiter->bytes;
    free(waiter);
    Server *server = connection->server;
    if (connection->user->waiters-- == MAX_USER_WAITERS) {
        connection_wake_stalled(server);
    }
    if (connection->closed) {
        free_if_unused(connection);
        return;
    }
    move_to(&server->lines.woken, connection);
    /* At once, since one result may be about to be copied for a thousand waiters. */
    if (!server->lines.serving) {
        connection->progress_ms = uv_now(&server->loop);
        budget_settle(connection);
    }
}
