/* Checks a module's framing, builds its index and picks its entry point. */
#include "ir/raw_edit.h"
#include "tools/verify/reflect.h"

#include <string.h>

/* Slot 0 stays empty for readers; writes to ids out of range land in a spare slot at the end. */
static ReflectId *writable_id(Reflection *module, uint32_t id)
{
    return &module->ids[id != 0 && id < module->bound ? id : module->bound + 1];
}

static void add_decoration(Reflection *module, uint32_t target, ReflectDecoration decoration)
{
    uint32_t *list = reflect_decoration_list(module, target, decoration.member);
    decoration.target = target;
    decoration.next = *list;
    *list = ++module->decoration_count;
    module->decorations[*list] = decoration;
}

static void index_decoration(Reflection *module, RawInst at)
{
    SpvOp op = at.op;
    uint32_t length = at.length;
    if (op == SpvOpDecorate && length >= 3)
        add_decoration(module, raw_word(at, 1),
                       (ReflectDecoration){.member = REFLECT_NONE,
                                           .kind = raw_word(at, 2),
                                           .value = raw_word(at, 3)});
    if (op == SpvOpMemberDecorate && length >= 4)
        add_decoration(module, raw_word(at, 1),
                       (ReflectDecoration){.member = raw_word(at, 2),
                                           .kind = raw_word(at, 3),
                                           .value = raw_word(at, 4)});
    for (uint32_t i = 2; op == SpvOpGroupDecorate && i < length; i++)
        add_decoration(module, raw_word(at, i),
                       (ReflectDecoration){.member = REFLECT_NONE, .group = raw_word(at, 1)});
    for (uint32_t i = 2; op == SpvOpGroupMemberDecorate && i + 1 < length; i += 2)
        add_decoration(
            module, raw_word(at, i),
            (ReflectDecoration){.member = raw_word(at, i + 1), .group = raw_word(at, 1)});
}

static void index_definition(Reflection *module, RawInst at)
{
    SpvOp op = at.op;
    uint32_t id = 0;
    if (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction)
        id = raw_word(at, 1);
    else if ((op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp) || op == SpvOpVariable)
        id = raw_word(at, 2);
    writable_id(module, id)->definition = (uint32_t)at.offset;
    if (op == SpvOpVariable)
        writable_id(module, id)->variable = id;
}

/* Words `first` to `last` of the instruction may be variables that it uses whole. */
static void mark_used(Reflection *module, RawInst at, uint32_t first, uint32_t last)
{
    for (uint32_t i = first; i <= last && i < at.length; i++)
        writable_id(module, raw_word(at, i))->used_members = UINT32_MAX;
}

static void mark_member_used(Reflection *module, RawInst chain)
{
    uint32_t index = raw_word(chain, 4);
    uint32_t member = reflect_word(module, index, 3);
    bool known = reflect_op(module, index) == SpvOpConstant && member < 32;
    writable_id(module, raw_word(chain, 3))->used_members |= known ? 1U << member : UINT32_MAX;
}

static void index_use(Reflection *module, RawInst at)
{
    const ReflectId *source = reflect_id(module, raw_word(at, 3));
    ReflectId *result = writable_id(module, raw_word(at, 2));
    switch (at.op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        mark_member_used(module, at);
        result->variable = source->variable;
        break;
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength:
        mark_used(module, at, 3, 3);
        result->variable = source->variable;
        result->sampler = source->sampler;
        break;
    case SpvOpSampledImage:
        result->variable = source->variable;
        result->sampler = reflect_id(module, raw_word(at, 4))->variable;
        break;
    case SpvOpStore:
    case SpvOpCopyMemory:
        mark_used(module, at, 1, 2);
        break;
    case SpvOpFunctionCall:
        mark_used(module, at, 4, UINT16_MAX);
        break;
    case SpvOpExtInst:
        mark_used(module, at, 5, UINT16_MAX);
        break;
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageDrefGather:
        writable_id(module, source->variable)->compares_depth = true;
        writable_id(module, source->sampler)->compares_depth = true;
        break;
    default:
        break;
    }
}

static void copy_words(Reflection *module, VerifyModule bytes)
{
    if (bytes.size < HEADER_WORDS * sizeof(uint32_t) || bytes.size % sizeof(uint32_t))
        FAIL(module->arena, "not SPIR-V: %zu bytes are not a header and whole words", bytes.size);
    if (bytes.size > MAX_MODULE_BYTES)
        FAIL(module->arena, "the module is larger than 64 MiB");
    module->words = memcpy(arena_alloc(module->arena, bytes.size), bytes.code, bytes.size);
    raw_use_native_order(module->words, bytes.size);
    module->raw = raw_native_module(module->words, bytes.size);
    if (!raw_has_magic(module->raw))
        FAIL(module->arena, "not SPIR-V: wrong magic number");
    module->bound = raw_id_bound(module->raw);
    if (module->bound > MAX_ID_BOUND)
        FAIL(module->arena, "the id bound is above %d", MAX_ID_BOUND);
    if (!raw_is_whole(module->raw))
        FAIL(module->arena, "bad instruction length at word %zu", raw_end(module->raw));
    bool in_function = false;
    FOR_RAW_INSTS (at, module->raw) {
        if (at.op == SpvOpFunction || at.op == SpvOpFunctionEnd)
            in_function = at.op == SpvOpFunction;
    }
    /* A driver may well run what is left. */
    if (in_function)
        FAIL(module->arena, "cut short inside a function");
}

static void choose_entry_point(Reflection *module)
{
    const char *wanted = module->options->entry;
    bool other_stage = false;
    FOR_RAW_INSTS (at, module->raw) {
        if (at.op != SpvOpEntryPoint || at.length < 4)
            continue;
        const uint32_t *rest = module->words + at.offset + 3;
        const char *name = (const char *)rest;
        uint32_t room = at.length - 3;
        uint32_t name_words = (uint32_t)(strnlen(name, room * sizeof *rest) / sizeof *rest) + 1;
        if (name_words > room || (wanted && strcmp(name, wanted) != 0))
            continue;
        if (raw_word(at, 1) != SpvExecutionModelGLCompute &&
            raw_word(at, 1) != SpvExecutionModelVertex &&
            raw_word(at, 1) != SpvExecutionModelFragment) {
            other_stage = true;
            continue;
        }
        bool fits = !module->options->stage || module->options->stage == 1U << raw_word(at, 1);
        if (!fits || module->entry_count++ != module->options->entry_index)
            continue;
        module->model = (SpvExecutionModel)raw_word(at, 1);
        module->entry_function = raw_word(at, 2);
        module->entry_name = name;
        module->interface = rest + name_words;
        module->interface_count = room - name_words;
    }
    if (module->entry_name)
        return;
    if (other_stage)
        FAIL(module->arena, "only compute, vertex and fragment shaders can be run");
    if (wanted)
        FAIL(module->arena, "no entry point named %s", wanted);
    FAIL(module->arena, "no entry point");
}

const Reflection *reflect_module(Arena *arena, VerifyModule bytes, const VerifyOptions *options)
{
    Reflection *module = ARENA_ARRAY(arena, Reflection, 1);
    *module = (Reflection){.arena = arena, .options = options};
    copy_words(module, bytes);
    module->ids = ARENA_ZEROED(arena, ReflectId, module->bound + 2);
    /* Each decoration takes at least one word of the module. */
    module->decorations = ARENA_ARRAY(arena, ReflectDecoration, module->raw.word_count);
    module->decoration_lists = ARENA_ZEROED(arena, uint32_t, module->raw.word_count);
    FOR_RAW_INSTS (at, module->raw) {
        index_decoration(module, at);
        index_definition(module, at);
        index_use(module, at);
    }
    choose_entry_point(module);
    return module;
}
