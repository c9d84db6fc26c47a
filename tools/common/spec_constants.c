/* Reads a module no further than its globals. */
#include "tools/common/spec_constants.h"

#include "ir/raw.h"
#include "tools/common/alloc.h"

#include <stdlib.h>

typedef struct IdFacts {
    uint32_t spec_id_offset; /* of its decoration; 0 for none */
    uint32_t name_offset;    /* of its OpName; 0 for none */
    SpecType type;           /* if the id is a scalar type */
} IdFacts;

typedef struct Scan {
    RawModule module;
    uint32_t bound;
    IdFacts *ids; /* with a spare one at `bound`, for ids out of range */
    SpecConstants *constants;
} Scan;

static IdFacts *facts_of(const Scan *scan, RawInst inst, uint32_t index)
{
    uint32_t id = raw_word(inst, index);
    return &scan->ids[id < scan->bound ? id : scan->bound];
}

static SpecType number_type(SpecKind kind, uint32_t width)
{
    bool usual = width == 8 || width == 16 || width == 32 || width == 64;
    return usual ? (SpecType){kind, (uint8_t)width} : (SpecType){0};
}

static char *read_name(const Scan *scan, uint32_t offset)
{
    RawInst inst = offset ? raw_inst_at(scan->module, offset) : (RawInst){0};
    size_t size = inst.length * sizeof(uint32_t) + 1;
    return raw_string(inst, 2, alloc_array(size, 1), size);
}

static void add_constant(const Scan *scan, RawInst inst)
{
    const IdFacts *facts = facts_of(scan, inst, 2);
    uint32_t spec_id = raw_word(raw_inst_at(scan->module, facts->spec_id_offset), 3);
    uint64_t literal = raw_word(inst, 3) | (uint64_t)raw_word(inst, 4) << 32;
    uint64_t initial = inst.op == SpvOpSpecConstantTrue ? 1 : literal;
    SpecConstants *list = scan->constants;
    list->items = alloc_room(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (SpecConstant){spec_id, facts_of(scan, inst, 1)->type, inst.offset,
                                                read_name(scan, facts->name_offset), initial};
}

static void note_instruction(const Scan *scan, RawInst inst)
{
    IdFacts *first = facts_of(scan, inst, 1);
    uint32_t width = raw_word(inst, 2);
    if (inst.op == SpvOpName) {
        first->name_offset = (uint32_t)inst.offset;
    } else if (raw_is_spec_id(inst)) {
        first->spec_id_offset = (uint32_t)inst.offset;
    } else if (inst.op == SpvOpGroupDecorate && first->spec_id_offset) {
        for (uint32_t i = 2; i < inst.length; i++)
            facts_of(scan, inst, i)->spec_id_offset = first->spec_id_offset;
    } else if (inst.op == SpvOpTypeBool) {
        first->type = (SpecType){SPEC_BOOL, 32};
    } else if (inst.op == SpvOpTypeInt) {
        first->type = number_type(raw_word(inst, 3) ? SPEC_SIGNED : SPEC_UNSIGNED, width);
    } else if (inst.op == SpvOpTypeFloat) {
        bool is_ieee = inst.length <= 3 && width >= 16;
        first->type = number_type(is_ieee ? SPEC_FLOAT : SPEC_OTHER_FLOAT, width);
    } else if (op_is_scalar_spec_constant(inst.op) && facts_of(scan, inst, 2)->spec_id_offset) {
        add_constant(scan, inst);
    }
}

/* False if an instruction before the first function has a wrong length. */
static bool note_globals(const Scan *scan)
{
    FOR_RAW_INSTS (inst, scan->module) {
        if (inst.op == SpvOpFunction)
            return true;
        note_instruction(scan, inst);
    }
    return raw_is_whole(scan->module);
}

bool spec_constants_find(const Input *module, SpecConstants *constants)
{
    *constants = (SpecConstants){0};
    Scan scan = {raw_module(module->bytes, module->size), .constants = constants};
    scan.bound = raw_id_bound(scan.module);
    if (!raw_has_magic(scan.module) || scan.bound > MAX_ID_BOUND)
        return false;
    scan.ids = alloc_array((size_t)scan.bound + 1, sizeof *scan.ids);
    bool is_sound = note_globals(&scan);
    free(scan.ids);
    return is_sound;
}

void spec_constants_release(SpecConstants *constants)
{
    for (size_t i = 0; i < constants->count; i++)
        free(constants->items[i].name);
    free(constants->items);
}
