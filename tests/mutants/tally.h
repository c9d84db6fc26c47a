/* Counts where the two validators agree, and groups the rest by message. */
#ifndef SPVCACHE_TESTS_MUTANTS_TALLY_H
#define SPVCACHE_TESTS_MUTANTS_TALLY_H

#include "tests/mutants/mutate.h"
#include "validate/validate.h"

enum { UNEDITED = EDIT_KINDS, MOST_GROUPS = 2000 };

typedef struct Counts {
    int valid;
    int refused_wrongly;
    int invalid;
    int refused;
    int named; /* of the refused, with an instruction */
} Counts;

typedef struct Group {
    char message[120];
    char example[200];
    bool is_miss;
    int count;
} Group;

/* It holds no pointers, so processes can share it. */
typedef struct Tally {
    Counts by_edit[EDIT_KINDS + 1];
    Group groups[MOST_GROUPS];
    int group_count;
} Tally;

/* Gives the group that this verdict opened, for the caller to fill in its example, or NULL. */
Group *tally_add(Tally *tally, int edit, const char *their_error, const Validation *ours);

Counts tally_of_mutants(const Tally *tally);
void tally_print(Tally *tally);

#endif
