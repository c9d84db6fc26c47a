/* The life of a connection, and back-pressure. */
#include "daemon/connection.h"

#include "daemon/commands.h"
#include "daemon/requests.h"
#include "daemon/server.h"

#include <stdlib.h>
#include <unistd.h>

/* Past any of these, a connection's requests stay in its socket. */
enum { MAX_UNSENT_BYTES = 1 << 20, MAX_WAITERS = 128, MAX_WAITING_BYTES = 32 << 20 };

static void unlist(Connection *connection)
{
    if (connection->listed) {
        LIST_REMOVE(connection, in_list);
        connection->listed = false;
    }
}

static void move_to(ConnectionList *list, Connection *connection)
{
    unlist(connection);
    LIST_INSERT_HEAD(list, connection, in_list);
    connection->listed = true;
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
    unlist(connection);
    LIST_REMOVE(connection, in_server);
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
    } else if (frame->header.type != PROTOCOL_OPTIMIZE) {
        commands_handle(connection, frame);
    } else if (!requests_handle(connection, frame)) {
        move_to(&connection->server->stalled, connection);
        return false;
    }
    stream_consume(stream, frame);
    return true;
}

static void serve(void *owner)
{
    Connection *connection = owner;
    Stream *stream = &connection->channel.stream;
    unlist(connection);
    server_note_activity(connection->server);
    Frame frame;
    bool held_back;
    do {
        held_back = stream_peek(stream, &frame);
    } while (held_back && has_room(connection) && take_frame(connection, &frame));

    size_t unsent = unsent_bytes(stream);
    channel_watch(&connection->channel, !held_back);
    if (stream->broken) {
        /* The requests of a client that gave up are still carried out, for its next launch. */
        connection_stop_input(connection);
    }
    if ((stream->broken || connection->waiters == 0) && connection_is_drained(connection)) {
        connection_close(connection);
    } else if (held_back && unsent_bytes(stream) < unsent) {
        move_to(&connection->server->woken, connection); /* that flush may have made room */
    }
}

void connection_serve_woken(Server *server)
{
    while (!LIST_EMPTY(&server->woken)) {
        serve(LIST_FIRST(&server->woken));
    }
}

void connection_wake_stalled(Server *server)
{
    while (!LIST_EMPTY(&server->stalled)) {
        move_to(&server->woken, LIST_FIRST(&server->stalled));
    }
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
    LIST_INSERT_HEAD(&server->connections, connection, in_server);
    if (server->config->system || user->uid == geteuid()) {
        channel_watch(&connection->channel, true);
    } else {
        connection_send_error(connection, 0, PROTOCOL_DENIED, "this daemon is another user's");
        connection_close(connection);
    }
}

void connection_send_result(Connection *connection, uint32_t id, const ProtocolResult *result,
                            StoreParts code)
{
    ProtocolResult described = *result;
    described.code.size = code.size;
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

Waiter *waiter_create(Connection *connection, uint32_t id, size_t bytes)
{
    Waiter *waiter = malloc(sizeof *waiter);
    if (!waiter) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
        return NULL;
    }
    *waiter = (Waiter){.connection = connection, .id = id, .bytes = bytes};
    connection->waiters++;
    connection->waiting_bytes += bytes;
    return waiter;
}

void waiter_destroy(Waiter *waiter)
{
    Connection *connection = waiter->connection;
    connection->waiters--;
    connection->waiting_bytes -= waiter->bytes;
    free(waiter);
    if (connection->closed) {
        free_if_unused(connection);
    } else {
        move_to(&connection->server->woken, connection);
    }
}
