/* The words of the schema. They are apart so that the layer need not link them. */
#ifndef SPVCACHE_RECORDING_SCHEMA_NAMES_H
#define SPVCACHE_RECORDING_SCHEMA_NAMES_H

#include "recording/schema.h"

const char *schema_structure_name(const Structure *structure); /* "VkSamplerCreateInfo" */
const char *schema_member_name(const Member *member);          /* "magFilter" */

const char *schema_enumeration_name(uint16_t enumeration); /* "VkFormat", "VkCullModeFlagBits" */

/* NULL if the table has no such structure. It is a linear search. */
const Structure *schema_named(const char *name);

/* The name of any structure in the registry, in the table or not. NULL for a newer one. */
const char *schema_type_name(uint32_t type);

/*
 * The versions and extensions that bring it, with spaces between, of which any one will do:
 * "VK_VERSION_1_3 VK_KHR_dynamic_rendering". Empty for what Vulkan 1.0 has.
 */
const char *schema_structure_origins(const Structure *structure);
const char *schema_enumerant_origins(const Enumerant *enumerant);

#endif
