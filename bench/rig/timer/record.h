/*
 * The timer's log: one JSON object a line, in the folder RIG_LOG, named after this library's file.
 * With RIG_DETAILS set, that folder also gets each module, and the log the driver's statistics.
 * With RIG_COMPILES set, the lower timer first asks the driver whether it has each pipeline.
 */
#ifndef SPVCACHE_BENCH_RIG_TIMER_RECORD_H
#define SPVCACHE_BENCH_RIG_TIMER_RECORD_H

#include <stdbool.h>
#include <stdio.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* In seconds. */
typedef struct Clocks {
    double wall;
    double thread;
} Clocks;

typedef struct Record {
    FILE *out;
    char *text;
    size_t size;
} Record;

Clocks clocks_now(void);
/* The time since `start`, divided among the `count` objects that one call made. */
Clocks clocks_since(Clocks start, uint32_t count);

bool record_wants_details(void);
bool record_wants_compiles(void);
/* The first structure of that type in a pNext chain, or NULL. */
const void *find_in_chain(const void *chain, VkStructureType type);

void record_begin(Record *record, const char *call, Clocks spent);
void record_handle(Record *record, const char *key, const void *handle);
void record_code(Record *record, const VkShaderModuleCreateInfo *info);
void record_stages(Record *record, const VkPipelineShaderStageCreateInfo *stages, uint32_t count);
void record_statistics(Record *record, PFN_vkGetDeviceProcAddr find, VkDevice device,
                       VkPipeline pipeline);
void record_end(Record *record);

#endif
