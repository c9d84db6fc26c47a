#include "validate/validate.h"

#include <stdio.h>

#include "ir/decorations.h"
#include "ir/raw.h"
#include "ir/read.h"
#include "validate/rules.h"

static void apply_rules(Module *m, const ValidateOptions *options)
{
    Validator v = {.m = m, .options = *options, .is_vulkan = options->api == TARGET_VULKAN};
    v.options.relax_block_layout |= v.is_vulkan && options->vulkan_minor >= 1;
    v.options.relax_logical_pointer |= options->before_hlsl_legalization;
    validate_preamble(&v);
    validate_requirements(&v);
    decorations_index(m);
    validate_instructions(&v);
    validate_structure(&v);
}

/* These extensions add sections, or ways to refer ahead, that the reader does not have. */
static void refuse_other_layouts(Failure *failure, RawModule module)
{
    static const uint16_t capabilities[] = {
        SpvCapabilityGraphARM, SpvCapabilitySpecConditionalINTEL, SpvCapabilityAsmINTEL,
        SpvCapabilityFunctionPointersINTEL, SpvCapabilityMemoryAccessAliasingINTEL};
    FOR_RAW_INSTS (inst, module) {
        if (inst.op != SpvOpCapability)
            return;
        for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++)
            if (raw_word(inst, 1) == capabilities[i])
                failure_raise(failure, REASON_CAPABILITY, "the rules of %s are not known",
                              grammar_find(GRAMMAR_CAPABILITY, capabilities[i])->name);
    }
}

static bool passes(Arena *arena, Arena *temp, const void *bytes, size_t size,
                   const ValidateOptions *options)
{
    if (setjmp(arena->failure->jump))
        return false;
    refuse_other_layouts(arena->failure, raw_module(bytes, size));
    Module m;
    module_read_to_validate(&m, arena, temp, bytes, size);
    apply_rules(&m, options);
    return true;
}

/* New opcodes are numbered past the core's, so one from a gap among those is wrong for good. */
static void blame_unassigned_opcode(Failure *failure, RawModule module)
{
    FOR_RAW_INSTS (inst, module) {
        if (inst.op < SpvOpPtrDiff && !grammar_knows_op(inst.op)) {
            failure->reason = REASON_INVALID;
            failure->word = inst.offset;
            snprintf(failure->message, sizeof failure->message, "there is no opcode %u, at word %u",
                     inst.op, failure->word);
            return;
        }
    }
}

static Validation explain(const Failure *failure, RawModule module)
{
    Validation result = {.validity = VALIDITY_UNKNOWN};
    if (failure->reason == REASON_INVALID)
        result.validity = VALIDITY_INVALID;
    else if (failure->reason == REASON_OUT_OF_MEMORY)
        result.validity = VALIDITY_OUT_OF_MEMORY;
    RawInst inst = failure->word ? raw_inst_at(module, failure->word) : (RawInst){0};
    result.word = inst.length ? failure->word : 0;
    result.opcode = inst.op;
    if (!inst.length || !grammar_knows_op(inst.op)) {
        snprintf(result.message, sizeof result.message, "%s", failure->message);
        return result;
    }
    uint32_t flags = grammar_ops[inst.op].flags;
    result.id = flags & OP_HAS_RESULT ? raw_word(inst, flags & OP_HAS_TYPE ? 2 : 1) : 0;
    char id[16] = "";
    if (result.id)
        snprintf(id, sizeof id, " %%%u", result.id);
    snprintf(result.message, sizeof result.message, "%s%s: %s", grammar_op_name(inst.op), id,
             failure->message);
    return result;
}

Validation validate(Arena *arena, Arena *temp, const void *bytes, size_t size,
                    const ValidateOptions *options)
{
    Failure failure = {.reason = REASON_NONE};
    Failure *owners[] = {arena->failure, temp->failure};
    arena->failure = temp->failure = &failure;
    arena_reset(arena);
    arena_reset(temp);
    bool valid = passes(arena, temp, bytes, size, options);
    arena_reset(arena);
    arena_reset(temp);
    arena->failure = owners[0];
    temp->failure = owners[1];
    if (failure.reason == REASON_INSTRUCTION)
        blame_unassigned_opcode(&failure, raw_module(bytes, size));
    return valid ? (Validation){.validity = VALIDITY_VALID}
                 : explain(&failure, raw_module(bytes, size));
}
