/* What the tests of `spvcache reduce` share. */
#ifndef SPVCACHE_TESTS_CLI_REDUCE_H
#define SPVCACHE_TESTS_CLI_REDUCE_H

#include "tests/cli/cli.h"

/* In a script: succeeds if the module in the file named next has an OpIAdd. Quicker than spirv-dis.
 */
#define HAS_ADD "LC_ALL=C grep -qaP '\\x80\\x00\\x05\\x00' "

/* Writes an executable shell script. */
void write_script(const char *path, const char *body);

/* Each test has a ./adds that logs candidates' checksums in `log`, and its own TMPDIR. */
TCase *reduction_case(const char *name);

#define assert_no_litter()                                                                         \
    ck_assert_str_eq(shell(0, "find $TMPDIR -name 'spvcache-*'").out.data, "")

#endif
