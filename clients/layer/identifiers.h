/*
 * Finds a pipeline that was made from our code by the driver's identifiers for that code, with no
 * request. That also serves a program that shows only the identifiers of its originals, as
 * vkd3d-proton does from its second launch on. The program itself never sees ours.
 */
#ifndef SPVCACHE_LAYER_IDENTIFIERS_H
#define SPVCACHE_LAYER_IDENTIFIERS_H

#include "clients/layer/pipeline_info.h"
#include "clients/layer/state.h"

/* Gives the stages of `info`, a copy, the identifiers of our code. False if none is known. */
bool identifiers_substitute(Device *device, Scratch *scratch, PipelineInfo *info,
                            PipelineView *view);

/* A driver may want the code of some pipelines even after a hit, to compile it again when it
 * links. False for those, unless the application itself gave identifiers. */
bool identifiers_suffice(const PipelineInfo *info, PipelineView view);

/* For a pipeline that the driver has made from `ours`, while its modules live. */
void identifiers_record(Device *device, const PipelineInfo *original, const PipelineInfo *ours);

/* Whether a stage has an identifier in place of code. */
bool identifiers_replace_code(PipelineView view);

#endif
