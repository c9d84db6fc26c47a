/* The Fossilize reader and the search for Steam's archives, on files that the tests write. */
#include "tests/foz/fixture.h"

int main(void)
{
    return test_main("foz", TEST_CASES(reading_case(), damage_case(), steam_case()));
}
