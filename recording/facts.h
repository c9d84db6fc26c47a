/* What a pipeline must know of the objects that it names, to tell which members are ignored. */
#ifndef SPVCACHE_RECORDING_FACTS_H
#define SPVCACHE_RECORDING_FACTS_H

#include "recording/object.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SUBPASSES = 64 };

/* Encoding or decoding an object gives these. Keep them with its handle, and hand them back. */
typedef struct ObjectFacts {
    /* A render pass; the masks have a bit for each subpass that uses such an attachment. */
    uint64_t color_subpasses;
    uint64_t depth_subpasses;
    uint32_t subpass_count;
    /* A pipeline, with the libraries that it links. */
    uint8_t subsets; /* VkGraphicsPipelineLibraryFlagsEXT */
    bool is_library;
    bool has_vertex_shader;
    bool discards; /* rasterization is off, and not dynamically */
} ObjectFacts;

/* The kind of object that a create info of this sType makes, or 0. */
ObjectKind facts_kind_of(uint32_t type);

/* For either version's create info. False if it has more than MAX_SUBPASSES. */
bool facts_of_render_pass(const void *info, ObjectFacts *facts);

/* Adds a library to the facts of all that a pipeline links, which start as zeros. */
void facts_add_library(ObjectFacts *linked, const ObjectFacts *library);

#endif
