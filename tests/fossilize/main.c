/* The Fossilize reader and the search for Steam's archives, on files that the tests write. */
#include "tests/fossilize/fixture.h"

int main(void)
{
    return test_main("fossilize",
                     TEST_CASES(reading_case(), damage_case(), source_case(), steam_case()));
}
