#include "tests/mutants/tally.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* The first line, less what differs from module to module: numbers, and what is in brackets. */
static void generalize(const char *message, char *text, size_t size)
{
    size_t length = 0;
    bool in_brackets = false;
    for (const char *c = message; *c && *c != '\n' && length + 1 < size; c++) {
        in_brackets |= *c == '[';
        if (!in_brackets && !isdigit((unsigned char)*c))
            text[length++] = *c;
        in_brackets &= *c != ']';
    }
    text[length] = '\0';
}

static Group *add_to_group(Tally *tally, const char *message, bool is_miss)
{
    Group wanted = {.is_miss = is_miss, .count = 1};
    generalize(message, wanted.message, sizeof wanted.message);
    for (Group *group = tally->groups; group < tally->groups + tally->group_count; group++) {
        if (strcmp(group->message, wanted.message) == 0) {
            group->count++;
            return NULL;
        }
    }
    if (tally->group_count == MOST_GROUPS)
        return NULL;
    tally->groups[tally->group_count] = wanted;
    return &tally->groups[tally->group_count++];
}

Group *tally_add(Tally *tally, int edit, const char *their_error, const Validation *ours)
{
    Counts *counts = &tally->by_edit[edit];
    bool refused = ours->validity == VALIDITY_INVALID;
    if (!their_error) {
        counts->valid++;
        counts->refused_wrongly += refused;
        return refused ? add_to_group(tally, ours->message, false) : NULL;
    }
    counts->invalid++;
    counts->refused += refused;
    counts->named += refused && ours->word;
    return refused ? NULL : add_to_group(tally, their_error, true);
}

Counts tally_of_mutants(const Tally *tally)
{
    Counts sum = {0};
    for (const Counts *counts = tally->by_edit; counts < tally->by_edit + EDIT_KINDS; counts++) {
        sum.valid += counts->valid;
        sum.refused_wrongly += counts->refused_wrongly;
        sum.invalid += counts->invalid;
        sum.refused += counts->refused;
        sum.named += counts->named;
    }
    return sum;
}

static void print_counts(const char *name, Counts counts)
{
    if (counts.valid + counts.invalid == 0)
        return;
    printf("%-38s %7d %7d %6.1f%% %7d %7d %7d\n", name, counts.invalid, counts.refused,
           counts.invalid ? 100.0 * counts.refused / counts.invalid : 100.0, counts.named,
           counts.valid, counts.refused_wrongly);
}

static int compare_groups(const void *a, const void *b)
{
    const Group *left = a, *right = b;
    return left->is_miss != right->is_miss ? left->is_miss - right->is_miss
                                           : right->count - left->count;
}

void tally_print(Tally *tally)
{
    printf("%-38s %7s %7s %7s %7s %7s %7s\n", "edit", "invalid", "refused", "share", "named",
           "valid", "refused");
    for (int edit = 0; edit < EDIT_KINDS; edit++)
        print_counts(edit_name(edit), tally->by_edit[edit]);
    print_counts("all mutants", tally_of_mutants(tally));
    print_counts("no edit", tally->by_edit[UNEDITED]);
    qsort(tally->groups, tally->group_count, sizeof(Group), compare_groups);
    for (const Group *group = tally->groups; group < tally->groups + tally->group_count; group++)
        printf("%s %4d %s <%s>\n", group->is_miss ? "missed" : "WRONGLY REFUSED", group->count,
               group->message, group->example);
    fflush(stdout);
}
