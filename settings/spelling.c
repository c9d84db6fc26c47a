#include "settings/spelling.h"

#include <string.h>

/* Ours are far shorter, so a name that is cut here equals none of them. */
enum { MAX_LETTERS = 40, SHORTEST_PART = 3, LETTERS_PER_SLIP = 3 };

typedef struct Letters {
    char text[MAX_LETTERS + 1];
    size_t count;
} Letters;

/* Not tolower(), which in a game with a Turkish locale would leave the I. */
static Letters letters_of(const char *name)
{
    Letters letters = {.count = 0};
    for (; *name && letters.count < MAX_LETTERS; name++)
        if (!strchr("-_ \t", *name))
            letters.text[letters.count++] = *name >= 'A' && *name <= 'Z' ? *name | 0x20 : *name;
    return letters;
}

bool spelling_is_same(const char *a, const char *b)
{
    return strcmp(letters_of(a).text, letters_of(b).text) == 0;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many letters were left out, added, replaced or swapped with the next. */
static size_t count_slips(const Letters *a, const Letters *b)
{
    unsigned char slips[MAX_LETTERS + 1][MAX_LETTERS + 1] = {{0}};
    for (size_t i = 0; i <= a->count; i++) {
        for (size_t j = 0; j <= b->count; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(slips[i - 1][j], slips[i][j - 1]) + 1,
                             slips[i - 1][j - 1] + (a->text[i - 1] != b->text[j - 1]));
            if (i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] &&
                a->text[i - 2] == b->text[j - 1])
                best = least(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = (unsigned char)best;
        }
    }
    return slips[a->count][b->count];
}

void spelling_consider(Spelling *spelling, const char *name)
{
    Letters typed = letters_of(spelling->word);
    Letters known = letters_of(name);
    const Letters *shorter = typed.count < known.count ? &typed : &known;
    const Letters *longer = shorter == &typed ? &known : &typed;
    size_t slips = count_slips(&typed, &known);
    /* As in "optimize" for "opt", or "size" for "max-size". */
    bool is_part = shorter->count >= SHORTEST_PART && strstr(longer->text, shorter->text);
    bool is_near = is_part || slips * LETTERS_PER_SLIP <= longer->count;
    if (is_near && (!spelling->nearest || slips < spelling->cost)) {
        spelling->nearest = name;
        spelling->cost = slips;
    }
}
