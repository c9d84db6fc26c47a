#include "ir/raw_edit.h"

enum { FIRST_VALUE_WORD = 3 };

static void set_word(void *code, size_t offset, uint32_t word)
{
    memcpy((char *)code + offset * sizeof word, &word, sizeof word);
}

static void set_op(void *code, RawInst inst, SpvOp op)
{
    set_word(code, inst.offset, inst.length << SpvWordCountShift | op);
}

void raw_use_native_order(void *code, size_t size)
{
    RawModule module = raw_module(code, size);
    for (size_t offset = 0; module.swapped && offset < module.word_count; offset++)
        set_word(code, offset, raw_word_at(module, offset));
}

size_t raw_filter(void *code, size_t size, bool (*stays)(const void *context, RawInst inst),
                  const void *context)
{
    RawModule module = raw_module(code, size);
    size_t kept = HEADER_WORDS * sizeof(uint32_t);
    FOR_RAW_INSTS (inst, module) {
        if (stays(context, inst)) {
            memmove((char *)code + kept, inst.bytes, inst.length * sizeof(uint32_t));
            kept += inst.length * sizeof(uint32_t);
        }
    }
    return kept;
}

void raw_set_default(void *code, RawInst inst, uint64_t bits)
{
    if (inst.op != SpvOpSpecConstant)
        set_op(code, inst, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
    for (uint32_t i = FIRST_VALUE_WORD; i < inst.length; i++, bits >>= 32)
        set_word(code, inst.offset + i, (uint32_t)bits);
}

static bool is_no_spec_id(const void *context, RawInst inst)
{
    (void)context;
    return !raw_is_spec_id(inst);
}

size_t raw_freeze(void *code, size_t size)
{
    RawModule module = raw_native_module(code, size);
    FOR_RAW_INSTS (inst, module)
        if (op_is_scalar_spec_constant(inst.op))
            set_op(code, inst, op_frozen(inst.op));
    return raw_filter(code, size, is_no_spec_id, NULL);
}

void raw_remove_dont_inline(void *code, size_t size)
{
    enum { CONTROL_WORD = 3 };
    FOR_RAW_INSTS (inst, raw_native_module(code, size))
        if (inst.op == SpvOpFunction && inst.length > CONTROL_WORD)
            set_word(code, inst.offset + CONTROL_WORD,
                     raw_word(inst, CONTROL_WORD) & ~SpvFunctionControlDontInlineMask);
}
