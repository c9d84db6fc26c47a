/* It starts no daemon, and keeps no connection that would hold one. */
#include "tools/stats/snapshot.h"

#include "clients/lib/control.h"
#include "protocol/totals.h"
#include "settings/settings.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/input.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool ask(SpvcacheClient *client, ProtocolType type, char **block, ProtocolBytes *answer,
                Attempt *attempt)
{
    ControlReply reply;
    *attempt = daemon_attempt(DAEMON_BRIEF_MS);
    bool answered = control_fetch_stats(client, type, &reply, attempt);
    *block = reply.body;
    *answer = (ProtocolBytes){reply.body, reply.size};
    return answered;
}

static void read_saved_totals(Snapshot *snapshot)
{
    Settings settings;
    settings_load(&settings, NULL);
    if (settings.cache_dir[0] == '\0')
        return;
    char *path = alloc_format("%s/" TOTALS_FILE_NAME, settings.cache_dir, (uint32_t)geteuid());
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == geteuid()) {
        Input input = {0};
        char *error = input_read(path, &input);
        snapshot->blocks[0] = input.bytes;
        TotalsVerdict verdict =
            totals_decode((ProtocolBytes){input.bytes, input.size}, &snapshot->totals);
        if (error)
            text_complain("%s: %s", path, error);
        else if (verdict != TOTALS_WHOLE)
            text_complain("%s is %s", path,
                          verdict == TOTALS_NEWER ? "of a newer release" : "damaged");
        free(error);
    }
    free(path);
}

void snapshot_take(Snapshot *snapshot)
{
    *snapshot = (Snapshot){0};
    Attempt attempt;
    SpvcacheClient *client = daemon_open_client(DAEMON_BRIEF_MS);
    bool answered =
        ask(client, PROTOCOL_STATS, &snapshot->blocks[0], &snapshot->current, &attempt) &&
        ask(client, PROTOCOL_TOTALS, &snapshot->blocks[1], &snapshot->totals, &attempt);
    spvcache_close(client);
    if (!answered)
        snapshot_release(snapshot);
    snapshot->history = history_read();
    snapshot->answered = answered;
    snapshot->failure = attempt;
    if (snapshot_found_no_daemon(snapshot))
        read_saved_totals(snapshot);
}

void snapshot_release(Snapshot *snapshot)
{
    free(snapshot->history.games);
    free(snapshot->blocks[0]);
    free(snapshot->blocks[1]);
    *snapshot = (Snapshot){0};
}

bool snapshot_found_no_daemon(const Snapshot *snapshot)
{
    return !snapshot->answered && snapshot->failure.status == SPVCACHE_UNAVAILABLE;
}
