/* The allow-list: only modules whose every feature was reviewed against the passes get through. */
#ifndef SPVCACHE_IR_REVIEW_H
#define SPVCACHE_IR_REVIEW_H

#include "ir/module.h"

/* Fails the job as unsupported, or only sets FEATURE_UNREVIEWED if the module takes such things. */
#define REVIEW_REFUSE(m, reason, ...)                                                              \
    ((m)->takes_unreviewed ? (void)((m)->features |= FEATURE_UNREVIEWED)                           \
                           : failure_raise((m)->arena->failure, reason, __VA_ARGS__))

/* Refuses a value that is not on the list, by name. An unknown opcode always fails the job. */
void review_value(Module *m, GrammarSet set, uint32_t value);

/* Reviews an instruction of the preamble or the entry points, or an untyped pointer type, and notes
 * its features. */
void review_declaration(Module *m, Id id);

/* Whether an OpExtInstImport only describes the module, as debug information and reflection data
 * do. Nothing that runs may depend on such a set. */
bool is_metadata_import(const Module *m, Id import);

/* Whether `id` is an instruction of such a set. */
bool is_metadata(const Module *m, Id id);

/* Whether `id` is a DebugPrintf or DebugBreak, which are NonSemantic too but have to stay. */
bool is_debug_action(const Module *m, Id id);

#endif
