/* The requests that are not for a module: statistics, flush, clear, stop, denials and entries. */
#include "daemon/commands.h"

#include "daemon/denials.h"
#include "daemon/entries.h"
#include "daemon/server.h"
#include "daemon/statistics.h"

#include <stdlib.h>

/* A command that has to wait for the store's writer, which it does off the loop. */
typedef struct Chore {
    uv_work_t work;
    Server *server;
    Waiter *waiter;
    uint32_t owner;
    bool clears; /* otherwise it flushes */
    bool succeeded;
} Chore;

static void confirm(Waiter *waiter)
{
    connection_send(waiter->connection, PROTOCOL_DONE, waiter->id, (ProtocolBytes){0});
    waiter_destroy(waiter);
}

static void do_chore(uv_work_t *work)
{
    Chore *chore = work->data;
    Store *store = chore->server->store;
    uint64_t removed;
    chore->succeeded =
        chore->clears ? store_clear(store, chore->owner, &removed) : store_flush(store);
}

static void on_chore_done(uv_work_t *work, int status)
{
    Chore *chore = work->data;
    Waiter *waiter = chore->waiter;
    if (status != 0 || !chore->succeeded) {
        StoreStats store;
        store_stats(chore->server->store, chore->owner, &store);
        connection_send_error(waiter->connection, waiter->id, PROTOCOL_FAILED, store.problem);
        waiter_destroy(waiter);
    } else if (chore->clears) {
        confirm(waiter);
    } else {
        statistics_send_flushed(waiter->connection, waiter->id);
        waiter_destroy(waiter);
    }
    chore->server->chores--;
    free(chore);
}

static void start_chore(Connection *connection, const ProtocolHeader *header)
{
    Server *server = connection->server;
    Waiter *waiter = waiter_create(connection, header->id, 0);
    if (!waiter) {
        return;
    }
    Chore *chore = malloc(sizeof *chore);
    if (!chore) {
        connection_send_error(connection, header->id, PROTOCOL_FAILED, "out of memory");
        waiter_destroy(waiter);
        return;
    }
    *chore = (Chore){.work.data = chore,
                     .server = server,
                     .waiter = waiter,
                     .owner = connection->user->uid,
                     .clears = header->type == PROTOCOL_CLEAR};
    server->chores++;
    uv_queue_work(&server->loop, &chore->work, do_chore, on_chore_done);
}

/* The stop itself may close any connection, so it begins only when no frame is in use. */
static void ask_to_stop(Connection *connection, uint32_t id)
{
    if (!user_runs_the_daemon(connection->user)) {
        connection_send_error(connection, id, PROTOCOL_DENIED,
                              "only root can stop the system-wide daemon");
        return;
    }
    Waiter *waiter = waiter_create(connection, id, 0);
    if (waiter) {
        SLIST_INSERT_HEAD(&connection->server->stop_waiters, waiter, next);
    }
}

void commands_confirm_stop(Server *server)
{
    for (Waiter *waiter; (waiter = SLIST_FIRST(&server->stop_waiters));) {
        SLIST_REMOVE_HEAD(&server->stop_waiters, next);
        confirm(waiter);
    }
}

static bool grant_turn(Connection *connection, uint32_t id)
{
    Throttle *throttle = &connection->server->throttle;
    if (throttle_must_wait(throttle)) {
        return false;
    }
    throttle_watch(throttle, connection->pid);
    connection_send(connection, PROTOCOL_DONE, id, (ProtocolBytes){0});
    return true;
}

bool commands_handle(Connection *connection, const Frame *frame)
{
    uint32_t id = frame->header.id;
    if (frame->header.type > PROTOCOL_STOP && !waiter_has_room(connection)) {
        return false;
    }
    if (frame->header.type >= PROTOCOL_DENY_ADD && frame->header.type <= PROTOCOL_DENY_GET) {
        return denials_handle(connection, frame);
    }
    if (frame->header.type >= PROTOCOL_ENTRIES_LIST &&
        frame->header.type <= PROTOCOL_ENTRIES_REMOVE) {
        return entries_handle(connection, frame);
    }
    /* A body could narrow a command, and a narrowed clear must never clear everything. */
    switch (frame->body.size == 0 ? frame->header.type : PROTOCOL_ERROR) {
    case PROTOCOL_STATS:
        statistics_send(connection, id);
        connection_end_turn(connection); /* it looks at every result that waits for the disk */
        break;
    case PROTOCOL_CLEAR:
    case PROTOCOL_FLUSH:
        start_chore(connection, &frame->header);
        break;
    case PROTOCOL_TOTALS:
        totals_send(connection, id);
        connection_end_turn(connection);
        break;
    case PROTOCOL_ZERO:
        return totals_zero(connection, id);
    case PROTOCOL_TURN:
        return grant_turn(connection, id);
    case PROTOCOL_STOP:
        ask_to_stop(connection, id);
        break;
    default:
        connection_send_error(connection, id, PROTOCOL_UNSUPPORTED, NULL);
    }
    return true;
}
