/* The file is a checksum, the structure and the skips. Only this version of spvcache reads it. */
#include "tools/precompile/result.h"

#include "base/file.h"
#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FILE_VERSION = 1, HEAD_SIZE = offsetof(Result, skips) };

static uint64_t checksum_of(const void *head, const void *skips, size_t skips_size)
{
    return hash_bytes(hash_bytes(FILE_VERSION, head, HEAD_SIZE), skips, skips_size);
}

static void decode(const Input *file, Result *result)
{
    uint64_t checksum;
    if (file->size < sizeof checksum + HEAD_SIZE)
        return;
    memcpy(&checksum, file->bytes, sizeof checksum);
    const char *head = file->bytes + sizeof checksum;
    size_t skips_size = file->size - sizeof checksum - HEAD_SIZE;
    if (checksum != checksum_of(head, head + HEAD_SIZE, skips_size))
        return;
    memcpy(result, head, HEAD_SIZE);
    result->skip_count = 0;
    for (Skip skip; (result->skip_count + 1) * sizeof skip <= skips_size;) {
        memcpy(&skip, head + HEAD_SIZE + result->skip_count * sizeof skip, sizeof skip);
        result_add_skip(result, &skip);
    }
}

Result result_read(const char *path)
{
    Result result = {.verdict = VERDICT_NOT_PRECOMPILED};
    Input file = {0};
    char *problem = input_read(path, &file);
    if (!problem)
        decode(&file, &result);
    free(problem);
    free(file.bytes);
    return result;
}

int result_write(const char *path, const Result *result)
{
    size_t skips_size = result->skip_count * sizeof(Skip);
    uint64_t checksum = checksum_of(result, result->skips, skips_size);
    const struct iovec parts[] = {
        {&checksum, sizeof checksum}, {(void *)result, HEAD_SIZE}, {result->skips, skips_size}};
    return file_replace(AT_FDCWD, path, S_IRUSR | S_IWUSR, 0, parts, skips_size > 0 ? 3 : 2);
}

void result_free(Result *result)
{
    free(result->skips);
    *result = (Result){0};
}

void result_set(Result *result, Verdict verdict, const char *cause, ...)
{
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(result->cause, sizeof result->cause, cause, arguments);
    va_end(arguments);
    result->verdict = verdict;
}

void result_add_reason(Result *result, PipelineState state, const char *detail, uint64_t count)
{
    /* The last places are kept for one of these in each state. */
    bool is_full = result->reason_count >= RESULT_MOST_REASONS - PIPELINE_STATES;
    ReasonCount added = {.count = count, .state = state};
    snprintf(added.detail, sizeof added.detail, "%s", detail);
    for (int attempt = 0; attempt < 2; attempt++) {
        for (ReasonCount *each = result->reasons; each < result->reasons + result->reason_count;
             each++) {
            if (each->state == state && strcmp(each->detail, added.detail) == 0) {
                each->count += count;
                return;
            }
        }
        if (!is_full)
            break;
        strcpy(added.detail, "other reasons");
    }
    result->reasons[result->reason_count++] = added;
}

void result_add_skip(Result *result, const Skip *skip)
{
    result->skips = alloc_room(result->skips, result->skip_count, sizeof *skip);
    result->skips[result->skip_count++] = *skip;
}

void result_merge(Result *result, const Result *part)
{
    if (part->verdict > result->verdict)
        result_set(result, part->verdict, "%s", part->cause);
    result->pipelines += part->pipelines;
    result->is_damaged |= part->is_damaged;
    for (PipelineState state = 0; state < PIPELINE_STATES; state++)
        result->counts[state] += part->counts[state];
    for (const ReasonCount *each = part->reasons; each < part->reasons + part->reason_count; each++)
        result_add_reason(result, each->state, each->detail, each->count);
    for (size_t i = 0; i < part->skip_count; i++)
        result_add_skip(result, &part->skips[i]);
}

bool result_is_complete(const Result *result)
{
    const uint64_t *of = result->counts;
    return result->verdict <= VERDICT_PARTLY_READY && !result->is_damaged &&
           of[PIPELINE_READY] + of[PIPELINE_UNVERIFIED] + of[PIPELINE_UNSUPPORTED] ==
               result->pipelines;
}
