/* Building a response. */
#include "daemon/handlers/request.h"

#include <stdio.h>

void response_fail(Response *response, ProtocolError error, const char *message)
{
    response->error = error;
    snprintf(response->message, sizeof response->message, "%s", message ? message : "");
}

void response_out_of_memory(Response *response)
{
    response_fail(response, PROTOCOL_FAILED, "out of memory");
}

uint8_t *response_extend(Response *response, size_t size)
{
    uint8_t *added = buffer_extend(&response->body, size);
    if (!added) {
        response_out_of_memory(response);
    }
    return added;
}
