/* Reads a module no further than its globals. */
#include "ir/spec_constants.h"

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
    char *name = malloc(size);
    return name ? raw_string(inst, 2, name, size) : NULL;
}

static bool add_constant(const Scan *scan, RawInst inst)
{
    const IdFacts *facts = facts_of(scan, inst, 2);
    uint32_t spec_id = raw_word(raw_inst_at(scan->module, facts->spec_id_offset), 3);
    uint64_t literal = raw_word(inst, 3) | (uint64_t)raw_word(inst, 4) << 32;
    uint64_t initial = inst.op == SpvOpSpecConstantTrue ? 1 : literal;
    SpecConstants *list = scan->constants;
    /* Doubles at each power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        SpecConstant *items = realloc(list->items, (2 * list->count + 1) * sizeof *items);
        if (!items)
            return false;
        list->items = items;
    }
    char *name = read_name(scan, facts->name_offset);
    list->items[list->count++] =
        (SpecConstant){spec_id, facts_of(scan, inst, 1)->type, inst.offset, name, initial};
    return name != NULL;
}

static bool note_instruction(const Scan *scan, RawInst inst)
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
        return add_constant(scan, inst);
    }
    return true;
}

static bool note_globals(const Scan *scan)
{
    FOR_RAW_INSTS (inst, scan->module) {
        if (inst.op == SpvOpFunction)
            return true;
        if (!note_instruction(scan, inst))
            return false;
    }
    scan->constants->is_malformed = !raw_is_whole(scan->module);
    return true;
}

bool spec_constants_find(RawModule module, SpecConstants *constants)
{
    Scan scan = {module, raw_id_bound(module), .constants = constants};
    *constants =
        (SpecConstants){.is_malformed = !raw_has_magic(module) || scan.bound > MAX_ID_BOUND};
    if (constants->is_malformed)
        return true;
    scan.ids = calloc((size_t)scan.bound + 1, sizeof *scan.ids);
    bool fits = scan.ids && note_globals(&scan);
    free(scan.ids);
    return fits;
}

void spec_constants_release(SpecConstants *constants)
{
    for (size_t i = 0; i < constants->count; i++)
        free(constants->items[i].name);
    free(constants->items);
}
