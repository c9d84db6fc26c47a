/* One client's connection, and the replies that go out on it. */
#ifndef SPVCACHE_DAEMON_CLIENT_H
#define SPVCACHE_DAEMON_CLIENT_H

#include "daemon/channel.h"
#include "daemon/user.h"

#include <sys/queue.h>

typedef struct ClientSet ClientSet;
typedef LIST_HEAD(ClientList, Client) ClientList;
typedef TAILQ_HEAD(ClientQueue, Client) ClientQueue;

typedef struct Client {
    Channel channel;
    ClientSet *set;
    LIST_ENTRY(Client) in_set;
    TAILQ_ENTRY(Client) in_queue;
    ClientQueue *queue; /* the one of its set's that it waits in, if any */
    bool closed;
    bool handle_closed;

    User *user;
    pid_t pid;                            /* 0 if it is in a namespace that we cannot see */
    Lane *lanes[PROTOCOL_PRIORITY_COUNT]; /* in each pool's queue */
    bool found_pool_full;                 /* its next request did */
    bool has_zeroed;                      /* its next request has, and waits until that is saved */

    size_t pending_replies;
    size_t pending_bytes;
    size_t turn_bytes;     /* of code sent in its present turn */
    size_t buffered_bytes; /* as the budget last counted them */
    bool idle;             /* its buffers were empty after its last turn */
    uint64_t progress_ms;  /* when it last ceased to be idle, or had a request taken or answered */
} Client;

/* Of unfinished requests and unread replies. */
size_t client_held_bytes(const Client *client);
/* Of replies that wait for room in the socket, if they can still arrive. */
size_t client_unsent_bytes(const Client *client);
/* True if the client has sent its last request and has every reply that is ready. */
bool client_is_drained(const Client *client);
/* Refuses further bytes. The requests that were already sent are still answered. */
void client_stop_input(Client *client);

/* These send or copy their bytes before they return. On a closed client they do nothing. */
void client_send(Client *client, ProtocolType type, uint32_t id, ProtocolBytes body);
void client_send_result(Client *client, uint32_t id, const ProtocolResult *result);
/* With NULL, the error's own text is the message. */
void client_send_error(Client *client, uint32_t id, ProtocolError error, const char *message);
void client_send_out_of_memory(Client *client, uint32_t id);

#endif
