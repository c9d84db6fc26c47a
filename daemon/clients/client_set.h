/*
 * All the clients. They take turns, and each one's frames go to the owner's handler in order, as
 * fast as it reads the replies.
 */
#ifndef SPVCACHE_DAEMON_CLIENT_SET_H
#define SPVCACHE_DAEMON_CLIENT_SET_H

#include "daemon/clients/budget.h"

typedef struct ClientSetConfig {
    uv_loop_t *loop;
    User **users;
    bool serves_every_user;
    unsigned workers; /* in each pool, whose descriptors clients must not take */
    void *owner;
    /* Replies to the frame, or defers the reply. False, with nothing done, if the frame has to wait
     * for room: it comes again after client_set_unblock. */
    bool (*handle)(void *owner, Client *client, const Frame *frame);
    void (*on_activity)(void *owner);
} ClientSetConfig;

struct ClientSet {
    ClientSetConfig config;
    Budget budget;    /* which has the list of them */
    uint64_t dropped; /* connections that were closed to make room */

    /* Where clients wait for a turn, each in order of arrival. */
    ClientQueue ready;         /* until the loop is about to sleep */
    ClientQueue yielded;       /* they have just had one: until the loop has polled the others */
    ClientQueue blocked;       /* until client_set_unblock */
    ClientQueue blocked_again; /* likewise, but they have just had some room, so after those */
    bool serving;              /* so a frame is in use */
};

void client_set_init(ClientSet *set, const ClientSetConfig *config);
/* Takes the socket, and turns away a peer that this daemon does not serve. */
void client_set_accept(ClientSet *set, int fd);
/* Gives a turn to those that are ready. Call it before the loop polls. True if some want another,
 * so that the loop must not sleep. */
bool client_set_serve(ClientSet *set);
/* There may be room now for the frames that had to wait. */
void client_set_unblock(ClientSet *set);
/* These two are client_stop_input and client_is_drained for all. */
void client_set_stop_input(ClientSet *set);
bool client_set_is_drained(const ClientSet *set);

/* After a costly request: the other clients go before this one's next. */
void client_end_turn(Client *client);

/* A reply that comes later. It keeps its client's memory, even once that is closed. */
typedef struct PendingReply {
    Client *client;
    uint32_t id;
    size_t bytes; /* about what the reply will take */
} PendingReply;

/* False while the client's user has so many that no more should begin. */
bool pending_reply_has_room(const Client *client);
PendingReply pending_reply_begin(Client *client, uint32_t id, size_t bytes);
/* Call it after sending the reply. It may close the client for want of memory. */
void pending_reply_end(PendingReply reply);

#endif
