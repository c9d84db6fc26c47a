/* The tests start as those of the spvcache program do: in an empty folder that holds a.spv. */
#ifndef SPVCACHE_TESTS_DROPIN_DROPIN_H
#define SPVCACHE_TESTS_DROPIN_DROPIN_H

#include "tests/support/shell/shell.h"

/* A command that must fail with status 1 and these words, and leave no x.spv. */
typedef struct Refusal {
    const char *command;
    const char *message;
} Refusal;

void assert_refused(Refusal refusal);

/* `command` is what follows spvcache-TOOL, and spirv-TOOL must fail on it too. */
void assert_both_refuse(const char *tool, Refusal refusal);

TCase *command_line_case(void);
TCase *edits_case(void);
TCase *public_lines_case(void);
TCase *validation_case(void);
TCase *reports_case(void);
TCase *interface_case(void);
TCase *reducer_case(void);
TCase *size_case(void);

#endif
