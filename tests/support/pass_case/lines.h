/* Text as lines, and the patterns that expectations match against them. */
#ifndef SPVCACHE_TESTS_SUPPORT_PASS_CASE_LINES_H
#define SPVCACHE_TESTS_SUPPORT_PASS_CASE_LINES_H

#include "tests/support/support.h"

typedef struct Lines {
    const char **items;
    size_t count;
} Lines;

/* The lines that are not empty, without their indentation. */
Lines lines_split(const char *text);
const char *lines_join(Lines lines);

bool line_matches(const char *line, const char *pattern);
size_t lines_count(Lines lines, const char *pattern);

/* Appends the lines that match to `to`, which must have room, and leaves the others in `from`. */
void lines_move_matching(Lines *from, Lines *to, const char *pattern);

/* How many of `patterns`, from the first on, match in order with each $name as one id. */
size_t lines_match_in_order(Lines lines, Lines patterns);

/* The text with its ids renamed in order of appearance. */
const char *lines_renumbered(Lines lines);

#endif
