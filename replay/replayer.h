/* Creates pipelines on one device, with what they need, and tells what the driver did. */
#ifndef SPVCACHE_REPLAY_REPLAYER_H
#define SPVCACHE_REPLAY_REPLAYER_H

#include "clients/lib/tally.h"
#include "replay/wire.h"

typedef struct Replayer Replayer;

/* NULL, with an outcome, if the device's object is invalid. */
Replayer *replayer_open(const WireSetup *setup, const Tally *tally, ObjectId device,
                        ReplayOutcome *outcome);

ReplayDriver replayer_driver(const Replayer *replayer);
ReplayOutcome replayer_replay(Replayer *replayer, ObjectId pipeline, bool is_local);

/* Once this returns, the driver has written its cache. Takes NULL. */
void replayer_close(Replayer *replayer);

#endif
