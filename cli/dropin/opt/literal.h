/* Values as spirv-opt reads them, which is not quite as --spec does. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_LITERAL_H
#define SPVCACHE_CLI_DROPIN_OPT_LITERAL_H

#include "tools/common/spec_value.h"

/* Gives the bits that spirv-opt would, and refuses the text that it would pass over. */
SpecReading literal_read(const char *text, SpecType type, uint64_t *bits);

#endif
