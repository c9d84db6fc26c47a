/* Frames the replies to a client. */
#include "daemon/clients/client.h"

size_t client_held_bytes(const Client *client)
{
    const Stream *stream = &client->channel.stream;
    return buffer_size(&stream->in) + buffer_size(&stream->out);
}

size_t client_unsent_bytes(const Client *client)
{
    const Stream *stream = &client->channel.stream;
    return stream->broken ? 0 : buffer_size(&stream->out);
}

bool client_is_drained(const Client *client)
{
    const Stream *stream = &client->channel.stream;
    Frame frame;
    return stream->ended && !client_unsent_bytes(client) && !stream_peek(stream, &frame);
}

void client_stop_input(Client *client)
{
    shutdown(client->channel.stream.fd, SHUT_RD);
}

void client_send(Client *client, ProtocolType type, uint32_t id, ProtocolBytes body)
{
    uint8_t head[PROTOCOL_HEADER_SIZE];
    ProtocolHeader header = {.type = type, .id = id, .size = (uint32_t)body.size};
    protocol_encode_header(head, &header);
    client->turn_bytes += body.size;
    stream_send(&client->channel.stream, (ProtocolBytes){head, sizeof head}, body);
}

void client_send_result(Client *client, uint32_t id, const ProtocolResult *result)
{
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_result(head, id, result);
    client->turn_bytes += result->code.size;
    stream_send(&client->channel.stream, (ProtocolBytes){head, size}, result->code);
}

void client_send_error(Client *client, uint32_t id, ProtocolError error, const char *message)
{
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    const char *text = message ? message : protocol_error_text(error);
    size_t size = protocol_encode_error(frame, id, error, text);
    stream_send(&client->channel.stream, (ProtocolBytes){frame, size}, (ProtocolBytes){0});
}

void client_send_out_of_memory(Client *client, uint32_t id)
{
    client_send_error(client, id, PROTOCOL_FAILED, "out of memory");
}
