/* The optimizer as the rest of the project sees it: bytes and options in, bytes out. */
#ifndef SPVCACHE_PASSES_OPTIMIZE_H
#define SPVCACHE_PASSES_OPTIMIZE_H

#include "passes/result.h"

/* Holds the memory that jobs reuse. One thread at a time; make one for each thread. */
typedef struct Optimizer Optimizer;

Optimizer *optimizer_create(void); /* NULL without memory */
void optimizer_destroy(Optimizer *optimizer);

typedef struct Arena Arena;

/* For other work between two jobs, so that it touches no new pages. The last result is lost. */
void optimizer_lend_arenas(Optimizer *optimizer, Arena **arena, Arena **temp);

/* Safe on any bytes, at any alignment. The result depends on nothing but the arguments. */
void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result);

typedef struct Trace Trace; /* see trace.h */

/* As optimize(). Wherever the trace stops it, the result is a finished, valid module. */
void optimize_traced(Optimizer *optimizer, const void *code, size_t size,
                     const OptimizeOptions *options, Trace *trace, OptimizeResult *result);

/* A module that has been read and checked once, for making many variants of it. Jobs only read it,
 * so any number of optimizers may share one. */
typedef struct PreparedModule PreparedModule;

/* Keeps its own copy of `code`. NULL without memory, or if optimize() would not optimize it. */
PreparedModule *prepared_module_create(const void *code, size_t size);
void prepared_module_destroy(PreparedModule *prepared);

/* The same result as optimize() on those bytes, sooner. If it is not optimized, `result->code`
 * points into `prepared`. */
void optimize_prepared(Optimizer *optimizer, const PreparedModule *prepared,
                       const OptimizeOptions *options, OptimizeResult *result);

/* False, with a message that names the constant, if a specialization constant's default is not
 * allowed where the module uses it, dead code included. True also if the module cannot be read. */
bool optimize_defaults_allowed(Optimizer *optimizer, const void *code, size_t size,
                               char error[OPTIMIZE_REASON_SIZE]);

/* A build-time hash of the optimizer's source and grammar. Equal versions give equal bytes. */
uint64_t optimizer_version(void);

#endif
