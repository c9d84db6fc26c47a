/* Cuts the sending into pieces for the threads, in the order of the report. */
#ifndef SPVCACHE_TOOLS_WARM_PLAN_H
#define SPVCACHE_TOOLS_WARM_PLAN_H

#include "tools/warm/run.h"

/* What is to be done about the module itself. */
typedef enum Action {
    ACTION_NONE,   /* another item has that */
    ACTION_RECALL, /* report what its mark says */
    ACTION_SEND,
} Action;

/* A module, and some of the variants that one source's stages ask of it. */
typedef struct Item {
    Location module;
    const Stage *stages; /* by variant; equal ones count once */
    uint32_t stage_count;
    Action action;
} Item;

/* Items of one source, which are sent together. Every source has at least one piece. */
typedef struct Piece {
    Source *source;
    size_t start;
    size_t end;
    size_t loads;           /* those of its items that need the module's code */
    uint64_t work_until;    /* that of this piece and the earlier ones, for the progress */
    size_t weight;          /* its work sets the rest: how many pieces it stands for, or 0 */
    struct Answer *answers; /* for the loads, until its report */
} Piece;

typedef struct Plan {
    Warm *warm;
    Item *items;
    size_t item_count;
    Piece *pieces;
    size_t piece_count;
} Plan;

/* Sorts the sources' stages. The caller frees the items and the pieces. */
Plan plan_make(Warm *warm);

static inline bool item_needs_code(const Item *item)
{
    return item->action == ACTION_SEND || item->stage_count > 0;
}

#endif
