/* A word that has no spelling is written as !NUMBER, which the assembler takes as it stands. */
#include "steps/disassemble.h"

#include "ir/spec_literal.h"
#include "steps/spellings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_PIECE = 256 };

typedef struct Printer {
    RawModule module;
    uint32_t bound;
    uint32_t *definitions; /* the offset of each id's instruction, once that is printed */
    RawInst inst;
    uint32_t next; /* the word of `inst` that is due */
    char *text;    /* NULL once memory has run out */
    size_t length;
    size_t capacity;
} Printer;

__attribute__((format(printf, 2, 3))) static void put(Printer *p, const char *format, ...)
{
    if (p->text && p->capacity - p->length < LONGEST_PIECE) {
        char *grown = realloc(p->text, p->capacity *= 2);
        if (!grown)
            free(p->text);
        p->text = grown;
    }
    if (!p->text)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->text + p->length, LONGEST_PIECE, format, arguments);
    va_end(arguments);
    p->length += strlen(p->text + p->length);
}

static int compare_spellings(const void *left, const void *right)
{
    const Spelling *a = left;
    const Spelling *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* NULL if the grammar lacks the value. */
static const char *name_of(uint32_t kind, uint32_t value)
{
    const Spelling *found = bsearch(&(Spelling){kind, value, 0}, spellings, spelling_count,
                                    sizeof *spellings, compare_spellings);
    return found ? spelling_texts + found->text : NULL;
}

static const char *operands_of(const char *name)
{
    return name + strlen(name) + 1;
}

static uint32_t take(Printer *p)
{
    return raw_word(p->inst, p->next++);
}

/* Of the id in that word of `inst`. It has no words if there is none yet. */
static RawInst definition(const Printer *p, RawInst inst, uint32_t index)
{
    uint32_t id = raw_word(inst, index);
    return id < p->bound && p->definitions[id] ? raw_inst_at(p->module, p->definitions[id])
                                               : (RawInst){0};
}

static void put_string(Printer *p)
{
    size_t at = 0;
    put(p, " \"");
    for (char c = 0; (c = raw_char(p->inst, p->next, at)) != '\0'; at++)
        put(p, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    put(p, "\"");
    p->next += (uint32_t)(at / 4 + 1);
}

static void put_float(Printer *p, uint64_t bits, uint32_t width)
{
    double value = spec_float_value(bits, width);
    bool is_ordinary = width == 16   ? (bits & 0x7c00) != 0x7c00 && bits <= 0xffff
                       : width == 32 ? value == 0 || isnormal((float)value)
                                     : value == 0 || isnormal(value);
    if (!is_ordinary) {
        put(p, width == 64 ? " !0x%08x !0x%08x" : " !0x%08x", (uint32_t)bits,
            (uint32_t)(bits >> 32));
        return;
    }
    char digits[40];
    snprintf(digits, sizeof digits, "%.*g", width == 64 ? 17 : 9, value);
    char *comma = strchr(digits, ','); /* of the locale */
    if (comma)
        *comma = '.';
    put(p, " %s", digits);
}

static void put_number(Printer *p, RawInst type)
{
    uint32_t width = raw_word(type, 2);
    bool is_float = type.op == SpvOpTypeFloat && type.length == 3 && width >= 16;
    if ((!is_float && type.op != SpvOpTypeInt) || width > 64) {
        put(p, " !%u", take(p));
        return;
    }
    uint64_t bits = take(p);
    bits |= width > 32 ? (uint64_t)take(p) << 32 : 0;
    if (is_float)
        put_float(p, bits, width);
    else if (raw_word(type, 3))
        put(p, " %lld", width > 32 ? (long long)bits : (int32_t)bits);
    else
        put(p, " %llu", (unsigned long long)bits);
}

static void put_operands(Printer *p, const char *operands);

static void put_mask(Printer *p, uint32_t kind, uint32_t mask)
{
    const char *names[32];
    size_t count = 0;
    for (uint32_t rest = mask; rest || count == 0; rest &= rest - 1)
        if (!(names[count++] = name_of(kind, rest & -rest))) {
            put(p, " !%u", mask);
            return;
        }
    for (size_t i = 0; i < count; i++)
        put(p, "%c%s", i ? '|' : ' ', names[i]);
    for (size_t i = 0; i < count; i++)
        put_operands(p, operands_of(names[i]));
}

static void put_enumerant(Printer *p, uint32_t kind)
{
    uint32_t value = take(p);
    const char *name = name_of(kind, value);
    if (spelling_kinds[kind].is_mask) {
        put_mask(p, kind, value);
    } else if (name) {
        put(p, " %s", name);
        put_operands(p, operands_of(name));
    } else {
        put(p, " !%u", value);
    }
}

/* The instructions of a set that the grammar lacks, such as a NonSemantic one, go by number. */
static void put_extended_op(Printer *p)
{
    RawName set = raw_name(definition(p, p->inst, p->next - 1));
    for (uint32_t kind = OPERAND_OPCODE; kind < spelling_kind_count; kind++)
        if (strcmp(spelling_kinds[kind].name, set.text) == 0) {
            put_enumerant(p, kind);
            return;
        }
    put(p, " %u", take(p));
}

static void put_spec_constant_op(Printer *p)
{
    uint32_t op = take(p);
    const char *name = op == SpvOpSpecConstantOp ? NULL : name_of(OPERAND_OPCODE, op);
    const char *operands = name ? operands_of(name) : "";
    if (operands[0] != OPERAND_RESULT_TYPE) {
        put(p, " !%u", op);
        return;
    }
    put(p, " %s", name + strlen("Op"));
    put_operands(p, operands + 2);
}

static void put_operand(Printer *p, Operand operand)
{
    switch (operand) {
    case OPERAND_ID:
    case OPERAND_RESULT_TYPE:
        put(p, " %%%u", take(p));
        break;
    case OPERAND_RESULT:
        p->next++;
        break;
    case OPERAND_INTEGER:
        put(p, " %u", take(p));
        break;
    case OPERAND_STRING:
        put_string(p);
        break;
    case OPERAND_FLOAT:
        put_float(p, take(p), 32);
        break;
    case OPERAND_NUMBER:
        put_number(p, definition(p, p->inst, 1));
        break;
    case OPERAND_EXTENDED_OP:
        put_extended_op(p);
        break;
    case OPERAND_SPEC_CONSTANT_OP:
        put_spec_constant_op(p);
        break;
    case OPERAND_MEMBER:
        put_operands(p, (const char[]){OPERAND_ID, OPERAND_INTEGER, 0});
        break;
    case OPERAND_CASE:
        put_number(p, definition(p, definition(p, p->inst, 1), 1));
        put_operands(p, (const char[]){OPERAND_ID, 0});
        break;
    default:
        put_enumerant(p, operand);
    }
}

/* It nests as deeply as the grammar does, whatever the module holds. */
static void put_operands(Printer *p, const char *operands)
{
    while (*operands && p->next < p->inst.length) {
        uint8_t operand = (uint8_t)*operands;
        put_operand(p, operand & ~OPERAND_REPEATS);
        operands += !(operand & OPERAND_REPEATS);
    }
}

static void put_instruction(Printer *p, RawInst inst)
{
    const char *name = name_of(OPERAND_OPCODE, inst.op);
    p->inst = inst;
    p->next = name ? 1 : 0;
    if (name) {
        const char *operands = operands_of(name);
        const char *result = strchr(operands, OPERAND_RESULT);
        uint32_t id = result ? raw_word(inst, 1 + (uint32_t)(result - operands)) : 0;
        if (result)
            put(p, "%%%u = ", id);
        if (result && id < p->bound)
            p->definitions[id] = (uint32_t)inst.offset;
        put(p, "%s", name);
        put_operands(p, operands);
    }
    while (p->next < inst.length)
        put(p, " !%u", take(p));
    put(p, "\n");
}

char *disassemble(RawModule module, const char *heading)
{
    Printer p = {.module = module, .capacity = LONGEST_PIECE};
    p.bound = raw_id_bound(module) <= MAX_ID_BOUND ? raw_id_bound(module) : 0;
    p.definitions = calloc((size_t)p.bound + 1, sizeof *p.definitions);
    if (!p.definitions)
        return NULL;
    p.text = malloc(p.capacity);
    put(&p, "; %s\n", heading);
    put(&p, "; SPIR-V\n; Version: %u.%u\n; Bound: %u\n", raw_version(module) >> 16,
        raw_minor_version(module), raw_id_bound(module));
    FOR_RAW_INSTS (inst, module)
        put_instruction(&p, inst);
    free(p.definitions);
    return p.text;
}
