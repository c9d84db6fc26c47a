/* Edges come straight from the branches, so that a module whose structure is odd is drawn too. */
#include "tools/explain/dot.h"

#include "ir/cfg.h"
#include "tools/common/spec_value.h"
#include "tools/explain/opcodes.h"

enum { LONGEST_NAME = 60, MOST_CALLS = 4 };

typedef struct Drawing {
    const View *view;
    const char *side; /* starts the names of its nodes */
} Drawing;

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

static void print_block(const Drawing *drawing, Id label)
{
    const Module *m = &drawing->view->m;
    printf("      %s%u [label=\"", drawing->side, label);
    print_id(drawing->view, label);
    size_t count = 0;
    size_t calls = 0;
    FOR_RING (id, m, label) {
        count++;
        if (op_of(m, id) == SpvOpFunctionCall && ++calls <= MOST_CALLS) {
            fputs("\\ncalls ", stdout);
            print_id(drawing->view, inst_at(m, id)->args[0]);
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

static void print_edge(const Drawing *drawing, Id from, Id to, const char *key, const char *value)
{
    printf("      %s%u -> %s%u [%s=\"%s\"];\n", drawing->side, from, drawing->side, to, key, value);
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

static void print_edges(const Drawing *drawing, Id label)
{
    const Module *m = &drawing->view->m;
    const Inst *branch = inst_at(m, terminator_of(m, label));
    Targets targets = targets_of(branch);
    for (uint32_t i = 0; i < targets.count; i++)
        print_edge(drawing, label, targets.labels[i], "label", describe_target(m, branch, i).text);
    const Inst *merge = inst_at(m, merge_of(m, label));
    if (merge->op != SpvOpNop)
        print_edge(drawing, label, merge->args[0], "style", "dashed");
    if (merge->op == SpvOpLoopMerge)
        print_edge(drawing, label, merge->args[1], "style", "dotted");
}

static void print_module(const Drawing *drawing, const char *remark)
{
    const Module *m = &drawing->view->m;
    printf("  subgraph cluster_%s {\n    label=\"%s%s\";\n", drawing->side, drawing->side, remark);
    FOR_FUNCTIONS (function, m) {
        printf("    subgraph cluster_%s%u {\n      label=\"", drawing->side, function->id);
        print_id(drawing->view, function->id);
        puts("\";");
        for (uint32_t i = 0; i < function->labels.count; i++)
            print_block(drawing, function->labels.items[i]);
        for (uint32_t i = 0; i < function->labels.count; i++)
            print_edges(drawing, function->labels.items[i]);
        puts("    }");
    }
    puts("  }");
}

void dot_print(const View *before, const View *after, bool optimized)
{
    puts("digraph shader {\n  node [shape=box];");
    print_module(&(Drawing){before, "before"}, "");
    print_module(&(Drawing){after, "after"}, optimized ? "" : " (unchanged)");
    puts("}");
}
