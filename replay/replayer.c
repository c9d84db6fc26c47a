#include "replay/replayer.h"

#include "recording/chain.h"
#include "replay/checks.h"
#include "replay/create.h"
#include "replay/layer.h"
#include "replay/parent.h"
#include "replay/refusal.h"

#include <stdlib.h>

enum {
    NO_COMPILING = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
    /* Many pipelines differ only in state that the driver ignores. It finds the second in memory
     * if the first still lives, when the disk may not have it yet. */
    MANY_PIPELINES = 256,
};

struct Replayer {
    bool only_checks;
    bool has_games_gpu; /* the model, that is */
    const Tally *tally;
    Device device;
    Items items;
    Checker checker;
    unsigned live_pipelines;
};

Replayer *replayer_open(const WireSetup *setup, const Tally *tally, ObjectId device,
                        ReplayOutcome *outcome)
{
    Object object = parent_fetch(device);
    Decoded game = {0};
    DecodeStatus status =
        object.kind == OBJECT_DEVICE ? decode_object(&game, &object, NULL) : DECODE_MISSING;
    Replayer *replayer = NULL;
    if (status == DECODE_OK) {
        replayer = parent_checked(calloc(1, sizeof *replayer));
        replayer->only_checks = setup->only_checks;
        replayer->tally = tally;
        device_open(&replayer->device, game.instance_info, game.info, &setup->gpu,
                    setup->only_checks);
        layer_require();
        replayer->has_games_gpu = gpu_is_model(&replayer->device.gpu.properties, &setup->gpu);
        replayer->items.device = &replayer->device;
        replayer->checker.items = &replayer->items;
        rules_open(&replayer->checker.rules, &replayer->device);
    } else {
        decode_explain(status, &game, outcome);
    }
    decoded_free(&game);
    free((void *)object.bytes);
    return replayer;
}

ReplayDriver replayer_driver(const Replayer *replayer)
{
    return gpu_driver(&replayer->device.gpu);
}

/* An item is deeper than all that it needs, which have to outlive it. */
static void drop_items(Replayer *replayer)
{
    unsigned depth = 0;
    for (const Item *item = replayer->items.newest; item; item = item->older)
        depth = item->depth > depth ? item->depth : depth;
    do {
        for (Item *item = replayer->items.newest; item; item = item->older)
            if (item->depth == depth)
                destroy_object(&replayer->device, item->object.kind, item->handle);
    } while (depth-- > 0);
    items_clear(&replayer->items);
    replayer->live_pipelines = 0;
}

void replayer_close(Replayer *replayer)
{
    if (!replayer)
        return;
    drop_items(replayer);
    rules_close(&replayer->checker.rules);
    shader_reader_free(&replayer->checker.reader);
    device_close(&replayer->device);
    free(replayer);
}

/* Every kind of pipeline has its flags where a graphics pipeline does. */
static uint64_t flags_of(const VkGraphicsPipelineCreateInfo *info)
{
    const PipelineFlags2 *wider =
        chain_find(info->pNext, (VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2);
    return wider ? wider->flags : info->flags;
}

static void forbid_compiling(VkGraphicsPipelineCreateInfo *info)
{
    PipelineFlags2 *wider =
        (void *)chain_find(info->pNext, (VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2);
    if (wider)
        wider->flags |= NO_COMPILING;
    else
        info->flags |= NO_COMPILING;
}

static bool has_libraries(const Item *item)
{
    for (uint32_t i = 0; i < item->need_count; i++)
        if (item->needs[i]->object.kind == OBJECT_PIPELINE)
            return true;
    return false;
}

/* A link without optimization, or a library of fixed state. */
static bool compiles_nothing(const Replayer *replayer, const Item *item)
{
    const VkGraphicsPipelineCreateInfo *info = item->decoded.info;
    if (info->sType != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO ||
        (info->stageCount > 0 && info->pStages))
        return false;
    return !has_libraries(item) ||
           (replayer->device.gpu.properties.libraries.graphicsPipelineLibraryFastLinking &&
            !(flags_of(info) & VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT));
}

typedef struct Counts {
    uint64_t had;
    uint64_t compiled;
    uint64_t skipped; /* the layer did not ask, so they are checked like those that were compiled */
    uint64_t preprocessed;
    uint64_t unanswered;
} Counts;

static Counts counts_of(const Tally *tally)
{
    return (Counts){tally->counters[TALLY_DRIVER_HAD], tally->counters[TALLY_COMPILED],
                    tally->counters[TALLY_ASKING_SKIPPED], tally->counters[TALLY_PREPROCESSED],
                    tally->counters[TALLY_UNANSWERED]};
}

static bool judge(const Replayer *replayer, VkResult result, Counts before, ReplayOutcome *outcome)
{
    Counts after = counts_of(replayer->tally);
    bool needs_check = after.compiled > before.compiled || after.skipped > before.skipped;
    outcome->flags |= (after.preprocessed > before.preprocessed ? REPLAY_PREPROCESSED : 0) |
                      (after.unanswered > before.unanswered ? REPLAY_UNANSWERED : 0);
    if (result == VK_PIPELINE_COMPILE_REQUIRED && replayer->only_checks)
        return refuse(outcome, REPLAY_NOT_FOUND, "the driver does not have it");
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
        return refuse(outcome, REPLAY_INVALID,
                      "it needs an extension that its program did not enable");
    if (result != VK_SUCCESS)
        return refuse(outcome, REPLAY_FAILED, "the driver gave error %d", result);
    outcome->result = replayer->only_checks || after.had > before.had ? REPLAY_FOUND
                      : needs_check                                   ? REPLAY_COMPILED
                                                                      : REPLAY_CREATED;
    return true;
}

static bool create_alone(Replayer *replayer, Item *item)
{
    bool is_pipeline = item->object.kind == OBJECT_PIPELINE;
    Decoded decoded = {0};
    if (item->object.kind != OBJECT_CODE && item_decode_for_driver(item, &decoded) != DECODE_OK)
        parent_give_up(REPLAY_OUT_OF_MEMORY, "out of memory");
    if (is_pipeline && replayer->only_checks && !compiles_nothing(replayer, item))
        forbid_compiling(decoded.info);
    Counts before = counts_of(replayer->tally);
    uint64_t handle = 0;
    VkResult result = create_object(&replayer->device, &item->object, &decoded, &handle);
    decoded_free(&decoded);
    if (!judge(replayer, result, before, &item->outcome)) {
        item->state = ITEM_REFUSED;
        return false;
    }
    item->handle = handle;
    replayer->live_pipelines += is_pipeline;
    return true;
}

static bool create(Replayer *replayer, Item *item)
{
    if (item->handle != 0 || item->state == ITEM_REFUSED)
        return item->handle != 0;
    for (uint32_t i = 0; i < item->need_count; i++) {
        Item *needed = item->needs[i];
        bool needs_no_module =
            item->object.kind == OBJECT_SHADERS && needed->object.kind == OBJECT_CODE;
        if (!needs_no_module && !create(replayer, needed))
            return item_refuse_for(item, needed);
        item->outcome.flags |= needed->outcome.flags & REPLAY_UNANSWERED;
    }
    return create_alone(replayer, item);
}

ReplayOutcome replayer_replay(Replayer *replayer, ObjectId pipeline, bool is_local)
{
    if (items_are_many(&replayer->items) || replayer->live_pipelines > MANY_PIPELINES)
        drop_items(replayer);
    Item *item = items_load_use(&replayer->items, pipeline);
    /* RADV stores an entry even for a library of fixed state, so that is created. */
    bool is_trivial = item->state != ITEM_REFUSED && compiles_nothing(replayer, item);
    if (is_trivial && (replayer->only_checks || has_libraries(item)))
        return (ReplayOutcome){.result = REPLAY_FAST_LINK};
    if (!checker_check_support(&replayer->checker, item))
        return item->outcome;
    /* Games break rules that drivers do not hold them to. */
    ReplayOutcome misfit = {0};
    if (!(is_local && replayer->has_games_gpu) &&
        !checker_check_fit(&replayer->checker, item, &misfit))
        return misfit;
    if (replayer->only_checks &&
        (item->object.kind == OBJECT_SHADERS || !replayer->device.can_be_asked))
        return (ReplayOutcome){.result = REPLAY_CANNOT_ASK};
    if (!create(replayer, item))
        return item->outcome;
    return is_trivial ? (ReplayOutcome){.result = REPLAY_FAST_LINK} : item->outcome;
}
