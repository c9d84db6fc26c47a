/* A client's connection: takes its frames in order, as fast as it reads the replies. */
#ifndef SPVCACHE_DAEMON_CONNECTION_H
#define SPVCACHE_DAEMON_CONNECTION_H

#include "daemon/channel.h"
#include "daemon/user.h"

#include <sys/queue.h>

typedef struct Server Server;
typedef TAILQ_HEAD(ConnectionLine, Connection) ConnectionLine;

typedef struct Connection {
    Channel channel;
    LIST_ENTRY(Connection) in_server;
    TAILQ_ENTRY(Connection) in_line;
    ConnectionLine *line; /* the one of the server's that it stands in, if any */
    bool closed;
    bool handle_closed;
    Server *server;
    User *user;
    pid_t pid; /* of the client, or 0 */
    size_t waiters;
    size_t waiting_bytes;
    Lane *lanes[PROTOCOL_WARM_UP + 1]; /* in each pool's queue */
    bool found_pool_full;              /* its next request did */
    size_t buffered_bytes;             /* as the budget last counted them */
    bool at_rest;                      /* its buffers were empty after its last turn */
    uint64_t progress_ms; /* when it last woke from rest, or had a request taken or answered */
} Connection;

typedef LIST_HEAD(ConnectionList, Connection) ConnectionList;

/* A request whose reply comes later. It keeps its connection's memory, even once that is closed. */
typedef struct Waiter {
    SLIST_ENTRY(Waiter) next;
    Connection *connection;
    uint32_t id;
    uint8_t flags;     /* ProtocolRequestFlag bits */
    size_t bytes;      /* about what its reply will take */
    Counts *counts;    /* of its application, if it waits for a job */
    uint64_t start_ns; /* when its request was taken; 0 if that is not timed */
} Waiter;

typedef SLIST_HEAD(WaiterList, Waiter) WaiterList;

/* Where connections wait to be served, each in order of arrival. */
typedef struct Lines {
    ConnectionLine woken;     /* before the loop sleeps */
    ConnectionLine yielded;   /* they have had their turn: after the loop has polled the others */
    ConnectionLine stalled;   /* when there is room in a pool, or the disk has caught up */
    ConnectionLine restalled; /* likewise, but they have just had some, so after those */
    uv_idle_t keep_awake;     /* runs while any has yielded */
    bool serving;             /* so a frame is in use */
    size_t turn_bytes;        /* of code sent in this turn */
} Lines;

void connection_init_lines(Server *server);

/* Takes the socket, and turns away a peer that this daemon does not serve. */
void connection_accept(Server *server, int fd);
/* Sends what the socket will take now, and drops the rest. */
void connection_close(Connection *connection);
/* After a costly request: the other connections go before its next one. */
void connection_end_turn(Connection *connection);
/* Refuses further bytes. The requests that were already sent are still answered. */
void connection_stop_input(Connection *connection);
/* True if the client has sent its last request and has every reply that is ready. */
bool connection_is_drained(const Connection *connection);

/* Serves the connections that were given late replies. For the end of each turn of the loop. */
void connection_serve_woken(Server *server);
/* Wakes those whose next request had found its pool full. */
void connection_wake_stalled(Server *server);

void connection_send_result(Connection *connection, uint32_t id, const ProtocolResult *result,
                            StoreParts code);
void connection_send(Connection *connection, ProtocolType type, uint32_t id, ProtocolBytes body);
/* With NULL, the error's own text is the message. */
void connection_send_error(Connection *connection, uint32_t id, ProtocolError error,
                           const char *message);

/* False while its user has so many that no more should be made. */
bool waiter_has_room(const Connection *connection);
/* Without memory it answers the request with an error and returns NULL. */
Waiter *waiter_create(Connection *connection, uint32_t id, size_t bytes);
/* After its reply has been given to the connection, which may be closed for want of memory. */
void waiter_destroy(Waiter *waiter);

#endif
