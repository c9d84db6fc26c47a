/* Judges a module by one walk over its words, which may be anything. */
#include "clients/lib/stage.h"

#include <string.h>

enum {
    HEADER_WORDS = 5,
    OP_STRING = 7,
    OP_LINE = 8,
    OP_EXT_INST_IMPORT = 11,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_FUNCTION = 54,
    OP_FUNCTION_CALL = 57,
    OP_STORE = 62,
    OP_DECORATE = 71,
    OP_LOOP_MERGE = 246,
    OP_SELECTION_MERGE = 247,
    DECORATION_SPEC_ID = 1,
    MODE_DEPTH_REPLACING = 12,
    MODEL_GEOMETRY = 3,
    MODEL_TASK_NV = 5267,
    MODEL_MESH_NV = 5268,
    MODEL_TASK_EXT = 5364,
    MODEL_MESH_EXT = 5365,
    LOOP_UNROLL = 1,
};

/* What a request costs and what the driver is spared, in microseconds, as measured on RADV. Only
 * their proportions matter, so they hold on a faster or slower machine too. */
enum {
    COST_OF_REQUEST = 350,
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

typedef struct Instruction {
    const char *bytes;
    uint32_t opcode;
    uint32_t length; /* in words; 0 past the end, or if it does not fit */
} Instruction;

/* 0 past its end. */
static uint32_t word_of(Instruction instruction, uint32_t index)
{
    uint32_t word = 0;
    if (index < instruction.length)
        memcpy(&word, instruction.bytes + index * sizeof word, sizeof word);
    return word;
}

static Instruction instruction_at(const void *code, size_t size, size_t at)
{
    size_t count = size / sizeof(uint32_t);
    if (at >= count)
        return (Instruction){0};
    const char *bytes = (const char *)code + at * sizeof(uint32_t);
    uint32_t first = word_of((Instruction){bytes, .length = 1}, 0);
    return (Instruction){bytes, first & 0xffff, first >> 16 <= count - at ? first >> 16 : 0};
}

static bool is_spec_id(Instruction instruction)
{
    return instruction.opcode == OP_DECORATE && word_of(instruction, 2) == DECORATION_SPEC_ID;
}

static bool is_debug_information(Instruction instruction)
{
    static const char name[] = "NonSemantic.Shader.DebugInfo";
    const size_t start = 2 * sizeof(uint32_t);
    return instruction.opcode == OP_LINE ||
           (instruction.opcode == OP_EXT_INST_IMPORT &&
            instruction.length * sizeof(uint32_t) >= start + sizeof name &&
            memcmp(instruction.bytes + start, name, sizeof name - 1) == 0);
}

/* As in passes/position.c. Such a stage loses only dead code, so the other gains do not count. */
static bool places_vertices(uint32_t model)
{
    return model <= MODEL_GEOMETRY || model == MODEL_TASK_NV || model == MODEL_MESH_NV ||
           model == MODEL_TASK_EXT || model == MODEL_MESH_EXT;
}

typedef struct Survey {
    int other_entry_points; /* than those that compute positions */
    bool is_specialized;
    bool may_have_lines; /* an OpLine needs an OpString */
    uint64_t gain;

    /* Functions by their ids. Two that share a slot count as one. */
    uint32_t words[FUNCTION_SLOTS];
    bool called[FUNCTION_SLOTS];
    uint32_t *current_words;
} Survey;

static void survey_instruction(Survey *survey, Instruction instruction)
{
    switch (instruction.opcode) {
    case OP_STRING:
        survey->may_have_lines = true;
        break;
    case OP_ENTRY_POINT:
        survey->other_entry_points += !places_vertices(word_of(instruction, 1));
        survey->called[word_of(instruction, 2) % FUNCTION_SLOTS] = true;
        break;
    case OP_EXECUTION_MODE:
        survey->other_entry_points -= word_of(instruction, 2) == MODE_DEPTH_REPLACING;
        break;
    case OP_DECORATE:
        survey->is_specialized |= is_spec_id(instruction);
        break;
    case OP_FUNCTION:
        survey->current_words = &survey->words[word_of(instruction, 2) % FUNCTION_SLOTS];
        break;
    case OP_FUNCTION_CALL:
        survey->called[word_of(instruction, 3) % FUNCTION_SLOTS] = true;
        survey->gain += GAIN_PER_CALL;
        break;
    case OP_STORE:
        survey->gain += GAIN_PER_STORE;
        break;
    case OP_LOOP_MERGE:
        survey->gain += word_of(instruction, 3) & LOOP_UNROLL ? GAIN_PER_UNROLLED_LOOP : 0;
        break;
    case OP_SELECTION_MERGE:
        survey->gain += survey->is_specialized ? GAIN_PER_SPECIALIZED_BRANCH : GAIN_PER_BRANCH;
        break;
    default:
        break;
    }
    if (survey->current_words)
        *survey->current_words += instruction.length;
}

static uint64_t uncalled_words(const Survey *survey)
{
    uint64_t words = 0;
    for (size_t i = 0; i < FUNCTION_SLOTS; i++)
        words += survey->called[i] ? 0 : survey->words[i];
    return words;
}

bool stage_can_gain(const void *code, size_t size)
{
    if (size < LEAST_BYTES)
        return false;
    Survey survey = {0};
    uint64_t cost = COST_OF_REQUEST + size / BYTES_PER_MICROSECOND;
    bool pays = false;
    Instruction next;
    for (size_t at = HEADER_WORDS; (next = instruction_at(code, size, at)).length;
         at += next.length) {
        if (is_debug_information(next))
            return false;
        survey_instruction(&survey, next);
        pays = survey.other_entry_points > 0 && survey.gain >= cost;
        if (pays && !survey.may_have_lines)
            return true;
    }
    return pays || uncalled_words(&survey) >= LEAST_UNCALLED_WORDS;
}

bool stage_has_variants(const void *code, size_t size)
{
    unsigned entry_points = 0;
    Instruction next;
    for (size_t at = HEADER_WORDS;
         (next = instruction_at(code, size, at)).length && next.opcode != OP_FUNCTION;
         at += next.length)
        if (is_spec_id(next) || (next.opcode == OP_ENTRY_POINT && ++entry_points > 1))
            return true;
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
