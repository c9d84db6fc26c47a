/* spirv-val and spirv-dis in this process. Link with $(SPIRV_TOOLS_LIBS). */
#ifndef SPVCACHE_TESTS_SUPPORT_SPIRV_TOOLS_H
#define SPVCACHE_TESTS_SUPPORT_SPIRV_TOOLS_H

#include "tests/support/support.h"

const char *spirv_tools_error(TestBytes code); /* NULL if the module is valid */
char *spirv_tools_disassemble(TestBytes code); /* with numeric ids and no header */

#endif
