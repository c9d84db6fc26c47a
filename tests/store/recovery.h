/* What the tests of the `recovery` case share. */
#ifndef SPVCACHE_TESTS_STORE_RECOVERY_H
#define SPVCACHE_TESTS_STORE_RECOVERY_H

#include "tests/store/cases.h"

extern const Entry stored;

Fixture *closed_with_one_entry(StoreTicket *ticket); /* which is `stored` */
/* Writes a closed store's format version and clock. */
void rewrite_meta(const Fixture *fixture, uint32_t version, uint64_t clock);

/* The first takes an open store and the second a closed one. Both leave it closed. */
void assert_stores_again(Fixture *fixture);
void assert_serves_without_storing(Fixture *fixture, const char *cause);

void add_damage_tests(TCase *tests);
void add_folder_tests(TCase *tests);
void add_crash_tests(TCase *tests);

#endif
