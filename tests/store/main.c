/* The store, on real files. */
#include "tests/store/cases.h"

int main(void)
{
    return test_main_side_by_side("store",
                                  TEST_CASES(churn_case(), recovery_case(), lookup_case(),
                                             eviction_case(), warm_up_case(), outdated_case(),
                                             selection_case(), migration_case(), packing_case()));
}
