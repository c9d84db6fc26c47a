#include "passes/origin.h"

/* Bounds the recursion: each level of a type takes a construct and an extract. */
enum { DEEPEST_SEARCH = 2 * LONGEST_PATH };

enum { WHOLE_PARTS = MAX_OPERANDS, MOST_MEMBERS = 64 };

typedef struct Search {
    const Module *m;
    const Timeline *timeline;
    uint32_t steps_left;
    Origin *origin;
} Search;

static bool trace(Search *s, Id value, int depth, Path *path);

/* The bit in Origin.joined for a part that has members; 0 outside buffers. */
static uint32_t joined_bit(const Module *m, const Path *part)
{
    SpvStorageClass storage = variable_storage(m, part->variable);
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    return is_buffer ? 1U << (op_of(m, path_type(m, part)) - SpvOpTypeVector) : 0;
}

/* A new pointer would have to be marked too. */
static bool is_non_uniform(const Module *m, Id pointer)
{
    for (; is_access_chain(op_of(m, pointer)); pointer = operand(m, pointer, 0))
        if (has_trait(m, pointer, TRAIT_NON_UNIFORM))
            return true;
    return false;
}

/* An index that is uniform on each trip is not so later, if invocations leave on different trips.
 */
static bool is_uniform_by_trip(const Module *m, Id load, const Path *path)
{
    const Cfg *cfg = cfg_around(m, m->insts[load].owner);
    return cfg->blocks[block_of(m, load)].loop != NO_BLOCK && path_needs_uniform_index(m, path, 0);
}

static bool trace_load(Search *s, Id load, Path *path)
{
    const Module *m = s->m;
    Id pointer = operand(m, load, 0);
    if (!path_of_pointer(m, pointer, path) || is_non_uniform(m, pointer) ||
        is_uniform_by_trip(m, load, path))
        return false;
    if (access_of(m, load).memory == MEMORY_CONSTANT)
        return true;
    if (load >= s->timeline->first_new)
        return false;
    const Moment *moments = s->timeline->moments;
    Origin *origin = s->origin;
    if (!origin->first_load || moments[load].time < moments[origin->first_load].time)
        origin->first_load = load;
    if (moments[load].next_write < origin->next_write)
        origin->next_write = moments[load].next_write;
    return true;
}

static Id member_of_construct(const Module *m, Id id, uint32_t member)
{
    bool fits = op_of(m, id) == SpvOpCompositeConstruct && member < m->insts[id].count &&
                !has_trait(m, id, TRAIT_NON_UNIFORM);
    return fits ? operand(m, id, member) : 0;
}

/* Unless `taken` is WHOLE_PARTS, only that member of each part counts. */
static bool trace_construct(Search *s, Id construct, uint32_t taken, int depth, Path *path)
{
    const Module *m = s->m;
    uint32_t count = m->insts[construct].count;
    if (!count || count != type_member_count(m, type_of(m, construct)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Path member;
        Id part = operand(m, construct, i);
        part = taken == WHOLE_PARTS ? part : member_of_construct(m, part, taken);
        if (!trace(s, part, depth, &member) || !member.count ||
            member.indices[--member.count] != i || (i && !paths_equal(&member, path)))
            return false;
        *path = member;
    }
    Id original = path_type(m, path);
    if (original == type_of(m, construct))
        s->origin->joined |= joined_bit(m, path);
    return same_outline(m, type_of(m, construct), original);
}

static bool trace(Search *s, Id value, int depth, Path *path)
{
    const Module *m = s->m;
    const Inst *inst = inst_at(m, value);
    if (depth == DEEPEST_SEARCH || !s->steps_left || has_trait(m, value, TRAIT_NON_UNIFORM))
        return false;
    s->steps_left--;
    if (inst->op == SpvOpLoad)
        return trace_load(s, value, path);
    if (inst->op == SpvOpCompositeConstruct)
        return trace_construct(s, value, WHOLE_PARTS, depth + 1, path);
    if ((inst->op != SpvOpCompositeExtract && inst->op != SpvOpCopyLogical) ||
        !trace(s, operand(m, value, 0), depth + 1, path))
        return false;
    for (uint32_t i = 1; i < inst->count; i++)
        if ((inst->args[i] & COMPUTED_INDEX) || !path_push(path, inst->args[i]))
            return false;
    return true;
}

static bool trace_members(Search *s, Id array)
{
    const Module *m = s->m;
    Id element = type_member(m, type_of(m, array), 0);
    uint32_t count = type_member_count(m, element);
    if (op_of(m, array) != SpvOpCompositeConstruct || has_trait(m, array, TRAIT_NON_UNIFORM) ||
        op_of(m, type_of(m, array)) != SpvOpTypeArray || op_of(m, element) != SpvOpTypeStruct ||
        count > MOST_MEMBERS)
        return false;
    Path *members = s->origin->members = ARENA_ARRAY(m->temp, Path, count);
    for (uint32_t i = 0; i < count; i++)
        if (!trace_construct(s, array, i, 0, &members[i]))
            members[i] = (Path){0};
    return true;
}

bool find_origin(const Module *m, const Timeline *timeline, Id value, uint32_t *steps_left,
                 Origin *origin)
{
    *origin = (Origin){.next_write = END_OF_TIME};
    Search search = {m, timeline, *steps_left, origin};
    bool found = trace(&search, value, 0, &origin->path) || trace_members(&search, value);
    origin->size = *steps_left - search.steps_left;
    *steps_left = search.steps_left;
    return found;
}

bool origin_part(const Module *m, const Origin *origin, const Path *read, Path *part)
{
    if (origin->members && !path_type(m, read))
        return false;
    *part = origin->members ? origin->members[read->indices[1]] : origin->path;
    uint32_t first_new = part->count;
    for (uint32_t i = 0; i < read->count; i++)
        if (!(origin->members && i == 1) && !path_push(part, read->indices[i]))
            return false;
    /* Each invocation may index a local as it likes. */
    return part->variable && !path_needs_uniform_index(m, part, first_new);
}

/* Another layout means another type. And a load from a buffer must not get wider, since all of it
 * may count as out of bounds if its end is. */
bool origin_needs_members(const Module *m, const Origin *origin, const Path *part, Id type)
{
    Id original = path_type(m, part);
    return same_outline(m, original, type) &&
           (original != type || (origin->joined & joined_bit(m, part)));
}
