/* spvcache-replay: does what its parent asks over standard input, one request at a time. */
#include "replay/gpu.h"
#include "replay/layer.h"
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
    Replayer *replayer;
    ObjectId device;
    unsigned first_megabytes;
} Child;

static void change_device(Child *child, ObjectId device, ReplayOutcome *outcome)
{
    parent_tell(WIRE_OPENING);
    replayer_close(child->replayer);
    child->device = device;
    child->replayer = replayer_open(&child->setup, child->tally, device, outcome);
    if (child->replayer)
        parent_send(&(WireReply){.type = WIRE_OPENED, .driver = replayer_driver(child->replayer)});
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
    uint64_t start = watchdog_microseconds();
    WireReply reply = {.type = WIRE_OUTCOME};
    if (!child->replayer || child->device != use->device)
        change_device(child, use->device, &reply.outcome);
    if (child->replayer)
        reply.outcome = replayer_replay(child->replayer, use->id, use->type == WIRE_LOCAL_USE);
    reply.outcome.flags |= has_grown(child) ? REPLAY_WANTS_RESTART : 0;
    reply.outcome.microseconds = (uint32_t)(watchdog_microseconds() - start);
    parent_send(&reply);
}

static void identify(const Child *child)
{
    Gpu gpu;
    gpu_open(&gpu, &(VkInstanceCreateInfo){0}, true, &child->setup.gpu);
    parent_send(&(WireReply){.type = WIRE_DRIVER, .driver = gpu_driver(&gpu)});
    gpu_close(&gpu);
}

static bool serve(Child *child)
{
    WireRequest request;
    parent_read(&request, sizeof request);
    watchdog_begin_task(&child->watchdog);
    if (request.type == WIRE_USE || request.type == WIRE_LOCAL_USE)
        replay(child, &request);
    else if (request.type == WIRE_IDENTIFY)
        identify(child);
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
    watchdog_start(&child.watchdog, &child.setup);
    while (serve(&child))
        continue;
    replayer_close(child.replayer);
    parent_tell(WIRE_FINISHED);
    return EXIT_SUCCESS;
}
