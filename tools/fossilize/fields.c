/* Typed fields of JSON objects. */
#include "tools/fossilize/decoder.h"

#include <string.h>

bool foz_field_refuse(const char *key, FozProblem *problem)
{
    return foz_fail(problem, FOZ_DAMAGED, "\"%s\" is missing or malformed", key);
}

bool foz_field_number(const cJSON *object, const char *key, uint32_t *value, FozProblem *problem)
{
    /* What is not a number reads as NaN, which is in no range. */
    double number = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
    *value = number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
    return *value == number || foz_field_refuse(key, problem);
}

char *foz_field_string(const cJSON *object, const char *key, FozProblem *problem)
{
    char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    if (!text)
        foz_field_refuse(key, problem);
    return text;
}

bool foz_parse_hash(const cJSON *value, uint64_t *hash)
{
    const char *text = cJSON_GetStringValue(value);
    return text && strlen(text) <= FOZ_HASH_DIGITS && foz_parse_hex(text, strlen(text), hash);
}

static int base64_digit(char character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A';
    if (character >= 'a' && character <= 'z')
        return character - 'a' + 26;
    if (character >= '0' && character <= '9')
        return character - '0' + 52;
    return character == '+' ? 62 : character == '/' ? 63 : -1;
}

bool foz_decode_base64(char *text, size_t size)
{
    uint8_t *bytes = (uint8_t *)text;
    uint32_t bits = 0;
    unsigned bit_count = 0;
    for (size_t done = 0; done < size; text++) {
        int digit = base64_digit(*text);
        if (digit < 0)
            return false;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[done++] = (uint8_t)(bits >> bit_count);
        }
    }
    return text[strspn(text, "=")] == '\0';
}

void *foz_field_bytes(cJSON *object, const char *key, size_t size, FozProblem *problem)
{
    char *text = foz_field_string(object, key, problem);
    if (!text || foz_decode_base64(text, size))
        return text;
    foz_fail(problem, FOZ_DAMAGED, "\"%s\" is not base64 for %zu bytes", key, size);
    return NULL;
}
