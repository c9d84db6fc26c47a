/* Edges come straight from the branches, so that a module whose structure is odd is drawn too. */
#include "tools/explain/dot.h"

#include "ir/cfg.h"
#include "ir/read.h"
#include "tools/common/spec_value.h"
#include "tools/explain/opcodes.h"

enum { LONGEST_NAME = 60, MOST_CALLS = 4 };

/* A module that is read only to be drawn. It may use what the optimizer declines. */
typedef struct View {
    const char *side; /* starts the names of its nodes */
    Module m;
    const char **names; /* by id: its OpName, else its entry point's name, else NULL */
} View;

static void find_names(View *view)
{
    const Module *m = &view->m;
    view->names = ARENA_ZEROED(m->arena, const char *, m->count);
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpEntryPoint)
            view->names[inst->args[1]] = inst_string(inst, inst->id_end);
    }
    FOR_RING (id, m, SECTION_DEBUG) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpName && *inst_string(inst, 1) != '\0')
            view->names[inst->args[0]] = inst_string(inst, 1);
    }
}

/* Inside a label, Graphviz gives a meaning to backslashes and to HTML's entities. */
static bool escape_name(FILE *stream, const Character *c)
{
    if (c->index >= LONGEST_NAME) {
        fputs(c->index == LONGEST_NAME ? "..." : "", stream);
        return true;
    }
    bool unfit_for_svg = c->code_point == 0xfffe || c->code_point == 0xffff;
    if (c->is_unprintable || unfit_for_svg)
        return text_write_bytes(stream, "\\\\x%02x", c);
    if (c->code_point == '&')
        return text_write_bytes(stream, "%camp;", c);
    return (c->code_point == '"' || c->code_point == '\\') && text_write_bytes(stream, "\\%c", c);
}

/* Its number as a disassembler shows it, and its name if it has one. */
static void print_id(const View *view, Id id)
{
    printf("%%%u", view->m.source_ids[id]);
    if (view->names[id]) {
        putchar(' ');
        text_escape(stdout, view->names[id], escape_name);
    }
}

static void print_block(const View *view, Id label)
{
    const Module *m = &view->m;
    printf("      %s%u [label=\"", view->side, label);
    print_id(view, label);
    size_t count = 0;
    size_t calls = 0;
    FOR_RING (id, m, label) {
        count++;
        if (op_of(m, id) == SpvOpFunctionCall && ++calls <= MOST_CALLS) {
            fputs("\\ncalls ", stdout);
            print_id(view, inst_at(m, id)->args[0]);
        }
    }
    if (calls > MOST_CALLS)
        printf("\\nand %zu more", calls - MOST_CALLS);
    printf("\\n%zu instruction%s", count, text_plural(count));
    const Inst *terminator = inst_at(m, terminator_of(m, label));
    if (targets_of(terminator).count == 0)
        printf("\\n%s", opcodes_name(terminator->op).text);
    puts("\"];");
}

static void print_edge(const View *view, Id from, Id to, const char *key, const char *value)
{
    printf("      %s%u -> %s%u [%s=\"%s\"];\n", view->side, from, view->side, to, key, value);
}

static Label describe_target(const Module *m, const Inst *branch, uint32_t index)
{
    if (branch->op == SpvOpBranch)
        return (Label){""};
    if (branch->op == SpvOpBranchConditional)
        return index == 0 ? (Label){"true"} : (Label){"false"};
    if (index == 0)
        return (Label){"default"};
    uint32_t words = (branch->count - branch->id_end) / (branch->id_end - 2U);
    const uint32_t *literal = &branch->args[branch->id_end + (index - 1) * words];
    Id type = type_of(m, branch->args[0]);
    bool is_signed = op_of(m, type) == SpvOpTypeInt && inst_at(m, type)->args[1];
    uint64_t bits = (words > 0 ? literal[0] : 0) | (words > 1 ? (uint64_t)literal[1] << 32 : 0);
    /* A narrow literal is extended to a word by its sign. */
    return spec_value_format(
        (SpecType){is_signed ? SPEC_SIGNED : SPEC_UNSIGNED, words > 1 ? 64 : 32}, bits);
}

static void print_edges(const View *view, Id label)
{
    const Module *m = &view->m;
    const Inst *branch = inst_at(m, terminator_of(m, label));
    Targets targets = targets_of(branch);
    for (uint32_t i = 0; i < targets.count; i++)
        print_edge(view, label, targets.labels[i], "label", describe_target(m, branch, i).text);
    const Inst *merge = inst_at(m, merge_of(m, label));
    if (merge->op != SpvOpNop)
        print_edge(view, label, merge->args[0], "style", "dashed");
    if (merge->op == SpvOpLoopMerge)
        print_edge(view, label, merge->args[1], "style", "dotted");
}

static void print_module(const View *view, const char *remark)
{
    const Module *m = &view->m;
    printf("  subgraph cluster_%s {\n    label=\"%s%s\";\n", view->side, view->side, remark);
    FOR_FUNCTIONS (function, m) {
        printf("    subgraph cluster_%s%u {\n      label=\"", view->side, function->id);
        print_id(view, function->id);
        puts("\";");
        for (uint32_t i = 0; i < function->labels.count; i++)
            print_block(view, function->labels.items[i]);
        for (uint32_t i = 0; i < function->labels.count; i++)
            print_edges(view, function->labels.items[i]);
        puts("    }");
    }
    puts("  }");
}

static bool try_drawing(Arena *arena, Arena *temp, const Task *task)
{
    if (setjmp(arena->failure->jump))
        return false;
    View before = {.side = "before"};
    View after = {.side = "after"};
    module_read_unreviewed(&before.m, arena, temp, task->input.bytes, task->input.size);
    module_read_unreviewed(&after.m, arena, temp, task->output, task->outcome.out_bytes);
    find_names(&before);
    find_names(&after);
    puts("digraph shader {\n  node [shape=box];");
    print_module(&before, "");
    print_module(&after, task->outcome.status == OPTIMIZE_OPTIMIZED ? "" : " (unchanged)");
    puts("}");
    return true;
}

bool dot_print(const char *name, const Task *task)
{
    Failure failure;
    Arena arena = {.failure = &failure};
    Arena temp = {.failure = &failure};
    bool drawn = try_drawing(&arena, &temp, task);
    arena_free(&arena);
    arena_free(&temp);
    return drawn || text_complain("%s: cannot draw it: %s", name, failure.message);
}
