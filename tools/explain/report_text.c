#include "tools/explain/report.h"

#include "tools/common/terminal.h"

#include <inttypes.h>

enum { NAME_WIDTH = 32, MOST_OPCODES_IN_ROW = 3 };

static void print_heading(const char *first, const char *rest)
{
    printf("\n%s%-*s%s%s\n", terminal_colour(stdout, COLOUR_BOLD), NAME_WIDTH, first, rest,
           terminal_colour(stdout, COLOUR_PLAIN));
}

static void print_field(const char *label, const char *text, const char *detail)
{
    printf("%-8s", label);
    text_write(stdout, text);
    fputs(detail && *detail != '\0' ? ": " : "", stdout);
    text_write(stdout, detail ? detail : "");
    putchar('\n');
}

static void print_summary(const Explanation *explanation)
{
    static const char *const states[] = {
        [CACHE_UNKNOWN] = "not known",
        [CACHE_MISS] = "not cached",
        [CACHE_OTHER_OPTIONS] = "cached, but only with other options",
        [CACHE_OUTDATED] = "cached by another version of the optimizer, so it will be done again",
        [CACHE_HIT] = "cached",
        [CACHE_DENIED] = "denied by the user, so it is served unchanged",
        [CACHE_FAILED] = "served unchanged; 'spvcache deny remove' gives it another try",
    };
    const Outcome *outcome = &explanation->outcome;
    const Cached *cached = &explanation->cached;
    bool optimized = outcome->status == OPTIMIZE_OPTIMIZED;
    print_field("file", explanation->file, NULL);
    print_field("hash", protocol_hash_text(cached->hash.bytes).text, NULL);
    print_field("result", optimized ? "optimized" : "unchanged", outcome->reason);
    printf("%-8s%s", "size", text_size(outcome->in_bytes).text);
    if (optimized)
        printf(" -> %s (%+.0f%%)", text_size(outcome->out_bytes).text,
               100.0 * (double)outcome->out_bytes / (double)outcome->in_bytes - 100);
    putchar('\n');
    print_field("cache", states[cached->state],
                cached->state == CACHE_FAILED ? NULL : cached->detail);
}

static void print_figures(uint64_t removed, uint64_t added, double seconds)
{
    printf(" %8" PRIu64 " %7" PRIu64 " %10.1f", removed, added, seconds * 1e6);
}

static void print_row(const ProfileRow *row)
{
    int width = printf(row->passes ? "%s" : "(%s)", row->name);
    printf("%*s%4u", width < NAME_WIDTH ? NAME_WIDTH - width : 1, "", row->runs);
    print_figures(row->removed, row->added, row->seconds);
    for (size_t i = 0; i < row->change_count && i < MOST_OPCODES_IN_ROW; i++)
        if (row->changes[i].removed > 0)
            printf("%s %u %s", i > 0 ? "," : " ", row->changes[i].removed,
                   opcodes_name(row->changes[i].op).text);
    putchar('\n');
    const char *names[PASS_COUNT];
    size_t count = profile_pass_names(row, names);
    for (size_t i = 1; i < count; i++)
        printf("  + %s\n", names[i]);
}

static void print_passes(const Profile *profile)
{
    print_heading("pass", "runs  removed   added  time (us)  most removed");
    uint64_t removed = 0;
    uint64_t added = 0;
    for (size_t i = 0; i < profile->row_count; i++) {
        print_row(&profile->rows[i]);
        removed += profile->rows[i].removed;
        added += profile->rows[i].added;
    }
    printf("%-*s", NAME_WIDTH + 4, "total");
    print_figures(removed, added, profile->seconds);
    putchar('\n');
}

static void print_counts(int indent, const char *name, uint32_t before, uint32_t after)
{
    printf("%*s%-*s %7u %7u\n", indent, "", NAME_WIDTH - indent, name, before, after);
}

static void print_instructions(const OpcodeCounts *before, const OpcodeCounts *after)
{
    print_heading("instructions", "  before   after");
    for (size_t kind = 0; opcodes_kinds[kind]; kind++) {
        uint32_t had = opcodes_of_kind(before, kind);
        uint32_t has = opcodes_of_kind(after, kind);
        if (had > 0 || has > 0)
            print_counts(0, opcodes_kinds[kind], had, has);
        for (uint32_t op = 0; op < opcodes_limit(before, after); op++)
            if (opcodes_of(before, op) != opcodes_of(after, op) && opcodes_kind_of(op) == kind)
                print_counts(2, opcodes_name(op).text, opcodes_of(before, op),
                             opcodes_of(after, op));
    }
    print_counts(0, "total", before->total, after->total);
}

static void print_constants(const Explanation *explanation)
{
    const SpecConstants *constants = &explanation->constants;
    if (constants->count == 0) {
        puts("\nspecialization constants: none");
        return;
    }
    print_heading("specialization constant", "type     default       frozen at     name");
    for (const SpecConstant *c = constants->items; c < constants->items + constants->count; c++) {
        ConstantText text = constants_describe(c, &explanation->applied);
        printf("%-*u%-8s %-13s %-13s ", NAME_WIDTH, c->id, text.type.text, text.initial.text,
               *text.frozen_at.text != '\0' ? text.frozen_at.text : "-");
        text_write(stdout, *c->name != '\0' ? c->name : "-");
        putchar('\n');
    }
}

void explanation_print_text(const Explanation *explanation)
{
    print_summary(explanation);
    if (explanation->profile->row_count > 0)
        print_passes(explanation->profile);
    print_instructions(explanation->before, explanation->after);
    print_constants(explanation);
}
