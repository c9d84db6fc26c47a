#include "cli/dropin/opt/debug_info.h"

#include "base/alloc.h"
#include "cli/dropin/opt/words.h"
#include "ir/grammar.h"

#include <stdlib.h>
#include <string.h>

typedef struct Survey {
    uint32_t bound;
    bool *is_used; /* by id; says something only of strings */
    bool has_debug_set;
} Survey;

static bool imports_debug_set(const uint32_t *instruction)
{
    static const char *const prefixes[] = {"DebugInfo", "OpenCL.DebugInfo",
                                           "NonSemantic.Shader.DebugInfo"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (words_have_text(instruction, 2, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static void note_uses(Survey *survey, const uint32_t *instruction, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (words_at(instruction, i) < survey->bound)
            survey->is_used[words_at(instruction, i)] = true;
}

/* Any word of an unknown instruction may be a string's id, for all we know. */
static bool take_note(void *context, uint32_t *instruction)
{
    Survey *survey = context;
    uint32_t op = words_op(instruction);
    if (op == SpvOpExtInstImport)
        survey->has_debug_set |= imports_debug_set(instruction);
    else if (op == SpvOpExtInst)
        note_uses(survey, instruction, 5, words_length(instruction));
    else if (op == SpvOpDecorate)
        note_uses(survey, instruction, 1, 2);
    else if (op == SpvOpDecorateId || op == SpvOpGroupDecorate || !grammar_find(GRAMMAR_OPCODE, op))
        note_uses(survey, instruction, 1, words_length(instruction));
    return true;
}

static bool stays(void *context, uint32_t *instruction)
{
    const Survey *survey = context;
    switch (words_op(instruction)) {
    case SpvOpString:
        return words_at(instruction, 1) < survey->bound &&
               survey->is_used[words_at(instruction, 1)];
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
    case SpvOpLine:
    case SpvOpNoLine:
        return false;
    default:
        return true;
    }
}

bool debug_info_strip(Input *module)
{
    Survey survey = {.bound = words_id_bound(module)};
    survey.is_used = alloc_array(survey.bound, sizeof *survey.is_used);
    words_filter(module, take_note, &survey);
    if (!survey.has_debug_set)
        words_filter(module, stays, &survey);
    free(survey.is_used);
    return !survey.has_debug_set;
}
