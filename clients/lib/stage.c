/* Judges a module by one walk over its words, which may be anything. */
#include "clients/lib/stage.h"

#include "ir/raw.h"

/* What a request costs and what the driver is spared, in microseconds, as measured on RADV. Only
 * their proportions matter, so they hold on a faster or slower machine too. */
enum {
    COST_OF_REQUEST = 1400, /* most of it is asking for the originals in Mesa 25.0's cache */
    BYTES_PER_MICROSECOND = 45,
    GAIN_PER_STORE = 8, /* most are to variables, which become values */
    GAIN_PER_CALL = 30,
    GAIN_PER_BRANCH = 15,
    GAIN_PER_SPECIALIZED_BRANCH = 40,
    GAIN_PER_UNROLLED_LOOP = 60,
};

enum {
    LEAST_BYTES = 2048,
    /* A driver only skims a function that nobody calls, so it takes much of that to pay. */
    LEAST_UNCALLED_WORDS = 4000,
    FUNCTION_SLOTS = 1021,
};

static bool is_debug_information(RawInst inst)
{
    return inst.op == SpvOpLine ||
           (inst.op == SpvOpExtInstImport && set_is_debug_info(raw_name(inst).text));
}

typedef struct Estimate {
    int other_entry_points; /* than those that compute positions, which lose only dead code */
    bool is_specialized;
    bool may_have_lines; /* an OpLine needs an OpString */
    uint64_t gain;

    /* Functions by their ids. Two that share a slot count as one. */
    uint32_t words[FUNCTION_SLOTS];
    bool called[FUNCTION_SLOTS];
    uint32_t *current_words;
} Estimate;

static void count_instruction(Estimate *estimate, RawInst inst)
{
    switch (inst.op) {
    case SpvOpString:
        estimate->may_have_lines = true;
        break;
    case SpvOpEntryPoint:
        estimate->other_entry_points += !model_places_vertices(raw_word(inst, 1));
        estimate->called[raw_word(inst, 2) % FUNCTION_SLOTS] = true;
        break;
    case SpvOpExecutionMode:
        estimate->other_entry_points -= raw_word(inst, 2) == SpvExecutionModeDepthReplacing;
        break;
    case SpvOpDecorate:
        estimate->is_specialized |= raw_is_spec_id(inst);
        break;
    case SpvOpFunction:
        estimate->current_words = &estimate->words[raw_word(inst, 2) % FUNCTION_SLOTS];
        break;
    case SpvOpFunctionCall:
        estimate->called[raw_word(inst, 3) % FUNCTION_SLOTS] = true;
        estimate->gain += GAIN_PER_CALL;
        break;
    case SpvOpStore:
        estimate->gain += GAIN_PER_STORE;
        break;
    case SpvOpLoopMerge:
        estimate->gain += raw_word(inst, 3) & SpvLoopControlUnrollMask ? GAIN_PER_UNROLLED_LOOP : 0;
        break;
    case SpvOpSelectionMerge:
        estimate->gain += estimate->is_specialized ? GAIN_PER_SPECIALIZED_BRANCH : GAIN_PER_BRANCH;
        break;
    default:
        break;
    }
    if (estimate->current_words)
        *estimate->current_words += inst.length;
}

static uint64_t uncalled_words(const Estimate *estimate)
{
    uint64_t words = 0;
    for (size_t i = 0; i < FUNCTION_SLOTS; i++)
        words += estimate->called[i] ? 0 : estimate->words[i];
    return words;
}

bool stage_can_gain(const void *code, size_t size)
{
    if (size < LEAST_BYTES)
        return false;
    Estimate estimate = {0};
    uint64_t cost = COST_OF_REQUEST + size / BYTES_PER_MICROSECOND;
    bool pays = false;
    RawModule module = raw_native_module(code, size);
    FOR_RAW_INSTS (inst, module) {
        if (is_debug_information(inst))
            return false;
        /* Most vertex shaders: only uncalled code could gain, and there cannot be enough. */
        bool follows_entry_points = inst.op == SpvOpName || inst.op == SpvOpDecorate;
        if (follows_entry_points && estimate.other_entry_points <= 0 &&
            size / sizeof(uint32_t) < LEAST_UNCALLED_WORDS)
            return false;
        count_instruction(&estimate, inst);
        pays = estimate.other_entry_points > 0 && estimate.gain >= cost;
        if (pays && !estimate.may_have_lines)
            return true;
    }
    return pays || uncalled_words(&estimate) >= LEAST_UNCALLED_WORDS;
}

bool stage_has_variants(const void *code, size_t size)
{
    unsigned entry_points = 0;
    RawModule module = raw_native_module(code, size);
    FOR_RAW_INSTS (inst, module) {
        if (inst.op == SpvOpFunction)
            break;
        if (raw_is_spec_id(inst) || (inst.op == SpvOpEntryPoint && ++entry_points > 1))
            return true;
    }
    return false;
}

SpvcacheRequest stage_request(const void *code, size_t size, const char *entry, uint32_t stage,
                              const void *specialization)
{
    SpvcacheRequest request = {sizeof request, code, size, .flags = SPVCACHE_FOR_DRIVER};
    if (stage_has_variants(code, size))
        stage_ask_for_variant(&request, entry, stage, specialization);
    return request;
}

void stage_ask_for_variant(SpvcacheRequest *request, const char *entry, uint32_t stage,
                           const void *specialization)
{
    request->flags |= SPVCACHE_FREEZE;
    request->entry = entry;
    request->stage = stage;
    request->specialization = specialization;
}
