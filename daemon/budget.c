/* Counts what connections hold. The user who holds most gives way, with its most stalled one. */
#include "daemon/budget.h"

#include "daemon/server.h"

#include <sys/resource.h>

enum {
    MAX_CONNECTIONS = 4096,
    MAX_BUFFERED_BYTES = 256 << 20,
    SPARE_BYTES = 64 << 20, /* up to here, buffers keep their room for the next request */
    OWN_DESCRIPTORS = 48,   /* the loop, the store while it is copied, a worker that starts */
    DESCRIPTORS_PER_WORKER = 2 * SERVER_POOL_COUNT, /* its socket, and that of one that is ending */
};

void budget_init(Budget *budget, unsigned workers)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0) {
        limit.rlim_cur = limit.rlim_max;
    }
    rlim_t kept = OWN_DESCRIPTORS + (rlim_t)workers * DESCRIPTORS_PER_WORKER;
    rlim_t left = limit.rlim_cur > 2 * kept ? limit.rlim_cur - kept : limit.rlim_cur / 2;
    *budget = (Budget){.max_connections = left < MAX_CONNECTIONS ? left : MAX_CONNECTIONS};
}

static size_t held_bytes(const Connection *connection)
{
    const Stream *stream = &connection->channel.stream;
    return buffer_size(&stream->in) + buffer_size(&stream->out);
}

static double stalled_ms(const Connection *connection)
{
    return (double)(uv_now(&connection->server->loop) - connection->progress_ms) + 1;
}

/* The blames: for each want, how much a connection deserves to be the one that goes. */

static double blame_for_descriptors(const Connection *connection)
{
    return connection->waiters > 0 ? -1 / stalled_ms(connection) : stalled_ms(connection);
}

static double blame_for_memory(const Connection *connection)
{
    size_t held = held_bytes(connection);
    /* Spare room alone puts a connection after all that hold bytes. */
    return held > 0 ? (double)held * stalled_ms(connection)
                    : (double)connection->buffered_bytes - MAX_BUFFERED_BYTES;
}

/* Of equals, the oldest. The user has a connection. */
static Connection *most_to_blame(Server *server, const User *user,
                                 double (*blame)(const Connection *))
{
    Connection *worst = NULL;
    for (Connection *each = LIST_FIRST(&server->connections); each;
         each = LIST_NEXT(each, in_server)) {
        if (each->user == user && (!worst || blame(each) >= blame(worst))) {
            worst = each;
        }
    }
    return worst;
}

/* With no cause it closes in silence, which clients take as a reason to connect again. */
static void drop(Connection *connection, const char *cause)
{
    connection->server->budget.dropped++;
    /* Behind unread replies it would not arrive, and only make their buffer grow. */
    if (cause && buffer_size(&connection->channel.stream.out) == 0) {
        connection_send_error(connection, 0, PROTOCOL_FAILED, cause);
    }
    connection_close(connection);
}

void budget_add(Connection *connection)
{
    connection->user->connections++;
    connection->server->budget.connections++;
}

void budget_admit(Connection *connection)
{
    Server *server = connection->server;
    if (server->budget.connections <= server->budget.max_connections) {
        return;
    }
    const User *greediest = connection->user;
    for (const User *each = server->users; each; each = each->next) {
        greediest = each->connections > greediest->connections ? each : greediest;
    }
    Connection *worst = most_to_blame(server, greediest, blame_for_descriptors);
    bool at_rest = worst != connection && worst->waiters == 0 && held_bytes(worst) == 0;
    drop(worst, at_rest ? NULL : "too many connections");
}

static void count_bytes(Connection *connection, size_t bytes)
{
    size_t change = bytes - connection->buffered_bytes; /* wraps round to subtract */
    connection->buffered_bytes = bytes;
    connection->user->buffered_bytes += change;
    connection->server->budget.buffered_bytes += change;
}

static void count_buffers(Connection *connection)
{
    const Stream *stream = &connection->channel.stream;
    count_bytes(connection, stream->in.capacity + stream->out.capacity);
}

void budget_trim(Connection *connection)
{
    stream_trim(&connection->channel.stream);
    count_buffers(connection);
}

void budget_settle(Connection *connection)
{
    Server *server = connection->server;
    count_buffers(connection);
    if (server->budget.buffered_bytes > SPARE_BYTES) {
        budget_trim(connection);
    }
    while (server->budget.buffered_bytes > MAX_BUFFERED_BYTES) {
        const User *greediest = connection->user;
        for (const User *each = server->users; each; each = each->next) {
            greediest = each->buffered_bytes > greediest->buffered_bytes ? each : greediest;
        }
        Connection *worst = most_to_blame(server, greediest, blame_for_memory);
        if (held_bytes(worst) == 0) {
            budget_trim(worst);
        } else {
            drop(worst, "too much memory is held by unfinished requests and unread replies");
        }
    }
}

void budget_release(Connection *connection)
{
    count_bytes(connection, 0);
    connection->user->connections--;
    connection->server->budget.connections--;
}
