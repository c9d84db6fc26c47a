#include "cli/dropin/opt/non_semantic.h"

#include "base/alloc.h"
#include "cli/dropin/opt/words.h"
#include "ir/grammar.h"

#include <stdlib.h>
#include <string.h>

typedef struct Survey {
    uint32_t bound;
    bool *goes;             /* by id, with a spare one at `bound` for ids out of range */
    bool has_other_strings; /* in decorations that stay */
} Survey;

static bool *goes(const Survey *survey, const uint32_t *instruction, uint32_t index)
{
    uint32_t id = words_at(instruction, index);
    return &survey->goes[id < survey->bound ? id : survey->bound];
}

static bool is_extension(const uint32_t *instruction, const char *name)
{
    return words_have_text(instruction, 1, name, strlen(name) + 1);
}

static bool is_reflection(uint32_t decoration)
{
    return decoration == SpvDecorationUserSemantic || decoration == SpvDecorationUserTypeGOOGLE ||
           decoration == SpvDecorationCounterBuffer;
}

static bool is_extended(const uint32_t *instruction)
{
    uint32_t op = words_op(instruction);
    return op == SpvOpExtInst || op == SpvOpExtInstWithForwardRefsKHR;
}

/* Names, decorations and extensions stand before what decides their fate, hence a first walk. */
static bool take_note(void *context, uint32_t *instruction)
{
    static const char prefix[] = "NonSemantic.";
    Survey *survey = context;
    SpvOp op = words_op(instruction);
    if (op == SpvOpExtInstImport)
        *goes(survey, instruction, 1) = words_have_text(instruction, 2, prefix, strlen(prefix));
    else if (is_extended(instruction))
        *goes(survey, instruction, 2) = *goes(survey, instruction, 3);
    else if (op == SpvOpDecorateString)
        survey->has_other_strings |= !is_reflection(words_at(instruction, 2));
    else if (op == SpvOpMemberDecorateString)
        survey->has_other_strings |= !is_reflection(words_at(instruction, 3));
    return true;
}

static bool stays(void *context, uint32_t *instruction)
{
    const Survey *survey = context;
    switch (words_op(instruction)) {
    case SpvOpExtension:
        if (is_extension(instruction, "SPV_GOOGLE_decorate_string"))
            return survey->has_other_strings;
        return !is_extension(instruction, "SPV_GOOGLE_hlsl_functionality1") &&
               !is_extension(instruction, "SPV_GOOGLE_user_type") &&
               !is_extension(instruction, "SPV_KHR_non_semantic_info");
    case SpvOpExtInstImport:
    case SpvOpName:
        return !*goes(survey, instruction, 1);
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return !*goes(survey, instruction, 1) && !is_reflection(words_at(instruction, 2));
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return !is_reflection(words_at(instruction, 3));
    default:
        return !is_extended(instruction) || !*goes(survey, instruction, 2);
    }
}

void non_semantic_strip(Input *module)
{
    Survey survey = {.bound = words_id_bound(module)};
    survey.goes = alloc_array((size_t)survey.bound + 1, sizeof *survey.goes);
    words_filter(module, take_note, &survey);
    words_filter(module, stays, &survey);
    free(survey.goes);
}
