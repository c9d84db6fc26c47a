/* This needs no grammar, since the module may be one that the optimizer could not read. */
#include "clients/lib/unmet.h"

#include "spirv_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, LARGEST_BOUND = 4194303 };

/* A place in a module of any alignment and byte order. */
typedef struct Cursor {
    const char *bytes;
    size_t word_count;
    bool swapped;
    size_t at;
    uint32_t length; /* of the instruction there */
    SpvOp op;
} Cursor;

/* A word of the current instruction; 0 past its end. */
static uint32_t word_at(const Cursor *cursor, size_t index)
{
    uint32_t word = 0;
    if (index < cursor->length && cursor->at + index < cursor->word_count)
        memcpy(&word, cursor->bytes + (cursor->at + index) * sizeof word, sizeof word);
    return cursor->swapped ? __builtin_bswap32(word) : word;
}

/* The header counts as the current instruction. */
static Cursor cursor_start(const SpvcacheRequest *request)
{
    Cursor cursor = {request->code, request->size / sizeof(uint32_t), .length = HEADER_WORDS};
    cursor.swapped = word_at(&cursor, 0) != SpvMagicNumber;
    return cursor;
}

static bool cursor_next(Cursor *cursor)
{
    cursor->at += cursor->length;
    cursor->length = 1;
    uint32_t first = word_at(cursor, 0);
    cursor->op = (SpvOp)(first & SpvOpCodeMask);
    cursor->length = first >> SpvWordCountShift;
    return cursor->length > 0;
}

static bool is_whole(Cursor cursor)
{
    while (cursor_next(&cursor))
        continue;
    return cursor.at == cursor.word_count;
}

/* Whether the string at word `index` starts with these bytes. */
static bool has_bytes(const Cursor *cursor, size_t index, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)(word_at(cursor, index + i / 4) >> i % 4 * 8) != (uint8_t)text[i])
            return false;
    return true;
}

static bool imports(const Cursor *cursor, const char *prefix)
{
    return has_bytes(cursor, 2, prefix, strlen(prefix));
}

static bool is_debug_information(const Cursor *cursor)
{
    switch (cursor->op) {
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
    case SpvOpLine:
        return true;
    case SpvOpExtInstImport:
        if (imports(cursor, "NonSemantic."))
            return !imports(cursor, "NonSemantic.DebugPrintf") &&
                   !imports(cursor, "NonSemantic.DebugBreak");
        return imports(cursor, "DebugInfo") || imports(cursor, "OpenCL.DebugInfo");
    default:
        return false;
    }
}

/* Stripping leaves only the strings that an instruction such as DebugPrintf uses. */
static bool has_unused_string(Cursor cursor)
{
    uint32_t bound = word_at(&cursor, BOUND_WORD);
    bool *is_unused = bound <= LARGEST_BOUND ? calloc(bound + 1, sizeof *is_unused) : NULL;
    if (!is_unused)
        return true;
    size_t count = 0;
    while (cursor_next(&cursor)) {
        if (cursor.op == SpvOpString) {
            count++;
            if (word_at(&cursor, 1) < bound)
                is_unused[word_at(&cursor, 1)] = true;
        }
        for (uint32_t i = 5; cursor.op == SpvOpExtInst && i < cursor.length; i++) {
            uint32_t id = word_at(&cursor, i);
            if (id < bound && is_unused[id]) {
                is_unused[id] = false;
                count--;
            }
        }
    }
    free(is_unused);
    return count > 0;
}

static bool has_debug_information(Cursor start)
{
    for (Cursor cursor = start; cursor_next(&cursor);)
        if (is_debug_information(&cursor))
            return true;
    return has_unused_string(start);
}

/* One of those that `values` sets, or any if that is NULL. */
static bool has_constant(Cursor cursor, const SpvcacheSpecialization *values)
{
    while (cursor_next(&cursor)) {
        if (cursor.op != SpvOpDecorate || word_at(&cursor, 2) != SpvDecorationSpecId)
            continue;
        if (!values)
            return true;
        uint32_t id = word_at(&cursor, 3);
        for (uint32_t i = 0; i < values->entry_count; i++)
            if (values->entries[i].id == id)
                return true;
    }
    return false;
}

static bool has_only_entry_point(Cursor cursor, const char *name, uint32_t stage)
{
    size_t count = 0;
    while (cursor_next(&cursor)) {
        if (cursor.op != SpvOpEntryPoint)
            continue;
        if (!has_bytes(&cursor, 3, name, strlen(name) + 1))
            return false;
        count++;
    }
    return stage ? count == 1 : count > 0;
}

/* No other pass has this in its name. */
static bool lists_strip_debug(const char *passes)
{
    return passes && strstr(passes, "strip-debug");
}

/* What has not been done, or NULL. Where the words cannot be followed, anything may be there. */
static const char *find_unmet(const SpvcacheRequest *request)
{
    Cursor start = cursor_start(request);
    bool strips = (request->flags & SPVCACHE_STRIP_DEBUG) ||
                  (lists_strip_debug(request->passes) && !lists_strip_debug(request->skip));
    if (strips && (has_debug_information(start) || !is_whole(start)))
        return "strip the debug information";
    SpvcacheSpecialization values = {0};
    if (request->specialization)
        memcpy(&values, request->specialization, sizeof values);
    if (values.entry_count > 0 && (has_constant(start, &values) || !is_whole(start)))
        return "set the specialization constants";
    if ((request->flags & SPVCACHE_FREEZE) && (has_constant(start, NULL) || !is_whole(start)))
        return "freeze the specialization constants";
    if (request->entry && *request->entry &&
        !(has_only_entry_point(start, request->entry, request->stage) && is_whole(start)))
        return "keep only that entry point";
    return NULL;
}

bool unmet_request(const SpvcacheRequest *request, char reason[UNMET_REASON_SIZE])
{
    const char *unmet = find_unmet(request);
    if (!unmet)
        return false;
    char cause[UNMET_REASON_SIZE];
    memcpy(cause, reason, sizeof cause);
    snprintf(reason, UNMET_REASON_SIZE, "cannot %s: %.210s", unmet, cause);
    return true;
}
