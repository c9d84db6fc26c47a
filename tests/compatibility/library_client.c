/*
 * Makes each call that library.md and embedding.md of release d942125 describe, and is built with
 * that release's headers. It writes the results of `variants` to standard output.
 *
 * Usage: old-client VARIANTS.spv DENIED.spv UNCHANGED.spv
 */
#include <spvcache.h>
#include <spvcache_opt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

enum { VARIANTS = 7, COMPUTE_STAGE = 0x20, TIMEOUT_MS = 60000, MAX_WORDS = 4096 };

typedef struct Module {
    uint32_t words[MAX_WORDS];
    size_t size;
} Module;

static const uint32_t values[] = {9, 8};
static const SpvcacheMapEntry entries[] = {{1, 0, 4}, {2, 4, 4}};
static const SpvcacheSpecialization constants = {2, entries, sizeof values, values};

/* As OPTIONS in old_clients.py. */
static const SpvcacheRequest variants[VARIANTS] = {
    {.flags = 0},
    {.flags = SPVCACHE_STRIP_DEBUG},
    {.flags = SPVCACHE_KEEP_DEBUG | SPVCACHE_FREEZE},
    {.entry = "main", .stage = COMPUTE_STAGE},
    {.passes = "cfg-cleanup"},
    {.skip = "compact-ids"},
    {.specialization = &constants},
};

static void expect(int condition, const char *text, int line)
{
    if (!condition) {
        fprintf(stderr, "line %d: expected %s\n", line, text);
        exit(EXIT_FAILURE);
    }
}

static void read_module(const char *path, Module *module)
{
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    module->size = fread(module->words, 1, sizeof module->words, file);
    fclose(file);
}

static SpvcacheRequest request_for(const Module *module, SpvcacheRequest request)
{
    request.struct_size = sizeof request;
    request.code = module->words;
    request.size = module->size;
    return request;
}

static SpvcacheOptResult run_in_process(SpvcacheOptContext *context, SpvcacheRequest asked)
{
    SpvcacheOptRequest request = {
        .struct_size = sizeof request,
        .code = asked.code,
        .size = asked.size,
        .passes = asked.passes,
        .skip = asked.skip,
        .specialization = asked.specialization,
        .entry = asked.entry,
        .stage = asked.stage,
        .flags = (asked.flags & SPVCACHE_FREEZE ? SPVCACHE_OPT_FREEZE : 0) |
                 (asked.flags & SPVCACHE_STRIP_DEBUG ? SPVCACHE_OPT_STRIP_DEBUG : 0) |
                 (asked.flags & SPVCACHE_KEEP_DEBUG ? SPVCACHE_OPT_KEEP_DEBUG : 0),
    };
    SpvcacheOptResult result = {.struct_size = sizeof result};
    SpvcacheOptStatus status = spvcache_opt_run(context, &request, &result);
    EXPECT(status == result.status);
    return result;
}

static void get_variants(SpvcacheClient *client, const Module *module)
{
    SpvcacheRequest requests[VARIANTS];
    SpvcacheResult results[VARIANTS] = {{.struct_size = sizeof *results}};
    for (int i = 0; i < VARIANTS; i++)
        requests[i] = request_for(module, variants[i]);
    spvcache_get_many(client, requests, results, VARIANTS);

    SpvcacheOptContext *context = spvcache_opt_open();
    for (int i = 0; i < VARIANTS; i++) {
        EXPECT(results[i].status == SPVCACHE_OPTIMIZED && results[i].flags == 0);
        fwrite(results[i].code, 1, results[i].size, stdout);

        SpvcacheOptResult own = run_in_process(i % 2 ? context : NULL, requests[i]);
        EXPECT(own.status == SPVCACHE_OPT_OPTIMIZED && own.size == results[i].size);
        EXPECT(memcmp(own.code, results[i].code, own.size) == 0);

        SpvcacheResult hit = {.struct_size = sizeof hit};
        requests[i].ticket = results[i].ticket;
        EXPECT(spvcache_get(client, &requests[i], &hit) == SPVCACHE_OPTIMIZED);
        EXPECT(hit.flags == SPVCACHE_HIT && hit.size == own.size && hit.output_size == own.size);
        EXPECT(hit.optimizer_nanoseconds == results[i].optimizer_nanoseconds);
        EXPECT(memcmp(own.code, hit.code, own.size) == 0);
        spvcache_release(&hit);
        spvcache_release(&results[i]);
        spvcache_opt_release(&own);
    }
    spvcache_opt_close(context);
}

/* Returns the result's flags. */
static uint32_t get_own_code(SpvcacheClient *client, SpvcacheRequest request, SpvcacheStatus status)
{
    SpvcacheResult result = {.struct_size = sizeof result};
    EXPECT(spvcache_get(client, &request, &result) == status);
    EXPECT(result.code == request.code && result.size == request.size);
    uint32_t flags = result.flags;
    spvcache_release(&result);
    return flags;
}

static void keep_own_code(SpvcacheRequest request, SpvcacheOptStatus status)
{
    SpvcacheOptResult result = run_in_process(NULL, request);
    EXPECT(result.status == status && result.code == request.code && result.reason[0]);
    spvcache_opt_release(&result);
}

int main(int argc, char **argv)
{
    static Module module, denied, unchanged;
    EXPECT(argc == 4);
    read_module(argv[1], &module);
    read_module(argv[2], &denied);
    read_module(argv[3], &unchanged);
    EXPECT(strcmp(spvcache_version(), spvcache_opt_version()) == 0);
    EXPECT(spvcache_opt_fingerprint() != 0);

    SpvcacheConfig config = {sizeof config, .application = "old client", .timeout_ms = TIMEOUT_MS};
    SpvcacheClient *client = spvcache_open(&config);
    get_variants(client, &module);

    SpvcacheRequest request = request_for(&module, (SpvcacheRequest){.skip = "ssa-rewrite"});
    request.flags = SPVCACHE_NO_WAIT;
    get_own_code(client, request, SPVCACHE_PENDING);
    request.flags = SPVCACHE_NO_CODE | SPVCACHE_BACKGROUND;
    get_own_code(client, request, SPVCACHE_OPTIMIZED);
    request.flags = 1ULL << 63;
    get_own_code(client, request, SPVCACHE_FAILED);

    request = request_for(&module, (SpvcacheRequest){.passes = "no-such-pass"});
    get_own_code(client, request, SPVCACHE_INVALID);
    keep_own_code(request, SPVCACHE_OPT_INVALID);
    request = request_for(&unchanged, variants[0]);
    get_own_code(client, request, SPVCACHE_UNCHANGED);
    keep_own_code(request, SPVCACHE_OPT_UNCHANGED);
    request = request_for(&denied, variants[0]);
    EXPECT(get_own_code(client, request, SPVCACHE_UNCHANGED) & SPVCACHE_DENIED);
    spvcache_close(client);

    config.socket_path = "no-such-socket";
    client = spvcache_open(&config);
    get_own_code(client, request, SPVCACHE_UNAVAILABLE);
    spvcache_close(client);
    return EXIT_SUCCESS;
}
