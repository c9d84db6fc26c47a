/* The store, on real files. */
#include "tests/store/cases.h"

int main(void)
{
    return test_main("store", TEST_CASES(lookup_case(), eviction_case(), churn_case(),
                                         warm_up_case(), outdated_case(), selection_case(),
                                         recovery_case(), migration_case(), packing_case()));
}
