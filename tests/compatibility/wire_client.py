"""A client written from docs/protocol.md of release d942125. It owes nothing to protocol/."""

import ctypes
import socket
import struct
from dataclasses import dataclass

(OPTIMIZE, STATS, STOP, CLEAR, FLUSH, DENY, UNDENY, LIST_DENIALS, DENIED_ORIGINAL, LIST_ENTRIES,
 ORIGINAL, REMOVE_ENTRIES, ZERO, TOTALS) = range(1, 15)
RESULT, STATISTICS, DONE, DENIALS, MODULE, PAGE = range(0x81, 0x87)
ERROR = 0xFF

NO_WAIT, NO_CODE = 1, 2
OPTIMIZED, UNCHANGED, INVALID, UNKNOWN_TICKET, PENDING = range(5)
HIT, FALLBACK, DENIED = 1, 2, 4
STRIP_DEBUG, KEEP_DEBUG, FREEZE = 1, 2, 4
BY_HASH, BY_APPLICATION, BY_LAST_USE = 1, 2, 4
COMPUTE_STAGE = 0x20

HEADER = struct.Struct("<4sBBHII")
MORE_PARTS = 1

Statistics = dict[str, "int | str | list[Statistics]"]


class Refused(Exception):
    """An error frame. Its arguments are the code and the message."""


@dataclass
class Result:
    status: int
    flags: int
    nanoseconds: int
    ticket: bytes
    size: int
    reason: bytes
    code: bytes


@dataclass
class Entry:
    digest: bytes
    ticket: bytes
    outcome: int
    flags: int
    in_size: int
    out_size: int
    made: int
    last_used: int
    optimizer: int
    nanoseconds: int
    reason: bytes
    application: bytes
    options: bytes


@dataclass
class Denial:
    digest: bytes
    kind: int
    size: int
    time: int
    note: bytes
    application: bytes
    options: bytes


class Xxh128(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def hash_of(code: bytes) -> bytes:
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh3.restype = Xxh128
    digest = xxh3(code, ctypes.c_size_t(len(code)))
    return struct.pack(">QQ", digest.high, digest.low)


def options(flags: int = 0, stage: int = 0, entry: str = "", passes: str = "", skip: str = "",
            values: dict[int, int] | None = None) -> bytes:
    """Each specialization value has four bytes."""
    fields = [struct.pack("<I", number) if number else b"" for number in (flags, stage)]
    fields += [text.encode() + b"\0" if text else b"" for text in (entry, passes, skip)]
    fields.append(b"".join(struct.pack("<IIQ", constant, 4, value)
                           for constant, value in sorted((values or {}).items())))
    return b"".join(struct.pack("<II", tag, len(field)) + field
                    for tag, field in enumerate(fields, 1) if field)


def optimize_body(code: bytes = b"", options: bytes = b"", application: bytes = b"",
                  ticket: bytes = b"", flags: int = 0, warm_up: int = 0) -> bytes:
    middle = options + application + (struct.pack("<Q", warm_up) if warm_up else b"")
    middle += bytes(-(28 + len(middle)) % 8)
    return struct.pack("<IBBHI16s", 28 + len(middle), flags, bool(warm_up), len(application),
                       len(options), ticket) + middle + code


def deny_body(digest: bytes, note: bytes = b"", code: bytes = b"") -> bytes:
    return struct.pack("<I16sH", 22 + len(note), digest, len(note)) + note + code


def read_result(body: bytes) -> Result:
    offset, status, flags, length, nanoseconds, ticket, size = struct.unpack_from(
        "<IBBHQ16sI", body)
    return Result(status, flags, nanoseconds, ticket, size, body[36:36 + length], body[offset:])


def read_statistics(body: bytes) -> Statistics:
    found: Statistics = {}
    while body:
        kind, name_size, size = struct.unpack_from("<HHI", body)
        name = body[8:8 + name_size].decode()
        value, body = body[8 + name_size:][:size], body[8 + name_size + size:]
        if kind == 0:
            found[name] = struct.unpack("<Q", value)[0]
        elif kind == 1:
            found[name] = value.decode(errors="replace")
        elif kind == 2:
            rows = found.setdefault(name, [])
            assert isinstance(rows, list)
            rows.append(read_statistics(value))
    return found


def split_items(body: bytes) -> list[bytes]:
    """Each item of a listing starts with its size."""
    items = []
    while body:
        size = struct.unpack_from("<I", body)[0]
        assert 4 <= size <= len(body)
        items.append(body[:size])
        body = body[size:]
    return items


def read_texts(rest: bytes) -> tuple[bytes, bytes, bytes]:
    """Two texts after one-byte sizes, and the options after a size of four."""
    first, rest = rest[1:1 + rest[0]], rest[1 + rest[0]:]
    second, rest = rest[1:1 + rest[0]], rest[1 + rest[0]:]
    return first, second, rest[4:4 + struct.unpack_from("<I", rest)[0]]


class Connection:
    def __init__(self, peer: socket.socket) -> None:
        self.peer = peer
        self.last_id = 0

    def send(self, kind: int, body: bytes = b"", version: int = 1) -> int:
        self.last_id += 1
        self.peer.sendall(HEADER.pack(b"SPVC", version, kind, 0, self.last_id, len(body)) + body)
        return self.last_id

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            piece = self.peer.recv(size - len(data))
            if not piece:
                raise EOFError("the connection has ended")
            data += piece
        return data

    def receive(self) -> tuple[int, int, bytes]:
        """The type and id of a reply, and the bodies of all its parts."""
        body, flags = b"", MORE_PARTS
        while flags & MORE_PARTS:
            magic, version, kind, flags, number, size = HEADER.unpack(self.read(HEADER.size))
            assert (magic, version) == (b"SPVC", 1)
            body += self.read(size)
        if kind == ERROR:
            raise Refused(struct.unpack_from("<I", body)[0], body[4:])
        return kind, number, body

    def ask(self, kind: int, body: bytes = b"", reply: int = DONE) -> bytes:
        sent = self.send(kind, body)
        answer = self.receive()
        assert answer[:2] == (reply, sent), f"request {sent} of type {kind} got {answer[:2]}"
        assert reply != DONE or not answer[2]
        return answer[2]

    def optimize(self, code: bytes = b"", options: bytes = b"", application: bytes = b"",
                 ticket: bytes = b"", flags: int = 0, warm_up: int = 0) -> Result:
        body = optimize_body(code, options, application, ticket, flags, warm_up)
        return read_result(self.ask(OPTIMIZE, body, RESULT))

    def statistics(self, kind: int = STATS) -> Statistics:
        return read_statistics(self.ask(kind, reply=STATISTICS))

    def denials(self) -> list[Denial]:
        return [Denial(*struct.unpack_from("<16sBIQ", item, 4) + read_texts(item[33:]))
                for item in split_items(self.ask(LIST_DENIALS, reply=DENIALS))]

    def pages(self, kind: int, filters: int = 0, digest: bytes = b"", before: int = 0,
              application: bytes = b"") -> tuple[int, bytes]:
        """How many entries were listed or removed, and the listing."""
        selection = struct.pack("<II16sQB", 33 + len(application), filters, digest, before,
                                len(application)) + application
        total, listing, cursor = 0, b"", b""
        while True:
            page = self.ask(kind, selection + cursor, PAGE)
            offset, count, size = struct.unpack_from("<IIB", page)
            total, listing, cursor = total + count, listing + page[offset:], page[9:9 + size]
            if not cursor:
                return total, listing

    def entries(self, filters: int = 0, digest: bytes = b"", before: int = 0,
                application: bytes = b"") -> list[Entry]:
        count, listing = self.pages(LIST_ENTRIES, filters, digest, before, application)
        items = split_items(listing)
        assert len(items) == count
        return [Entry(*struct.unpack_from("<16s16sBBIIQQQQ", item, 4) + read_texts(item[78:]))
                for item in items]
