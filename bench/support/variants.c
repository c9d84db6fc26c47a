/* Reads the list of the ubershader's variants. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

#include <stdlib.h>
#include <string.h>

static void parse_variant(Variant *variant, char *line)
{
    variant->text = test_format("%s", line);
    for (char *pair; variant->count < MAX_CONSTANTS && (pair = strsep(&line, " "));) {
        char *value;
        uint32_t id = (uint32_t)strtoul(pair, &value, 10);
        if (*value++ != '=')
            bench_fail("a variant has \"%s\" in place of ID=VALUE", pair);
        uint64_t bits = strcmp(value, "true") == 0 ? 1 : strtoul(value, NULL, 10);
        variant->values[variant->count++] = (SpecValue){id, sizeof(uint32_t), bits};
    }
}

size_t variants_read(const char *path, Variant variants[MAX_VARIANTS], size_t needed)
{
    size_t count = 0;
    char *rest = input_read(path).code.data;
    for (char *line; count < MAX_VARIANTS && (line = strsep(&rest, "\n")) && *line;)
        parse_variant(&variants[count++], line);
    if (count < needed)
        bench_fail("%s has too few variants", path);
    return count;
}
