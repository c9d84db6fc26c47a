/* QCOM's image processing, whose textures and samplers are decorated for it and serve no other use.
 */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

enum { IMAGE, SAMPLER };

/* Whether that half of a sampled image was loaded from a variable with the decoration. */
static bool comes_from(const Module *m, Id value, uint32_t half, SpvDecoration decoration)
{
    if (op_of(m, value) == SpvOpSampledImage)
        value = m->insts[value].args[half];
    return op_of(m, value) == SpvOpLoad && decoration_find(m, m->insts[value].args[0], decoration);
}

static void check_source(const Operation *o, uint32_t index, uint32_t half,
                         SpvDecoration decoration)
{
    CHECK(o, comes_from(o->m, o->args[index], half, decoration),
          "operand %u must be loaded from a variable decorated with %s", index + 1,
          grammar_find(GRAMMAR_DECORATION, decoration)->name);
}

void check_image_processing(const Operation *o)
{
    if (o->op == SpvOpImageSampleWeightedQCOM) {
        check_source(o, 2, IMAGE, SpvDecorationWeightTextureQCOM);
        return;
    }
    for (uint32_t index = 0; index <= 2; index += 2) {
        check_source(o, index, IMAGE, SpvDecorationBlockMatchTextureQCOM);
        if (o->op == SpvOpImageBlockMatchWindowSSDQCOM ||
            o->op == SpvOpImageBlockMatchWindowSADQCOM)
            check_source(o, index, SAMPLER, SpvDecorationBlockMatchSamplerQCOM);
    }
}

void check_image_is_ordinary(const Operation *o)
{
    if (!can(o, SpvCapabilityTextureSampleWeightedQCOM) &&
        !can(o, SpvCapabilityTextureBlockMatchQCOM) && !can(o, SpvCapabilityTextureBlockMatch2QCOM))
        return;
    CHECK(o,
          !comes_from(o->m, o->args[0], IMAGE, SpvDecorationWeightTextureQCOM) &&
              !comes_from(o->m, o->args[0], IMAGE, SpvDecorationBlockMatchTextureQCOM) &&
              !comes_from(o->m, o->args[0], SAMPLER, SpvDecorationBlockMatchSamplerQCOM),
          "what is decorated for QCOM's image processing cannot be used here");
}
