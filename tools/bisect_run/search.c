/*
 * Halving finds the shortest start of the list of suspects that shows the fault, and so a guilty
 * shader: its last. If that does not show the fault alone, it stays optimized while the shaders
 * before it are halved for its partner.
 */
#include "tools/bisect_run/search.h"

#include "tools/common/text.h"

#include <stdlib.h>

static Verdict try_with(Rounds *rounds, const Shaders *guilty, const Shader *others, size_t count)
{
    Shaders chosen = {0};
    shaders_append(&chosen, guilty->items, guilty->count);
    shaders_append(&chosen, others, count);
    Verdict verdict = rounds_try(rounds, &chosen);
    free(chosen.items);
    return verdict;
}

/* Moves a shader to `guilty`, and keeps only the suspects before it. False without a verdict. */
static bool halve(Rounds *rounds, Shaders *guilty, Shaders *suspects)
{
    size_t cleared = 0;
    while (suspects->count - cleared > 1) {
        size_t left = suspects->count - cleared;
        text_complain("%zu suspects are left", left);
        size_t middle = cleared + left / 2;
        Verdict verdict = try_with(rounds, guilty, suspects->items, middle);
        if (verdict == VERDICT_NONE)
            return false;
        if (verdict == VERDICT_SHOWS)
            suspects->count = middle;
        else
            cleared = middle;
    }
    shaders_append(guilty, &suspects->items[--suspects->count], 1);
    return true;
}

/* One wrong "no" blames a shader that is not needed. The last to be found is known to be needed. */
static SearchResult drop_unneeded(Rounds *rounds, Shaders *guilty)
{
    for (size_t i = guilty->count - 1; i-- > 0;) {
        Verdict verdict = try_with(rounds, &(Shaders){guilty->items, i}, guilty->items + i + 1,
                                   guilty->count - i - 1);
        if (verdict == VERDICT_NONE)
            return SEARCH_STOPPED;
        if (verdict == VERDICT_ABSENT)
            continue;
        text_complain("the fault shows without %s, so an earlier round was misleading",
                      guilty->items[i].hash);
        for (size_t next = i + 1; next < guilty->count; next++)
            guilty->items[next - 1] = guilty->items[next];
        guilty->count--;
    }
    return SEARCH_FOUND;
}

/* The fault is believed to show with all of `suspects`. */
static SearchResult narrow(Rounds *rounds, Shaders *guilty, Shaders *suspects)
{
    while (guilty->count < SEARCH_MAX_GUILTY) {
        if (!halve(rounds, guilty, suspects))
            return SEARCH_STOPPED;
        text_complain("confirming %s", guilty->items[guilty->count - 1].hash);
        Verdict verdict = rounds_confirm(rounds, guilty);
        if (verdict == VERDICT_SHOWS)
            return drop_unneeded(rounds, guilty);
        if (verdict == VERDICT_ABSENT && suspects->count > 0) {
            text_complain("that is not enough: checking whether the fault needs another shader");
            verdict = try_with(rounds, guilty, suspects->items, suspects->count);
        }
        if (verdict != VERDICT_SHOWS)
            return verdict == VERDICT_NONE ? SEARCH_STOPPED : SEARCH_CONTRADICTION;
    }
    return SEARCH_TOO_MANY;
}

/* Works on a copy, since each round may add to the suspects. */
static SearchResult search_among(Rounds *rounds, Shaders *guilty, const Shaders *known)
{
    Shaders suspects = {0};
    shaders_append(&suspects, known->items, known->count);
    guilty->count = 0;
    SearchResult result = narrow(rounds, guilty, &suspects);
    free(suspects.items);
    return result;
}

static SearchResult search_twice(Rounds *rounds, Shaders *guilty, const Shaders *first_known)
{
    SearchResult result = search_among(rounds, guilty, first_known);
    size_t late = rounds->suspects.count - first_known->count;
    if (result != SEARCH_CONTRADICTION || late == 0)
        return result;
    text_complain("%zu shader%s appeared only after the first round; starting again with all", late,
                  text_plural(late));
    Verdict verdict = try_with(rounds, &rounds->suspects, NULL, 0);
    if (verdict == VERDICT_SHOWS)
        return search_among(rounds, guilty, &rounds->suspects);
    return verdict == VERDICT_NONE ? SEARCH_STOPPED : SEARCH_CONTRADICTION;
}

SearchResult search_run(Rounds *rounds, Shaders *guilty)
{
    Verdict verdict = rounds_try(rounds, NULL);
    if (verdict == VERDICT_NONE)
        return SEARCH_STOPPED;
    if (rounds->suspects.count == 0)
        return rounds->seen.count == 0 ? SEARCH_NO_SHADERS : SEARCH_NONE_OPTIMIZED;
    if (verdict == VERDICT_ABSENT)
        return SEARCH_NO_FAULT;

    /* A program that crashed has not shown all its shaders, but it has shown the guilty one. */
    Shaders first_known = {0};
    shaders_append(&first_known, rounds->suspects.items, rounds->suspects.count);
    verdict = rounds_try(rounds, &(Shaders){0});
    SearchResult result = SEARCH_STOPPED;
    if (verdict == VERDICT_SHOWS)
        result = rounds->asks ? SEARCH_ORIGINALS : SEARCH_ENDS_ALIKE;
    if (verdict == VERDICT_ABSENT && !rounds->asks)
        text_complain("taking it as the fault that the program %s",
                      verdict_describe_status(rounds->faulty_status).text);
    if (verdict == VERDICT_ABSENT)
        result = search_twice(rounds, guilty, &first_known);
    free(first_known.items);
    return result;
}
