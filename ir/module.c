#include "ir/module.h"

#include <stdarg.h>
#include <stdio.h>

/*
 * Room for passes to grow a module. It is address space until it is used, and having it from the
 * start is what lets records stay in place.
 */
enum { GROWTH_FACTOR = 24, MOST_GROWTH = 4000000 };

/* Sanitized builds take less: AddressSanitizer marks all of it for each job, used or not. */
#ifndef LEAST_GROWTH
#define LEAST_GROWTH 400000
#endif

enum { LEAST_WORK = 16000000, WORK_PER_WORD = 16 };

/* In steps, so that modules of like size get their tables where the last job had them. That memory
 * is mapped and in the processor's cache. */
static uint32_t table_length(const Module *m)
{
    const uint32_t step = LEAST_GROWTH / 4;
    return m->capacity < LEAST_GROWTH ? m->capacity : (m->capacity / step + 1) * step;
}

void module_allocate(Module *m, uint32_t records)
{
    uint32_t count = records - FIRST_INSTRUCTION;
    uint64_t growth =
        m->arena->is_for_keeping ? count : (uint64_t)count * GROWTH_FACTOR + LEAST_GROWTH;
    m->capacity = records + (uint32_t)(growth < MOST_GROWTH ? growth : MOST_GROWTH);
    uint32_t length = table_length(m);
    /* One mapping for all, which a new process gets sooner than one for each. */
    arena_make_room(m->arena, length * (sizeof(Inst) + 5 * sizeof(uint32_t) + sizeof(bool)));
    m->insts = ARENA_ARRAY(m->arena, Inst, length);
    m->forward = ARENA_ARRAY(m->arena, Id, length);
    m->traits = ARENA_ARRAY(m->arena, uint32_t, length);
    m->decorations = ARENA_ARRAY(m->arena, Id, length);
    m->position = ARENA_ARRAY(m->arena, uint32_t, length);
    m->settled = ARENA_ARRAY(m->arena, bool, length);
    m->scratch = ARENA_ARRAY(m->arena, uint32_t, length);
    if (m->lines)
        m->lines = ARENA_ARRAY(m->arena, Id, length);
}

void module_add_lines(Module *m)
{
    m->lines = memset(ARENA_ARRAY(m->arena, Id, table_length(m)), 0, m->count * sizeof(Id));
}

void module_add_debug_info(Module *m, const DebugInput *input)
{
    m->debug_input = input;
    m->debug_arena = m->arena;
    m->sites = ARENA_ARRAY(m->arena, DebugSite, table_length(m));
    memset(m->sites, 0, m->count * sizeof *m->sites);
}

void module_init(Module *m, Arena *arena, Arena *temp, uint32_t count, bool with_lines)
{
    *m = (Module){.arena = arena, .temp = temp};
    module_allocate(m, FIRST_INSTRUCTION + count);
    if (with_lines)
        module_add_lines(m);
    m->functions = ARENA_ARRAY(arena, Function, 0); /* FOR_FUNCTIONS may not add to NULL */
    m->work_left = ARENA_ARRAY(arena, int64_t, 1);
    *m->work_left = LEAST_WORK;
    module_add_records(m, FIRST_INSTRUCTION);

    /* A section is present for good and owns itself, much like a label that nothing removes. */
    uint32_t *no_args = ARENA_ZEROED(arena, uint32_t, NO_ARGS_ROOM);
    for (Id id = 0; id < FIRST_INSTRUCTION; id++)
        m->insts[id] = (Inst){.op = id ? SpvOpNoLine : SpvOpNop,
                              .args = no_args,
                              .owner = id,
                              .next = id,
                              .prev = id};
}

void module_add_records(Module *m, uint32_t count)
{
    size_t bytes = count * sizeof(uint32_t);
    memset(m->forward + m->count, 0, bytes);
    memset(m->traits + m->count, 0, bytes);
    memset(m->decorations + m->count, 0, bytes);
    memset(m->position + m->count, 0, bytes);
    memset(m->settled + m->count, 0, count);
    if (m->lines)
        memset(m->lines + m->count, 0, bytes);
    m->count += count;
}

void module_clear_scratch(Module *m)
{
    memset(m->scratch, 0, m->count * sizeof *m->scratch);
}

void module_reject(const Module *m, Id id, const char *format, ...)
{
    char cause[140];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    uint32_t offset = HEADER_WORDS;
    for (Id before = FIRST_INSTRUCTION; before < id && offset < m->word_count; before++)
        offset += m->words[offset] >> 16;
    m->arena->failure->word = offset;
    failure_raise(m->arena->failure, REASON_INVALID, "%s, at word %u", cause, offset);
}

void module_allow_work(Module *m, uint32_t word_count)
{
    *m->work_left += (int64_t)word_count * WORK_PER_WORD;
}

void module_refuse_work(const Module *m, const char *cause)
{
    failure_raise(m->arena->failure, REASON_TOO_LARGE,
                  "optimizing would take too much work, for %s", cause);
}

Id module_follow_forwarding(const Module *m, Id id)
{
    Id last = id;
    while (m->forward[last])
        last = m->forward[last];
    while (id != last) {
        Id next = m->forward[id];
        m->forward[id] = last;
        id = next;
    }
    return last;
}
