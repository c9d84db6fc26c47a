/* What the rules about a module's larger parts share: decorations and functions, summed up. */
#ifndef SPVCACHE_VALIDATE_STRUCTURE_STRUCTURE_H
#define SPVCACHE_VALIDATE_STRUCTURE_STRUCTURE_H

#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/decoration_rules.h"
#include "validate/stage_set.h"
#include "validate/validator.h"

/* spirv-val takes an offset or stride of this value to be unknown, and judges nothing by it. */
#define UNKNOWN_BYTES UINT32_MAX

/* The decorations of an id or of a struct's member. */
typedef struct Notes {
    uint64_t own;
    uint64_t of_members;
    uint32_t location;
    uint32_t component;
    uint32_t index;
    uint32_t stream;
    uint32_t built_in;
    uint32_t offset;
    uint32_t stride; /* of an array or a matrix */
} Notes;

typedef struct FunctionFacts {
    List calls;
    List global_uses; /* pairs: a global variable, and the first instruction here that uses it */
    List modes;
    List mesh_counts;      /* its OpSetMeshOutputsEXT */
    Id older_math;         /* a NoContraction or Fast decoration of one of its instructions */
    uint32_t stages;       /* for which it is the entry point */
    uint32_t reached_from; /* stage_with_lacks() of each entry point that runs it */
} FunctionFacts;

typedef struct Structure {
    Validator *v;
    Module *m;
    Notes **notes;            /* by id; a struct's are followed by its members' */
    FunctionFacts *functions; /* as in the module */
    Id globals_end;
    uint32_t stages;   /* of all entry points */
    bool has_size_ids; /* some entry point has LocalSizeId, which satisfies spirv-val for all */
    Id workgroup_size; /* what has that built-in */
} Structure;

enum { FIRST_LISTED = 2 }; /* the arg of an OpEntryPoint at which its interface starts */

#define FOR_ENTRY_POINTS(id, m) FOR_LEADING(id, m, SECTION_ENTRIES, SpvOpEntryPoint)

/* These two fill in `notes` and `functions`, which the others need. */
void check_decorations(Structure *s);
void check_function(Structure *s, Function *function);

void check_control_flow(const Structure *s, const Cfg *cfg);
void check_reconvergence(const Structure *s, const Cfg *cfg);
void check_modes(Structure *s);
void check_entry_points(const Structure *s);
void check_stages(const Structure *s); /* after that */
void check_locations(const Structure *s);
void check_resources(const Structure *s);
void check_layouts(const Structure *s);
void check_built_ins(const Structure *s);
void check_built_in_use(const Structure *s, Id entry, Id variable, Id user);

/* The instruction that gives the function of `entry` that mode, or 0. */
Id find_mode(const Structure *s, Id entry, SpvExecutionMode mode);

bool is_imported(const Structure *s, Id id);

uint32_t stage_with_lacks(const Structure *s, Id entry);

static inline FunctionFacts *facts_of(const Structure *s, Id function)
{
    return &s->functions[s->m->position[function]];
}

static inline uint32_t arg_of(const Structure *s, Id id, uint32_t index)
{
    return index < s->m->insts[id].count ? s->m->insts[id].args[index] : 0;
}

static inline const Notes *notes_at(const Structure *s, Id id, uint32_t index)
{
    static const Notes none;
    return s->notes[id] ? &s->notes[id][index] : &none;
}

static inline const Notes *notes_of(const Structure *s, Id id)
{
    return notes_at(s, id, 0);
}

static inline const Notes *member_notes(const Structure *s, Id type, uint32_t member)
{
    return notes_at(s, type, member + 1);
}

/* Whether the id, or a member of it, has any of these. */
static inline bool has_note(const Structure *s, Id id, uint64_t notes)
{
    return ((notes_of(s, id)->own | notes_of(s, id)->of_members) & notes) != 0;
}

static inline bool is_any_array(const Structure *s, Id type)
{
    return op_of(s->m, type) == SpvOpTypeArray || op_of(s->m, type) == SpvOpTypeRuntimeArray;
}

static inline Id without_array(const Structure *s, Id type)
{
    return is_any_array(s, type) ? arg_of(s, type, 0) : type;
}

static inline Id without_arrays(const Structure *s, Id type)
{
    for (; is_any_array(s, type); type = arg_of(s, type, 0))
        module_spend(s->m, 1, "nested arrays");
    return type;
}

/* 0 unless it is an array whose length no specialization can change. */
static inline uint32_t fixed_length(const Structure *s, Id type)
{
    return op_of(s->m, type) == SpvOpTypeArray ? type_member_count(s->m, type) : 0;
}

/* 0 for an untyped variable that names none. */
static inline Id variable_data_type(const Structure *s, Id variable)
{
    if (op_of(s->m, variable) == SpvOpVariable)
        return type_pointee(s->m, type_of(s->m, variable));
    Id named = arg_of(s, variable, 1);
    return info_of(s->m, named)->kind == KIND_TYPE ? named : 0;
}

#endif
