/* Vulkan's rules for inputs and outputs: each has a location or a built-in, and none overlap. */
#include <stdlib.h>

#include "validate/structure/structure.h"

enum { MOST_LOCATIONS = 4096, ALL_COMPONENTS = 15 };

/* The components of one location that a variable takes, or the built-in that it has. */
typedef struct Claim {
    uint64_t space; /* only claims in the same one can clash */
    uint32_t location;
    uint32_t components;
    Id variable;
} Claim;

enum { SPACE_OUTPUT = 1, SPACE_PATCH = 2, SPACE_SECOND_INDEX = 4, SPACE_BUILT_IN = 8 };
enum { SPACE_TILE_IMAGE = 16, STREAM_SHIFT = 5 };

typedef struct Claims {
    const Structure *s;
    uint32_t *sizes; /* by type: the locations that it takes, or 0 if it can have none */
    bool *is_barred; /* by type: it cannot pass between stages */
    Claim *items;
    uint32_t count;
    uint32_t capacity;
    uint32_t stage;
} Claims;

static uint64_t size_of(const Claims *c, Id type)
{
    const Structure *s = c->s;
    const Inst *inst = inst_at(s->m, type);
    uint64_t sum = 0;
    switch (inst->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVectorIdEXT:
        return 1;
    case SpvOpTypeVector:
        return c->sizes[inst->args[0]]
               << (type_declared_width(s->m, inst->args[0]) == 64 && inst->args[1] > 2);
    case SpvOpTypeMatrix:
        return (uint64_t)c->sizes[inst->args[0]] * inst->args[1];
    case SpvOpTypeArray:
        return (uint64_t)c->sizes[inst->args[0]] *
               (fixed_length(s, type) ? fixed_length(s, type) : 1);
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < inst->count; i++)
            sum += c->sizes[inst->args[i]];
        return sum;
    default:
        return 0;
    }
}

static bool is_barred(const Claims *c, Id type)
{
    const Inst *inst = inst_at(c->s->m, type);
    bool barred = type_is_pointer(c->s->m, type) || (inst->op == SpvOpTypeFloat && inst->count > 1);
    if (grammar_ops[inst->op].kind == KIND_TYPE)
        FOR_ID_ARGS (part, inst)
            barred |= *part < type ? c->is_barred[*part] : type_is_pointer(c->s->m, *part);
    return barred;
}

static void add(Claims *c, Claim claim)
{
    module_spend(c->s->m, 4 * sizeof claim, "locations");
    if (c->count == c->capacity) {
        c->capacity = 2 * c->capacity + 32;
        Claim *items = ARENA_ARRAY(c->s->m->temp, Claim, c->capacity);
        for (uint32_t i = 0; i < c->count; i++)
            items[i] = c->items[i];
        c->items = items;
    }
    c->items[c->count++] = claim;
}

static void claim_type(Claims *c, Claim claim, Id type, const Notes *notes)
{
    const Module *m = c->s->m;
    Id leaf = without_arrays(c->s, type);
    module_spend(m, 1, "locations");
    REQUIRE(c->s->v, claim.variable, c->sizes[type] || op_of(m, leaf) == SpvOpTypeStruct,
            "its type cannot have a location");
    REQUIRE(c->s->v, claim.variable, !has_note(c->s, leaf, NOTE(Location)),
            "both it and members of its type have a Location");
    uint32_t width = type_declared_width(m, type_scalar(m, leaf));
    uint32_t used = (type_lanes(m, leaf) ? type_lanes(m, leaf) : 1) * (width == 64 ? 2 : 1);
    /* Each element of a vector of three or four doubles spills into a second location. */
    uint32_t mask = width ? ((1U << used) - 1) << notes->component % 4 : ALL_COMPONENTS;
    if (op_of(m, leaf) == SpvOpTypeVectorIdEXT)
        return;
    /* Of these arrays spirv-val counts only the first element. */
    bool is_member = notes != notes_of(c->s, claim.variable);
    bool is_cut = width && (is_member ? used >= 4 : without_array(c->s, type) != leaf);
    for (uint32_t i = 0; i < c->sizes[is_cut ? leaf : type] && notes->location < MOST_LOCATIONS - i;
         i++) {
        claim.location = notes->location + i;
        claim.components = (mask > ALL_COMPONENTS && i % 2 ? mask >> 4 : mask) & ALL_COMPONENTS;
        add(c, claim);
    }
}

/* Whether the variable is an array with an element for each vertex. */
static bool is_per_vertex(const Claims *c, const Notes *notes, bool is_output)
{
    if (notes->own & LATER_NOTE(PerVertexKHR))
        return true;
    if (notes->own & NOTE(Patch))
        return c->stage == STAGE_GEOMETRY && !is_output;
    return c->stage & (is_output ? STAGE_TESS_CONTROL : STAGES_TESSELLATION | STAGE_GEOMETRY);
}

static void claim_locations(Claims *c, Claim claim, Id type)
{
    const Structure *s = c->s;
    Id variable = claim.variable;
    const Notes *notes = notes_of(s, variable);
    REQUIRE(s->v, variable, c->stage == STAGE_FRAGMENT || !(notes->own & NOTE(Index)),
            "Index is for a fragment shader's outputs");
    if (notes->own & LATER_NOTE(PerVertexKHR))
        REQUIRE(s->v, variable, c->stage == STAGE_FRAGMENT && is_any_array(s, type),
                "PerVertexKHR is for arrays that a fragment shader reads");
    if (is_per_vertex(c, notes, claim.space & SPACE_OUTPUT))
        type = without_array(s, type);
    if (has_note(s, type, NOTE(BuiltIn)))
        return;
    claim.space |= (notes->own & NOTE(Patch) ? SPACE_PATCH : 0) |
                   (notes->index == 1 ? SPACE_SECOND_INDEX : 0) |
                   (uint64_t)notes->stream << STREAM_SHIFT;
    if (notes->own & NOTE(Location)) {
        claim_type(c, claim, type, notes);
        return;
    }
    REQUIRE(s->v, variable, has_note(s, type, NOTE(Block)), "it needs a Location or a BuiltIn");
    for (uint32_t i = 0; i < s->m->insts[type].count; i++) {
        REQUIRE(s->v, variable, member_notes(s, type, i)->own & NOTE(Location),
                "it needs a Location, or else member %u of its block does", i);
        claim_type(c, claim, arg_of(s, type, i), member_notes(s, type, i));
    }
}

static void claim_built_in(Claims *c, Claim claim, const Notes *notes)
{
    if (!(notes->own & NOTE(BuiltIn)))
        return;
    REQUIRE(c->s->v, claim.variable,
            !has_note(c->s, claim.variable, NOTE(Location) | NOTE(Component)),
            "a built-in cannot have a Location or a Component");
    add(c, (Claim){claim.space | SPACE_BUILT_IN, notes->built_in, ALL_COMPONENTS, claim.variable});
}

static void claim_variable(Claims *c, Id variable, bool is_repeat)
{
    const Structure *s = c->s;
    SpvStorageClass storage = arg_of(s, variable, 0);
    if (storage == SpvStorageClassTileImageEXT && !is_repeat)
        add(c,
            (Claim){SPACE_TILE_IMAGE, notes_of(s, variable)->location, ALL_COMPONENTS, variable});
    if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput)
        return;
    Claim claim = {storage == SpvStorageClassOutput ? SPACE_OUTPUT : 0, .variable = variable};
    Id type = variable_data_type(s, variable);
    REQUIRE(s->v, variable, !c->is_barred[type],
            "an input or output cannot hold a pointer, or a float with an encoding");
    claim_built_in(c, claim, notes_of(s, variable));
    for (uint32_t i = 0; has_note(s, type, NOTE(BuiltIn)) && i < s->m->insts[type].count; i++)
        claim_built_in(c, claim, member_notes(s, type, i));
    uint32_t graphics = STAGE_VERTEX | STAGES_TESSELLATION | STAGE_GEOMETRY | STAGE_FRAGMENT;
    if ((c->stage & graphics) && !is_repeat && !has_note(s, variable, NOTE(BuiltIn)))
        claim_locations(c, claim, type);
}

static int compare_places(const void *a, const void *b)
{
    const Claim *left = a, *right = b;
    if (left->space != right->space)
        return left->space < right->space ? -1 : 1;
    return (left->location > right->location) - (left->location < right->location);
}

static void check_overlaps(const Claims *c, Id entry)
{
    if (c->count < 2)
        return;
    qsort(c->items, c->count, sizeof(Claim), compare_places);
    uint32_t taken = c->items[0].components;
    for (const Claim *claim = c->items + 1; claim < c->items + c->count; claim++) {
        if (compare_places(claim - 1, claim) != 0)
            taken = 0;
        REQUIRE(c->s->v, entry, !(taken & claim->components), "two of its %s share %s %u",
                claim->space & SPACE_OUTPUT ? "outputs" : "inputs",
                claim->space & SPACE_BUILT_IN ? "built-in" : "location", claim->location);
        taken |= claim->components;
    }
}

void check_locations(const Structure *s)
{
    Module *m = s->m;
    Claims c = {s, .sizes = ARENA_ZEROED(m->temp, uint32_t, s->globals_end),
                .is_barred = ARENA_ZEROED(m->temp, bool, s->globals_end)};
    FOR_RING (id, m, SECTION_GLOBALS) {
        uint64_t size = size_of(&c, id);
        c.sizes[id] = size < MOST_LOCATIONS ? size : MOST_LOCATIONS;
        c.is_barred[id] = is_barred(&c, id);
    }
    Id *listed_by = ARENA_ZEROED(m->temp, Id, s->globals_end);
    FOR_ENTRY_POINTS(entry, m)
    {
        c.count = 0;
        c.stage = stage_of(arg_of(s, entry, 0));
        for (uint32_t i = FIRST_LISTED; i < m->insts[entry].id_end; i++) {
            Id variable = arg_of(s, entry, i);
            claim_variable(&c, variable, listed_by[variable] == entry);
            listed_by[variable] = entry;
        }
        check_overlaps(&c, entry);
    }
}
