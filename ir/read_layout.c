/* Puts each instruction in its section, function or block, and refuses those out of place. */
#include "ir/cfg.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/read.h"
#include "ir/reader.h"
#include "ir/review.h"

_Noreturn static void reject_place(const Module *m, Id id)
{
    module_reject(m, id, "%s is out of place", grammar_op_name(op_of(m, id)));
}

/* Lines are kept beside the instructions that they describe; `prev` links those that describe
 * nothing, for the lossless writer. */
static void place_line(Module *m, Layout *layout, Id id)
{
    if (!m->lines)
        module_add_lines(m);
    Inst *inst = inst_at(m, id);
    inst->prev = layout->line_is_fresh ? layout->line : 0;
    layout->line = id;
    layout->line_is_fresh = true;
    if (inst->op == SpvOpLine && inst->args[0])
        m->traits[inst->args[0]] |= TRAIT_PINNED;
}

static Id section_for(const Module *m, Id id, Id current)
{
    switch (info_of(m, id)->kind) {
    case KIND_PREAMBLE:
        return SECTION_PREAMBLE;
    case KIND_ENTRY:
        return SECTION_ENTRIES;
    case KIND_DEBUG:
        return SECTION_DEBUG;
    case KIND_ANNOTATION:
        return SECTION_ANNOTATIONS;
    case KIND_TYPE:
    case KIND_CONSTANT:
    case KIND_SPEC_CONSTANT:
        return SECTION_GLOBALS;
    default:
        break;
    }
    /* The grammar does not say where an opcode belongs, so an unreviewed one is believed. */
    uint32_t flags = info_of(m, id)->flags;
    if (!(flags & OP_REVIEWED))
        return current == SECTION_PREAMBLE && !(flags & OP_HAS_RESULT) ? current : SECTION_GLOBALS;
    if (is_variable(m, id) && m->insts[id].args[0] != SpvStorageClassFunction)
        return SECTION_GLOBALS;
    return op_of(m, id) == SpvOpUndef || is_metadata(m, id) ? SECTION_GLOBALS : 0;
}

static void begin_function(Module *m, Layout *layout, Id id)
{
    uint32_t count = m->function_count++;
    if (!(count & (count - 1))) { /* doubles at each power of two */
        const Function *earlier = m->functions;
        m->functions = ARENA_ARRAY(m->arena, Function, 2 * (size_t)count + 1);
        for (uint32_t i = 0; i < count; i++)
            m->functions[i] = earlier[i];
    }
    m->position[id] = count;
    m->insts[id].owner = SECTION_GLOBALS;
    layout->function = &m->functions[count];
    *layout->function = (Function){.id = id};
    if (!layout->first_function)
        layout->first_function = id;
    layout->foreign_count = id + 1 - layout->first_function;
}

static void place_in_section(Module *m, Layout *layout, Id id)
{
    static const OpPlace places[] = {[SECTION_PREAMBLE] = NO_PLACE,
                                     [SECTION_ENTRIES] = NO_PLACE,
                                     [SECTION_DEBUG] = PLACE_NAMES,
                                     [SECTION_ANNOTATIONS] = PLACE_DECORATIONS,
                                     [SECTION_GLOBALS] = PLACE_GLOBALS};
    Id section = section_for(m, id, layout->section);
    if (section < layout->section)
        reject_place(m, id);
    if (op_of(m, id) == SpvOpSource && m->insts[id].id_end)
        m->traits[m->insts[id].args[2]] |= TRAIT_PINNED;
    if (op_of(m, id) == SpvOpCapability && m->insts[id].args[0] == SpvCapabilityLinkage)
        layout->is_library = layout->takes_libraries;
    layout->section = layout->ring = section;
    layout->place = places[section];
    ring_append(m, section, id);
}

static void place_outside_functions(Module *m, Layout *layout, Id id)
{
    if (op_of(m, id) == SpvOpFunction) {
        begin_function(m, layout, id);
    } else if (op_is_extended(op_of(m, id)) && is_debug_action(m, id)) {
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "DebugPrintf or DebugBreak outside a function is not supported");
    } else if (!layout->first_function) {
        place_in_section(m, layout, id);
    } else if (is_metadata(m, id)) {
        ring_append(m, m->functions[m->function_count - 1].end, id);
    } else {
        reject_place(m, id);
    }
}

bool is_shared_value(const Module *m, Id id)
{
    return is_global(m, id) && op_of(m, id) != SpvOpFunction && !is_metadata(m, id);
}

static void check_phi(const Module *m, const Function *function, Id phi)
{
    const Inst *inst = inst_at(m, phi);
    if (inst->count % 2)
        module_reject(m, phi, "OpPhi has the wrong number of operands");
    for (uint32_t i = 0; i < inst->count; i += 2) {
        const Inst *value = inst_at(m, inst->args[i]);
        const Inst *parent = inst_at(m, inst->args[i + 1]);
        bool local = value->owner == function->id || is_in_block(m, inst->args[i]);
        if (parent->op != SpvOpLabel || parent->owner != function->id ||
            !(local || is_shared_value(m, inst->args[i])) || value->type != inst->type)
            module_reject(m, phi, "OpPhi needs pairs of a value and a block of its function");
    }
}

static void end_function(Module *m, Layout *layout, Id id)
{
    Function *function = layout->function;
    if (function->labels.count == 0 && !layout->is_library)
        module_reject(m, id, "a function has no body");
    function->end = id;
    m->insts[id].owner = function->id;
    for (uint32_t i = 0; i < layout->strays.count; i++)
        ring_append(m, id, layout->strays.items[i]);
    layout->strays.count = 0;
    layout->function = NULL;
    layout->foreign_count = m->count;
}

static void place_between_blocks(Module *m, Layout *layout, Id id)
{
    Function *function = layout->function;
    if (op_of(m, id) == SpvOpLabel) {
        m->insts[id].owner = function->id;
        list_push(m->arena, &function->labels, id);
        layout->label = layout->ring = id;
        layout->place = PLACE_BLOCK;
    } else if (op_of(m, id) == SpvOpFunctionParameter && function->labels.count == 0) {
        ring_append(m, function->id, id);
    } else if (op_of(m, id) == SpvOpFunctionEnd) {
        end_function(m, layout, id);
    } else if (is_metadata(m, id)) {
        /* DXC and spirv-opt put a DebugNoScope after a terminator, and spirv-val accepts it. */
        list_push(m->temp, &layout->strays, id);
    } else {
        reject_place(m, id);
    }
}

static bool fits_in_block(const Module *m, const Layout *layout, Id id, SpvOp previous)
{
    SpvOp op = op_of(m, id);
    if (previous == SpvOpSelectionMerge)
        return op == SpvOpBranchConditional || op == SpvOpSwitch;
    if (previous == SpvOpLoopMerge)
        return op == SpvOpBranchConditional || op == SpvOpBranch;
    bool in_entry = layout->label == entry_label(layout->function);
    switch (op) {
    case SpvOpPhi:
        return !in_entry && (previous == SpvOpLabel || previous == SpvOpPhi);
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return in_entry && m->insts[id].args[0] == SpvStorageClassFunction;
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
    case SpvOpLabel:
        return false;
    default:
        return grammar_ops[op].kind >= KIND_SPECIAL;
    }
}

bool is_older_debug_info(const Module *m, Id id)
{
    if (!op_is_extended(op_of(m, id)) || op_of(m, m->insts[id].args[0]) != SpvOpExtInstImport)
        return false;
    const char *set = inst_string(inst_at(m, m->insts[id].args[0]), 0);
    return !set_is_non_semantic(set) && set_is_debug_info(set);
}

static void place_in_block(Module *m, Layout *layout, Id id)
{
    SpvOp op = op_of(m, id);
    if (op == SpvOpNop) {
        m->features |= FEATURE_NOPS | (m->takes_unreviewed ? FEATURE_UNREVIEWED : 0);
        m->insts[id].op = OP_KEPT_NOP;
    }
    Id previous = m->insts[layout->label].prev;
    if (op == SpvOpPhi && is_older_debug_info(m, previous))
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "debug information before an OpPhi is not supported");
    if (!fits_in_block(m, layout, id, op_of(m, previous)))
        reject_place(m, id);
    ring_append(m, layout->label, id);

    const OpInfo *info = &grammar_ops[op];
    if (info->kind != KIND_TERMINATOR && op != SpvOpLoopMerge && op != SpvOpSelectionMerge)
        layout->place = PLACE_BLOCK;
    if (info->kind == KIND_TERMINATOR) {
        layout->label = 0;
        layout->line = 0;
    } else if (op == SpvOpImageWrite || op == SpvOpImageTexelPointer ||
               op == SpvOpUntypedImageTexelPointerEXT) {
        m->features |= FEATURE_IMAGE_WRITES;
    } else if (op == SpvOpLoopMerge && (m->insts[id].args[2] & SpvLoopControlUnrollMask)) {
        m->features |= FEATURE_UNROLL_MARKS;
    } else if (info->kind >= KIND_READ && (info->flags & OP_CONVERGENT)) {
        m->features |= FEATURE_SUBGROUPS;
    }
}

void read_place(Module *m, Layout *layout, Id id)
{
    Inst *inst = inst_at(m, id);
    inst->owner = 0;
    inst->next = inst->prev = id;
    layout->place = NO_PLACE;
    if (inst->op == SpvOpLine || inst->op == SpvOpNoLine) {
        place_line(m, layout, id);
        return;
    }
    if (m->lines) {
        m->lines[id] = layout->line;
        layout->line_is_fresh = false;
    }
    if (layout->label)
        place_in_block(m, layout, id);
    else if (layout->function)
        place_between_blocks(m, layout, id);
    else
        place_outside_functions(m, layout, id);
    if (layout->line)
        layout->place = NO_PLACE; /* each instruction has to be given its line */
}

void read_finish(Module *m, const Layout *layout)
{
    if (layout->function)
        module_reject(m, m->read_count, "cut short inside a function");
    FOR_FUNCTIONS (function, m)
        for (uint32_t i = 0; module_may_have(m, SpvOpPhi) && i < function->labels.count; i++)
            FOR_PHIS (phi, m, function->labels.items[i])
                check_phi(m, function, phi);
    m->trailing_line = layout->line_is_fresh ? layout->line : 0;
    if (op_of(m, m->insts[SECTION_ENTRIES].next) != SpvOpEntryPoint && !layout->is_library)
        module_reject(m, m->read_count, "no entry point (is the module cut short?)");
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, operand(m, id, op_of(m, id) == SpvOpEntryPoint)) != SpvOpFunction)
            module_reject(m, id, "an entry point is not a function");
}
