"""Programs that follow the release's documentation work with today's daemon and libraries."""

import json
import socket
import struct
import subprocess
import time

import wire_client as wire
from user_folder import PATIENCE_SECONDS, RELEASE, ReleaseTest

# Each option on the wire, and as `spvcache opt` takes it. library_client.c has the same list.
OPTIONS: list[tuple[bytes, list[str]]] = [
    (wire.options(), []),
    (wire.options(flags=wire.STRIP_DEBUG), ["--strip-debug"]),
    (wire.options(flags=wire.KEEP_DEBUG | wire.FREEZE), ["--keep-debug", "--freeze"]),
    (wire.options(stage=wire.COMPUTE_STAGE, entry="main"), ["--entry", "main"]),
    (wire.options(passes="cfg-cleanup"), ["--passes", "cfg-cleanup"]),
    (wire.options(skip="compact-ids"), ["--skip", "compact-ids"]),
    (wire.options(values={1: 9, 2: 8}), ["--spec", "1=9", "--spec", "2=8"]),
]


class ClientTest(ReleaseTest):
    def setUp(self) -> None:
        self.user = self.new_folder()
        self.code, self.other, self.kernel = [(self.user.path / f"shaders/{name}.spv").read_bytes()
                                              for name in ("variants", "sample", "kernel")]

    def optimized(self, flags: list[str]) -> bytes:
        return self.user.spvcache("opt", "shaders/variants.spv", "-o", "-", *flags)


class LibraryClient(ClientTest):
    def test_both_libraries_give_the_bytes_of_the_command(self) -> None:
        expected = b"".join(self.optimized(flags) for _, flags in OPTIONS)
        for linking in "shared", "static":
            daemon = self.user.start()
            daemon.ask(wire.CLEAR)
            daemon.ask(wire.DENY, wire.deny_body(wire.hash_of(self.other)))
            self.assertEqual(self.user.run(f"tests/old-client-{linking}", "shaders/variants.spv",
                                           "shaders/sample.spv", "shaders/kernel.spv"), expected)
            self.assertEqual({entry.application for entry in daemon.entries()}, {b"old client"})
            self.user.stop()

    def test_the_releases_daemon_would_understand_todays_client(self) -> None:
        """It may still be running after an upgrade."""
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self.user.path / "socket"))
            listener.listen()
            listener.settimeout(PATIENCE_SECONDS)
            command = [str(self.user.build / "tests/old-client-shared"), "shaders/variants.spv",
                       "shaders/sample.spv", "shaders/kernel.spv"]
            with subprocess.Popen(command, cwd=self.user.path, env=self.user.environment) as client:
                self.addCleanup(client.kill)
                with listener.accept()[0] as peer:
                    connection = wire.Connection(peer)
                    requests = [connection.receive() for _ in OPTIONS]
                    client.kill()
        self.assertEqual([(kind, body) for kind, _, body in requests],
                         [(wire.OPTIMIZE, wire.optimize_body(self.code, options, b"old client"))
                          for options, _ in OPTIONS])


class WireClient(ClientTest):
    def setUp(self) -> None:
        super().setUp()
        self.daemon = self.user.start()

    def assert_refused(self, code: int, kind: int, body: bytes) -> None:
        with self.assertRaises(wire.Refused) as refusal:
            self.daemon.ask(kind, body)
        self.assertEqual(refusal.exception.args[0], code)

    def test_each_option_by_module_and_by_ticket(self) -> None:
        for options, flags in OPTIONS:
            expected = self.optimized(flags)
            miss = self.daemon.optimize(self.code, options)
            self.assertEqual((miss.status, miss.flags, miss.size, miss.code),
                             (wire.OPTIMIZED, 0, len(expected), expected))
            hit = self.daemon.optimize(options=options, ticket=miss.ticket)
            self.assertEqual((hit.status, hit.flags, hit.nanoseconds, hit.ticket, hit.code),
                             (wire.OPTIMIZED, wire.HIT, miss.nanoseconds, miss.ticket, expected))

    def test_each_status(self) -> None:
        for code, status in (self.kernel, wire.UNCHANGED), (self.code[:102], wire.INVALID):
            result = self.daemon.optimize(code)
            self.assertEqual((result.status, result.code), (status, b""))
            self.assertTrue(result.reason)
        self.assertEqual(self.daemon.optimize(self.code, flags=wire.NO_WAIT).status, wire.PENDING)
        result = self.daemon.optimize(self.code, flags=wire.NO_CODE)
        self.assertEqual((result.status, result.size, result.code),
                         (wire.OPTIMIZED, len(self.optimized([])), b""))
        self.daemon.ask(wire.CLEAR)
        self.assertEqual(self.daemon.optimize(ticket=result.ticket).status, wire.UNKNOWN_TICKET)
        self.assert_refused(8, wire.ORIGINAL, result.ticket)

    def test_errors_leave_the_connection_open(self) -> None:
        self.assert_refused(4, wire.OPTIMIZE, b"abc")
        self.assert_refused(5, 0x7F, b"")
        self.assert_refused(5, wire.OPTIMIZE, wire.optimize_body(self.code, flags=0x80))
        unknown_option = struct.pack("<II4s", 0x7FFFFFFF, 4, b"new!")
        self.assert_refused(5, wire.OPTIMIZE, wire.optimize_body(self.code, unknown_option))
        self.daemon.send(wire.STATS, version=0x7F)
        with self.assertRaises(wire.Refused) as refusal:
            self.daemon.receive()
        self.assertEqual(refusal.exception.args[0], 2)

    def test_replies_follow_a_shutdown_and_stop_ends_the_daemon(self) -> None:
        sent = [self.daemon.send(wire.OPTIMIZE, wire.optimize_body(self.code, options))
                for options, _ in OPTIONS]
        self.daemon.peer.shutdown(socket.SHUT_WR)
        self.assertCountEqual([self.daemon.receive()[:2] for _ in sent],
                              [(wire.RESULT, number) for number in sent])
        self.user.connect().ask(wire.STOP)
        assert self.user.daemon
        self.assertEqual(self.user.daemon.wait(PATIENCE_SECONDS), 0)

    def test_no_counter_has_gone_or_changed_its_kind(self) -> None:
        for _ in range(2):
            self.daemon.optimize(self.code, application=b"quake")
        recorded = json.loads((RELEASE / "counters.json").read_text())
        for reply, kind in ("stats", wire.STATS), ("totals", wire.TOTALS), ("flush", wire.FLUSH):
            values = self.daemon.statistics(kind)
            self.assertEqual({name: type(values.get(name)).__name__ for name in recorded[reply]},
                             recorded[reply])
        for kind in wire.STATS, wire.TOTALS:
            values = self.daemon.statistics(kind)
            self.assertEqual((values["hits"], values["misses"], values["entries"]), (1, 1, 1))
        self.daemon.ask(wire.ZERO)
        self.assertEqual(self.daemon.statistics(wire.TOTALS)["hits"], 0)

    def test_a_warm_up_learns_that_its_entries_are_on_disk(self) -> None:
        clock = self.daemon.statistics(wire.FLUSH)["clock"]
        assert isinstance(clock, int)
        result = self.daemon.optimize(self.code, flags=wire.NO_CODE, warm_up=clock)
        after = self.daemon.statistics(wire.FLUSH)
        self.assertEqual((result.status, after["entries"]), (wire.OPTIMIZED, 1))
        for name in "lost_until", "full_until":
            self.assertLess(int(str(after[name])), clock)
        self.assertEqual([entry.flags for entry in self.daemon.entries()], [1 | 2])

    def test_the_deny_list(self) -> None:
        digest = wire.hash_of(self.code)
        self.daemon.ask(wire.DENY, wire.deny_body(digest, b"flickers", self.code))
        result = self.daemon.optimize(self.code)
        self.assertEqual((result.status, result.flags & wire.DENIED), (wire.UNCHANGED, wire.DENIED))
        self.assertEqual([(each.digest, each.kind, each.size, each.note)
                          for each in self.daemon.denials()],
                         [(digest, 0, len(self.code), b"flickers")])
        self.assertEqual(self.daemon.ask(wire.DENIED_ORIGINAL, wire.deny_body(digest), wire.MODULE),
                         self.code)
        self.daemon.ask(wire.UNDENY, wire.deny_body(digest))
        self.assert_refused(8, wire.DENIED_ORIGINAL, wire.deny_body(digest))
        self.assertEqual(self.daemon.optimize(self.code).status, wire.OPTIMIZED)

    def test_entries_are_listed_selected_and_removed(self) -> None:
        options = OPTIONS[-1][0]
        result = self.daemon.optimize(self.code, options, b"quake")
        self.daemon.optimize(self.kernel, application=b"doom")
        (entry,) = self.daemon.entries(wire.BY_HASH, wire.hash_of(self.code))
        self.assertEqual((entry.ticket, entry.outcome, entry.flags, entry.in_size, entry.out_size,
                          entry.nanoseconds, entry.application, entry.options),
                         (result.ticket, 1, 1, len(self.code), result.size, result.nanoseconds,
                          b"quake", options))
        self.assertEqual(self.daemon.ask(wire.ORIGINAL, entry.ticket, wire.MODULE), self.code)
        self.assertEqual(self.daemon.entries(wire.BY_LAST_USE, before=1), [])
        self.assertEqual(len(self.daemon.entries(wire.BY_LAST_USE, before=2 * time.time_ns())), 2)
        self.assertEqual(
            self.daemon.pages(wire.REMOVE_ENTRIES, wire.BY_APPLICATION, application=b"quake"),
            (1, b""))
        self.assertEqual([(each.application, each.outcome) for each in self.daemon.entries()],
                         [(b"doom", 2)])
