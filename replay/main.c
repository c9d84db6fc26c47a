/* spvcache-replay: does what its parent asks over standard input, one request at a time. */
#include "replay/database.h"
#include "replay/layer.h"
#include "replay/mesa.h"
#include "replay/parent.h"
#include "replay/replayer.h"
#include "replay/watchdog.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { MOST_GROWTH_MEGABYTES = 384 };

typedef struct Child {
    WireSetup setup;
    const Tally *tally;
    Watchdog watchdog;
    Database database;
    Replayer *replayer;
    ObjectId device;
    unsigned first_megabytes;
} Child;

static void close_device(Child *child)
{
    replayer_close(child->replayer);
    child->replayer = NULL;
    child->database.view = 0;
}

static bool open_device(Child *child, ReplayOutcome *outcome)
{
    close_device(child);
    database_set_variables(&child->database);
    child->replayer = replayer_open(&child->setup, child->tally, child->device, outcome);
    database_restore_variables(&child->database);
    return child->replayer != NULL;
}

static void change_device(Child *child, ObjectId device, ReplayOutcome *outcome)
{
    parent_tell(WIRE_OPENING);
    child->device = device;
    if (!open_device(child, outcome))
        return;
    ReplayDriver driver = replayer_driver(child->replayer);
    /* Only a driver that has started shows which cache it has. */
    bool lacks_view =
        child->database.view == 0 && mesa_is_driver(&driver) && database_find(&child->database);
    if (!lacks_view || open_device(child, outcome))
        parent_send(&(WireReply){.type = WIRE_OPENED, .driver = driver});
}

/* Some drivers keep every pipeline in memory for as long as the device lives. */
static bool has_grown(Child *child)
{
    unsigned megabytes = child->watchdog.resident_megabytes;
    if (child->first_megabytes == 0)
        child->first_megabytes = megabytes;
    return megabytes > child->first_megabytes + MOST_GROWTH_MEGABYTES ||
           megabytes > child->setup.megabytes / 2;
}

static void replay(Child *child, const WireRequest *use)
{
    WireReply reply = {.type = WIRE_OUTCOME};
    if (!child->replayer || child->device != use->device ||
        database_needs_wider_view(&child->database))
        change_device(child, use->device, &reply.outcome);
    uint64_t start = watchdog_microseconds();
    if (child->replayer)
        reply.outcome = replayer_replay(child->replayer, use->id, use->type == WIRE_LOCAL_USE);
    reply.outcome.flags |= has_grown(child) ? REPLAY_WANTS_RESTART : 0;
    reply.outcome.microseconds = (uint32_t)(watchdog_microseconds() - start);
    parent_send(&reply);
}

static void turn_to_checking(Child *child)
{
    close_device(child);
    child->setup.only_checks = true;
    parent_tell(WIRE_SAVED);
}

static bool serve(Child *child)
{
    WireRequest request;
    parent_read(&request, sizeof request);
    watchdog_begin_task(&child->watchdog);
    if (request.type == WIRE_USE || request.type == WIRE_LOCAL_USE)
        replay(child, &request);
    else if (request.type == WIRE_TURN_TO_CHECKING)
        turn_to_checking(child);
    else
        return false;
    watchdog_end_task(&child->watchdog);
    return true;
}

int main(void)
{
    static Child child; /* the watchdog reads it during exit */
    int type = 0;
    if (getsockopt(PARENT_FD, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0) {
        fputs("spvcache-replay is for 'spvcache precompile' to start, over a socket\n", stderr);
        return 2;
    }
    parent_read(&child.setup, sizeof child.setup);
    if (child.setup.version != WIRE_VERSION)
        parent_give_up(REPLAY_NO_DEVICE, "spvcache-replay is of another version than spvcache");
    child.tally = layer_prepare(child.setup.seconds);
    watchdog_start(&child.watchdog, &child.setup, &child.database);
    while (serve(&child))
        continue;
    close_device(&child);
    parent_tell(WIRE_FINISHED);
    return EXIT_SUCCESS;
}
