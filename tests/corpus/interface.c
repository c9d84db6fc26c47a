/*
 * Describes what a module exposes: its entry points with their modes, the variables that the
 * application or another stage can see, and its specialization constants. Each id is spelled out
 * as its definition and decorations, so layouts count and numbering does not. This reads
 * spirv-dis's text and shares nothing with the optimizer that it judges.
 */
#include "tests/corpus/corpus.h"

#include <stdlib.h>
#include <string.h>

/* Buffer references can form cycles, so only this many pointers are followed in a row. */
enum { MAX_POINTER_DEPTH = 3 };

typedef struct Instruction {
    const char *result; /* "%7", or NULL */
    const char *opcode;
    const char **operands;
    size_t operand_count;
} Instruction;

/* The instructions before the first function. */
typedef struct Globals {
    Instruction *instructions;
    size_t count;
} Globals;

typedef struct Strings {
    const char **items;
    size_t count;
} Strings;

static bool same(const char *a, const char *b)
{
    return a && strcmp(a, b) == 0;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void append(Strings *list, const char *item)
{
    list->items = reallocarray(list->items, list->count + 1, sizeof *list->items);
    if (!list->items)
        abort();
    list->items[list->count++] = item;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Frees the list. */
static const char *join(Strings list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(list.items[i]) + strlen(separator);
    char *text = test_alloc(size), *end = text;
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), list.items[i]);
    free(list.items);
    return text;
}

static const char *join_sorted(Strings list, const char *separator)
{
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_strings);
    return join(list, separator);
}

/* Cuts the next word or quoted string out of the text; NULL at its end. */
static const char *next_token(char **cursor)
{
    char *start = *cursor + strspn(*cursor, " \n"), *end = start;
    for (bool quoted = false; *end && (quoted || !strchr(" \n", *end)); end++) {
        if (*end == '"')
            quoted = !quoted;
        else if (*end == '\\' && end[1])
            end++;
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return *start ? start : NULL;
}

static bool is_opcode(const char *token)
{
    return starts_with(token, "Op") && token[2] >= 'A' && token[2] <= 'Z';
}

static Globals read_globals(char *text)
{
    size_t most_tokens = 1;
    for (const char *at = text; (at = strpbrk(at, " \n")); at++)
        most_tokens++;
    const char **tokens = test_alloc(most_tokens * sizeof *tokens);
    size_t count = 0, opcodes = 0;
    for (const char *token; opcodes == 0 || !same(tokens[count - 1], "OpFunction");) {
        if (!(token = next_token(&text)))
            break;
        tokens[count++] = token;
        opcodes += is_opcode(token);
    }

    Globals globals = {test_alloc(opcodes * sizeof(Instruction)), 0};
    for (size_t i = 0; i < count; i++) {
        if (!is_opcode(tokens[i]))
            continue;
        const char *result = i >= 2 && same(tokens[i - 1], "=") ? tokens[i - 2] : NULL;
        size_t end = i + 1;
        while (end < count && !is_opcode(tokens[end]))
            end++;
        if (same(tokens[end - 1], "="))
            end -= 2;
        globals.instructions[globals.count++] =
            (Instruction){result, tokens[i], tokens + i + 1, end - i - 1};
    }
    return globals;
}

static const Instruction *definition(const Globals *globals, const char *id)
{
    for (size_t i = 0; i < globals->count; i++) {
        if (same(globals->instructions[i].result, id))
            return &globals->instructions[i];
    }
    return NULL;
}

static const char *describe_id(const Globals *globals, const char *id, int depth);

static const char *describe_operands(const Globals *globals, const Instruction *instruction,
                                     size_t first, int depth)
{
    Strings parts = {0};
    for (size_t i = first; i < instruction->operand_count; i++) {
        const char *operand = instruction->operands[i];
        append(&parts, operand[0] == '%' ? describe_id(globals, operand, depth) : operand);
    }
    return join(parts, " ");
}

/* Lists the instructions whose opcode starts with `prefix` and whose first operand is `id`. */
static void add_notes(Strings *notes, const Globals *globals, const char *prefix, const char *id,
                      int depth)
{
    for (size_t i = 0; i < globals->count; i++) {
        const Instruction *note = &globals->instructions[i];
        if (note->operand_count > 0 && same(note->operands[0], id) &&
            starts_with(note->opcode, prefix))
            append(notes, describe_operands(globals, note, 1, depth));
    }
}

static void add_group_decorations(Strings *notes, const Globals *globals, const char *id, int depth)
{
    for (size_t i = 0; i < globals->count; i++) {
        const Instruction *use = &globals->instructions[i];
        bool on_members = same(use->opcode, "OpGroupMemberDecorate");
        if (!on_members && !same(use->opcode, "OpGroupDecorate"))
            continue;
        for (size_t target = 1; target < use->operand_count; target++) {
            if (!same(use->operands[target], id))
                continue;
            size_t first = notes->count;
            add_notes(notes, globals, "OpDecorate", use->operands[0], depth);
            for (size_t n = first; on_members && n < notes->count; n++)
                notes->items[n] = test_format("%s %s", use->operands[target + 1], notes->items[n]);
        }
    }
}

static const char *describe_decorations(const Globals *globals, const char *id, int depth)
{
    Strings notes = {0};
    add_notes(&notes, globals, "OpDecorate", id, depth);
    add_notes(&notes, globals, "OpMemberDecorate", id, depth);
    add_group_decorations(&notes, globals, id, depth);
    return notes.count > 0 ? test_format("[%s]", join_sorted(notes, ", ")) : "";
}

static const char *describe_id(const Globals *globals, const char *id, int depth)
{
    const Instruction *instruction = definition(globals, id);
    if (!instruction)
        return "undefined";
    depth += same(instruction->opcode, "OpTypePointer");
    if (depth > MAX_POINTER_DEPTH)
        return "...";
    return test_format("%s%s(%s)", instruction->opcode, describe_decorations(globals, id, depth),
                       describe_operands(globals, instruction, 0, depth));
}

static bool is_exposed_variable(const Instruction *instruction)
{
    if (!instruction || !(same(instruction->opcode, "OpVariable") ||
                          same(instruction->opcode, "OpUntypedVariableKHR")))
        return false;
    const char *storage_class = instruction->operands[1];
    return !same(storage_class, "Private") && !same(storage_class, "Workgroup");
}

static bool is_exposed_constant(const Globals *globals, const Instruction *instruction)
{
    if (!starts_with(instruction->opcode, "OpSpecConstant") &&
        !starts_with(instruction->opcode, "OpConstant"))
        return false;
    const char *decorations = describe_decorations(globals, instruction->result, 0);
    return test_contains(decorations, "SpecId") || test_contains(decorations, "BuiltIn");
}

static void add_entry_point(Strings *lines, const Globals *globals, const Instruction *entry)
{
    const char *title = test_format("%s %s", entry->operands[0], entry->operands[2]);
    Strings modes = {0};
    add_notes(&modes, globals, "OpExecutionMode", entry->operands[1], 0);
    append(lines, test_format("%s with modes [%s]", title, join_sorted(modes, ", ")));
    for (size_t i = 3; i < entry->operand_count; i++) {
        const char *id = entry->operands[i];
        if (is_exposed_variable(definition(globals, id)))
            append(lines, test_format("%s lists %s", title, describe_id(globals, id, 0)));
    }
}

const char *interface_describe(TestBytes code)
{
    Globals globals = read_globals(spirv_tools_disassemble(code));
    Strings lines = {0};
    for (size_t i = 0; i < globals.count; i++) {
        const Instruction *instruction = &globals.instructions[i];
        if (same(instruction->opcode, "OpMemoryModel"))
            append(&lines, describe_operands(&globals, instruction, 0, 0));
        else if (same(instruction->opcode, "OpEntryPoint"))
            add_entry_point(&lines, &globals, instruction);
        else if (is_exposed_variable(instruction) || is_exposed_constant(&globals, instruction))
            append(&lines, describe_id(&globals, instruction->result, 0));
    }
    return join_sorted(lines, "\n");
}

const char *interface_difference(const char *before, const char *after)
{
    char *rest_before = test_format("%s", before), *rest_after = test_format("%s", after);
    while (rest_before || rest_after) {
        const char *old = strsep(&rest_before, "\n"), *new = strsep(&rest_after, "\n");
        int order = !old ? 1 : !new ? -1 : strcmp(old, new);
        if (order != 0)
            return test_format("%s %s", order < 0 ? "lost" : "gained", order < 0 ? old : new);
    }
    return NULL;
}
