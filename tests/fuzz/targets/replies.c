/* Any bytes as the daemon's answer to each kind of question that the library asks. */
#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "clients/lib/deny.h"
#include "clients/lib/entries.h"
#include "tests/fuzz/targets/peer.h"

#include <sys/stat.h>

enum { TIMEOUT_MS = 60000 };

static void ask_for_modules(SpvcacheClient *client)
{
    static const uint32_t code[] = {0x07230203, 0x10000, 0, 1, 0};
    const SpvcacheRequest plain = {.struct_size = sizeof plain, .code = code, .size = sizeof code};
    SpvcacheRequest requests[] = {plain, plain, plain};
    requests[1].ticket.bytes[0] = 1;
    requests[2].flags = SPVCACHE_NO_CODE;
    SpvcacheResult results[3] = {{.struct_size = sizeof *results}};
    spvcache_get_many(client, requests, results, 3);
    for (SpvcacheResult *result = results; result < results + 3; result++) {
        FUZZ_ASSERT(result->status <= SPVCACHE_CACHE_FULL && result->status != SPVCACHE_TIMED_OUT);
        FUZZ_ASSERT(memchr(result->reason, 0, sizeof result->reason));
        if (result->status != SPVCACHE_OPTIMIZED || result == &results[2])
            FUZZ_ASSERT(result->code == code && result->size == sizeof code);
        FUZZ_ASSERT((uintptr_t)result->code % 4 == 0 && result->size % 4 == 0);
        fuzz_touch(result->code, result->size);
        spvcache_release(result);
    }
}

static void read_stat(void *context, const ProtocolStat *stat)
{
    peer_touch(stat->name);
    peer_touch(stat->text);
    ProtocolBytes row = stat->row;
    for (ProtocolStat cell; row.data && protocol_next_stat(&row, &cell);)
        read_stat(context, &cell);
}

static void ask_for_denials(SpvcacheClient *client, Attempt *attempt)
{
    ControlReply reply;
    if (deny_ask(client, PROTOCOL_DENY_LIST, NULL, &reply, attempt)) {
        ProtocolBytes body = {reply.body, reply.size};
        for (ProtocolDenial denial; protocol_next_denial(&body, &denial);) {
            peer_touch(denial.text);
            peer_touch(denial.application);
            peer_touch(denial.options);
        }
    }
    free(reply.body);
}

static bool read_entry(void *context, const ProtocolEntry *entry)
{
    (void)context;
    peer_touch(entry->reason);
    peer_touch(entry->application);
    peer_touch(entry->options);
    return true;
}

/* With no socket path, it has this one connection and can make no other. */
static SpvcacheClient *client_on(int fd)
{
    SpvcacheConfig config = {
        .struct_size = sizeof config, .socket_path = "", .timeout_ms = TIMEOUT_MS};
    SpvcacheClient *client = spvcache_open(&config);
    Connection *connection = calloc(1, sizeof *connection);
    struct stat status;
    FUZZ_ASSERT(client && connection && fstat(fd, &status) == 0);
    connection->fd = fd;
    connection->owner = getpid();
    connection->inode = status.st_ino;
    client->idle[0] = connection;
    return client;
}

/* The first byte chooses the question. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    Peer peer = peer_create();
    peer_send(peer, data + 1, size - 1);
    shutdown(peer.ours, SHUT_WR);
    SpvcacheClient *client = client_on(peer.theirs);
    Attempt attempt = attempt_begin(TIMEOUT_MS);
    if (data[0] == PROTOCOL_STATS)
        control_stats(client, read_stat, NULL, &attempt);
    else if (data[0] == PROTOCOL_CLEAR)
        control_order(client, PROTOCOL_CLEAR, &attempt);
    else if (data[0] == PROTOCOL_DENY_LIST)
        ask_for_denials(client, &attempt);
    else if (data[0] == PROTOCOL_ENTRIES_LIST)
        entries_ask_list(client, &(ProtocolSelection){0}, read_entry, NULL, &attempt);
    else
        ask_for_modules(client);
    spvcache_close(client);
    close(peer.ours);
    return 0;
}
