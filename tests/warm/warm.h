/* What the tests of `spvcache warm` share. Each has an empty folder and a daemon of its own. */
#ifndef SPVCACHE_TESTS_WARM_WARM_H
#define SPVCACHE_TESTS_WARM_WARM_H

#include "tests/support/foz_writer.h"
#include "tests/support/shell/shell.h"

enum { FOZ_VERSION = 6, FOZ_ENTRY_HEADER = 56, STAGE_COMPUTE = 0x20 };

/* Module `number` has that number as its hash. All can gain; the even ones have variants. */
TestBytes module_of(uint32_t number);
void write_module(uint32_t number); /* as NUMBER.spv */

/* Each returns the offset of the entry. The pipeline's one stage gives constant 2 that value. */
uint64_t add_module(FozWriter *writer, uint32_t number);
uint64_t add_pipeline(FozWriter *writer, uint32_t module, uint32_t value);

/* A game has modules and, for each module, pipelines with the values 0 and 1. */
typedef enum GamePart { GAME_MODULES = 1, GAME_PIPELINES = 2, GAME_WHOLE = 3 } GamePart;

/* Appends to the archive, if there is one, the part for modules `first` to `last`. */
void write_game(const char *path, GamePart part, uint32_t first, uint32_t last);

/* Asks for what the layer would in a launch of that game, and counts the misses. */
int count_misses_of_game(uint32_t first, uint32_t last);
bool stage_is_cached(uint32_t module, const char *entry, const SpvcacheSpecialization *values);

/* Runs `spvcache warm --progress-json ARGUMENTS`, and asserts its exit status. */
#define warm(status, arguments)                                                                    \
    shell(status, test_format("spvcache warm --progress-json %s", arguments))

/* A number from the summary of such a run. */
long summary(TestRun run, const char *key);

/* How many requests the daemon has had. */
long count_requests(void);

TCase *archives_case(void);
TCase *marks_case(void);
TCase *running_case(void);

#endif
