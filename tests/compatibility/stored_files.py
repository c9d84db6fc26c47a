"""What the release stored is all there, by today's commands and daemon."""

import re
from typing import Any

import wire_client as wire
from user_folder import RELEASE, ReleaseTest, UserFolder, json_lines, wait_until

# What identifies an entry. Its result, and when that was made, change with the optimizer.
ENTRY_KEYS = ("hash", "options", "stage", "application", "application_hex", "outcome", "denied",
              "in_bytes", "warmed")
DENIAL_KEYS = ("hash", "kind", "note")


def recorded(name: str) -> list[Any]:
    found = json_lines((RELEASE / name).read_bytes())
    assert found
    return found


def part_like(model: Any, value: Any) -> Any:
    """The value without the keys that have been added since the model was printed."""
    if isinstance(model, dict) and isinstance(value, dict):
        return {key: part_like(model[key], value[key]) for key in model if key in value}
    if isinstance(model, list) and isinstance(value, list) and len(model) == len(value):
        return list(map(part_like, model, value))
    return value


class StoredFiles(ReleaseTest):
    def assert_rows(self, printed: bytes, name: str, keys: tuple[str, ...]) -> None:
        # Leading zeros do not change what a --spec means.
        rows, expected = json_lines(re.sub(rb"=0x0+(?=\w)", b"=0x", printed)), recorded(name)
        self.assertCountEqual([[row.get(key) for key in keys] for row in rows],
                              [[row.get(key) for key in keys] for row in expected])
        for row in rows:
            self.assertLessEqual(set.intersection(*map(set, expected)), set(row))

    def assert_all_printed(self, printed: bytes, name: str) -> None:
        expected = recorded(name)
        self.assertEqual(part_like(expected, json_lines(printed)), expected)

    def assert_imported(self, user: UserFolder, export: bytes) -> None:
        (user.path / "export").write_bytes(export)
        user.start()
        user.spvcache("import", "--denials", "export")
        self.assert_rows(user.spvcache("list", "--json"), "imported.json", ENTRY_KEYS)
        self.assert_rows(user.spvcache("deny", "list", "--json"), "denials.json", DENIAL_KEYS)

    def test_every_entry_is_listed_at_once_and_after_a_restart(self) -> None:
        user = self.new_folder("cache")
        for _ in range(2):
            daemon = user.start()
            self.assert_rows(user.spvcache("list", "--json"), "list.json",
                             (*ENTRY_KEYS, "last_used"))
            counters = daemon.statistics(wire.FLUSH) | daemon.statistics()
            self.assertEqual((counters["entries"], counters["damaged"], counters.get("problem")),
                             (len(recorded("list.json")), 0, None))
            user.stop()

    def test_every_request_is_a_hit_and_every_original_is_kept(self) -> None:
        user = self.new_folder("cache")
        daemon, empty = user.start(), self.new_folder().start()
        wait_until(lambda: not any(entry["outdated"] and not entry["denied"]
                                   for entry in json_lines(user.spvcache("list", "--json"))),
                   "the entries to be optimized again")
        for request in recorded("requests.json"):
            ticket, options = bytes.fromhex(request["ticket"]), bytes.fromhex(request["options"])
            code = (user.path / f"shaders/{request['shader']}.spv").read_bytes()
            entry = daemon.entries(wire.BY_HASH, wire.hash_of(code))[0]
            self.assertEqual(daemon.ask(wire.ORIGINAL, entry.ticket, wire.MODULE), code)
            expected = (request["status"], wire.HIT, empty.optimize(code, options).code)
            # A ticket may lapse, but it never comes to mean another module.
            by_ticket = daemon.optimize(options=options, ticket=ticket)
            lapsed = by_ticket.status == wire.UNKNOWN_TICKET
            for result in [daemon.optimize(code, options)] + ([] if lapsed else [by_ticket]):
                if request["shader"] == "denied":
                    self.assertEqual((result.status, result.flags & wire.DENIED),
                                     (wire.UNCHANGED, wire.DENIED))
                else:
                    self.assertEqual((result.status, result.flags, result.code), expected)

    def test_denials_keep_their_notes_and_originals_and_hold(self) -> None:
        user = self.new_folder("cache")
        daemon = user.start()
        self.assert_all_printed(user.spvcache("deny", "list", "--json"), "denials.json")
        for name in "denied", "denied-unseen":
            code = (user.path / f"shaders/{name}.spv").read_bytes()
            digest = wire.hash_of(code).hex()
            self.assertEqual(user.spvcache("deny", "get", digest, "-o", "-"), code)
            self.assertEqual(user.spvcache("get", f"shaders/{name}.spv", "-o", "-"), code)
            user.spvcache("deny", "remove", f"shaders/{name}.spv")
            self.assertEqual(daemon.optimize(code).status, wire.OPTIMIZED)

    def test_the_export_is_imported(self) -> None:
        self.assert_imported(self.new_folder(), (RELEASE / "export.spvcache").read_bytes())

    def test_an_export_right_after_the_upgrade_has_everything(self) -> None:
        user = self.new_folder("cache")
        user.start()
        self.assert_imported(self.new_folder(), user.spvcache("export", "-"))

    def test_the_totals_go_on(self) -> None:
        user = self.new_folder("cache")
        # The cache's size is the store's business.
        expected = {line for line in (RELEASE / "stats.prom").read_bytes().splitlines()
                    if not line.startswith((b"#", b"spvcache_cache_bytes"))}
        self.assertEqual(expected - set(user.spvcache("stats", "--prometheus").splitlines()), set())

        daemon = user.start()
        old, new = recorded("stats.json")[0], json_lines(user.spvcache("stats", "--json"))[0]
        self.assertEqual(set(old) - set(new), set())
        self.assertEqual(part_like(old["totals"], new["totals"]), old["totals"])
        daemon.optimize(b"no module")
        user.stop()
        self.assertEqual(user.start().statistics(wire.TOTALS)["invalid"],
                         old["totals"]["invalid"] + 1)

    def test_the_configuration_means_the_same(self) -> None:
        shown = json_lines(self.new_folder().show_configuration(RELEASE / "config"))
        settings = {setting["key"]: setting for setting in shown}
        for old in recorded("config.json"):
            self.assertEqual(part_like(old, settings.get(old["key"])), old)
