/*
 * A driver that only pretends to compile. It records what each object was made from, refuses what
 * it is told to, and aborts on misuse. This folder needs only libc, so it also builds for 32 bits.
 */
#ifndef SPVCACHE_TESTS_SUPPORT_MOCK_DRIVER_H
#define SPVCACHE_TESTS_SUPPORT_MOCK_DRIVER_H

#include "recording/newer.h"

#include <stdbool.h>

#define TYPE_OF_THE_FUTURE ((VkStructureType)1000999123)

#define require(condition) ((condition) ? (void)0 : require_failed(__FILE__, __LINE__, #condition))
_Noreturn void require_failed(const char *file, int line, const char *condition);

/* Stands for a module's bytes. 0 is no code at all. */
typedef uint64_t Digest;
Digest digest_of(const void *code, size_t size);

enum { MAX_STAGES = 2 }; /* of a pipeline */

typedef struct DriverStage {
    Digest code;
    bool chained;
    VkShaderStageFlagBits stage;
    char entry[32];
    uint32_t value;         /* of the first specialization constant, or 0 */
    uint32_t subgroup_size; /* from the stage's chain, or 0 */
    bool named;             /* the chain has a debug name */
} DriverStage;

/* A module has one stage, with only the code. */
typedef struct DriverObject {
    unsigned references;
    bool is_module;
    const void *allocator_data;
    uint64_t flags;
    Digest libraries; /* of those that it links */
    uint32_t stage_count;
    DriverStage stages[MAX_STAGES];
} DriverObject;

typedef enum DriverHandles {
    HANDLES_FRESH,
    HANDLES_REUSED, /* a destroyed object's value goes to the next */
    HANDLES_SHARED, /* modules of equal code have one value, as Vulkan allows */
} DriverHandles;

typedef bool DriverFilter(Digest code);

typedef struct Driver {
    /* Set by the test. A NULL filter matches nothing. */
    DriverHandles handles;
    const char *lacks; /* functions whose name contains this do not exist */
    DriverFilter *refuses_module;
    DriverFilter *refuses_pipeline;
    bool has_cache;           /* of pipelines, which lasts from one launch to the next */
    bool hides_cache;         /* from calls that forbid compiling */
    bool lacks_cache_control; /* the extension */
    bool offers_identifiers;  /* likewise */
    bool offers_feedback;     /* likewise, and only with identifiers */
    const char *name;
    uint32_t vendor;
    VkResult refusal;
    VkResult device_result;

    _Atomic int live;             /* instances, devices, modules and pipelines */
    _Atomic int calls;            /* that create pipelines or shader objects */
    _Atomic int questions;        /* pipelines asked for with compiling forbidden */
    _Atomic int compiles;         /* pipelines and shader objects */
    _Atomic bool may_be_asked;    /* the latest device has pipelineCreationCacheControl */
    _Atomic bool has_identifiers; /* and shaderModuleIdentifier */
    _Atomic bool has_feedback;    /* and the extension for that */
    const void *_Atomic received; /* the create infos of the latest call of any kind */
} Driver;

extern Driver driver;

/* objects.c */

uint64_t driver_add(const DriverObject *object);
void driver_remove(uint64_t handle, const VkAllocationCallbacks *allocator);
DriverObject driver_object(uint64_t handle);     /* which must be alive */
Digest driver_key(const DriverObject *pipeline); /* in the cache */
bool driver_has(const DriverObject *pipeline);
void driver_keep(const DriverObject *pipeline);
void driver_forget(void);

/* pipelines.c */

PFN_vkVoidFunction driver_pipeline_function(const char *name);

/* driver.c */

PFN_vkVoidFunction driver_instance_function(VkInstance instance, const char *name);
PFN_vkVoidFunction driver_device_function(VkDevice device, const char *name);
VkPhysicalDevice driver_physical_device(VkInstance instance);
const void *driver_find(const void *chain, VkStructureType type);

typedef struct DriverFunction {
    const char *name;
    PFN_vkVoidFunction function;
} DriverFunction;

/* `table` ends with a NULL name. */
PFN_vkVoidFunction driver_look_up(const DriverFunction *table, const char *name);

#endif
