/* Brings a module that was just read into the form that every pass relies on. */
#ifndef SPVCACHE_PASSES_PREPARE_H
#define SPVCACHE_PASSES_PREPARE_H

#include "ir/module.h"

/* Afterwards decorations are indexed and no OpNop or NonSemantic metadata is in a ring. */
void prepare_module(Module *m);

#endif
