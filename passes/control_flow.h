/* Questions about control flow, and edits of it, that several passes and the reducer share. */
#ifndef SPVCACHE_PASSES_CONTROL_FLOW_H
#define SPVCACHE_PASSES_CONTROL_FLOW_H

#include "passes/pass.h"

/* cfg_cleanup.c */

/* Removes unreachable blocks, bar the stubs that structured control flow needs. */
void remove_unreachable_blocks(Module *m, Function *function);

/* The same after edges came or went: invalidates the CFG, and gives each phi one value for each
 * edge, undefined for a new one. */
void settle_edges(Module *m, Function *function);

/* A value of this type to use where one is missing, or 0 if there is none. */
typedef Id StandIn(Module *m, Id type);

/* Gives a phi of block `b` one value for each edge. False, with no edit, if it lacks a value that
 * has no stand-in. `incoming` is room for one value per block. */
bool refit_phi(Module *m, const Cfg *cfg, uint32_t b, Id phi, Id *incoming, StandIn *stand_in);

/* control_flow.c */

/* Where an OpBranchConditional or OpSwitch goes if its selector has these bits. */
Id target_for_value(const Module *m, Id terminator, uint64_t value);

/* The one label that a terminator can go to, given that its selector is `selector`; or 0. */
Id known_target(const Module *m, Id terminator, Id selector);

/* The same with the selector that it has. */
Id only_target(const Module *m, Id terminator);

/* The block that holds a loop's back edge. NO_BLOCK if there is none, which is invalid. */
static inline uint32_t latch_of(const Cfg *cfg, uint32_t header)
{
    const Block *block = &cfg->blocks[header];
    uint32_t last = block->pred_count ? block->preds[block->pred_count - 1] : NO_BLOCK;
    return last >= header ? last : NO_BLOCK;
}

/* Whether block `b` lies right in the construct of `header` and ends in an OpBranch. */
bool is_plain_exit(const Module *m, const Cfg *cfg, uint32_t header, uint32_t b);

/* Whether that holds for each reachable branch to `target`, those of the header aside. If so, the
 * branches stay valid when the header stops being one. */
bool has_plain_exits(const Module *m, const Cfg *cfg, uint32_t header, uint32_t target);

/* Whether a branch to `target` comes from a switch inside the construct of `header`. It can leave
 * that switch only for as long as the construct is a loop. */
bool is_reached_from_switch(const Module *m, const Cfg *cfg, uint32_t header, uint32_t target);

/* `id`, or the first instruction after it that is no phi. */
Id after_phis(const Module *m, Id id);

/* Makes a block end in a plain branch, without a merge instruction. */
void replace_by_branch(Module *m, Id label, Id target);

/* Ends a block that has no terminator with a switch that always goes to `first`, and that code can
 * break out of to `merge`. */
void end_in_one_way_switch(Module *m, Id label, Id first, Id merge);

/* Moves `first` and what follows it to a new block, which takes the old one's place in the phis of
 * its successors. The old block is left without a terminator. */
Id split_block(Module *m, Function *function, Id first);

/* Appends block `label` to its only predecessor `into`, which ends in a branch to it. */
void absorb_block(Module *m, Id into, Id label);

/* merge_blocks.c */

/* The label that block `b` can be joined to, or 0. After earlier blocks were joined, the graph from
 * before still serves. */
Id block_to_join(const Module *m, const Cfg *cfg, uint32_t b);

/* As absorb_block, but `into` may be a loop header. */
void join_block(Module *m, Id into, Id label);

/* handles.c */

/* Gives each block its own loads of the images and samplers that it uses, as drivers require.
 * Needed after blocks were split. */
void localize_handles(Module *m, Function *function);

#endif
