/* An engine, as C or C++: writes its input as the daemon serves it, if the library agrees. */
#include <spvcache.h>
#include <spvcache_opt.h>

#include <stdio.h>
#include <string.h>

static uint32_t words[1 << 16];
static SpvcacheRequest request;
static SpvcacheResult served;
static SpvcacheOptRequest own_request;
static SpvcacheOptResult own;

int main(void)
{
    request.struct_size = sizeof request;
    served.struct_size = sizeof served;
    own_request.struct_size = sizeof own_request;
    own.struct_size = sizeof own;
    request.code = words;
    own_request.code = words;
    request.size = own_request.size = fread(words, 1, sizeof words, stdin);

    SpvcacheClient *client = spvcache_open(NULL);
    int agree = spvcache_get(client, &request, &served) == SPVCACHE_OPTIMIZED &&
                spvcache_opt_run(NULL, &own_request, &own) == SPVCACHE_OPT_OPTIMIZED &&
                own.size == served.size && memcmp(own.code, served.code, own.size) == 0;
    if (agree)
        fwrite(served.code, 1, served.size, stdout);
    else
        fprintf(stderr, "daemon: '%s'; library: '%s'\n", served.reason, own.reason);
    spvcache_opt_release(&own);
    spvcache_release(&served);
    spvcache_close(client);
    return !agree;
}
