"""What flatpak-builder does not check in a manifest until it builds."""

import json
import re

from tap import APP_ID, SOURCE, assert_equal, main

MANIFEST = json.loads((SOURCE / f"flatpak/{APP_ID}.json").read_text())
*LIBRARIES, PROGRAM = MANIFEST["modules"]


def libraries_are_pinned():
    assert LIBRARIES
    for library in LIBRARIES:
        assert library["buildsystem"] in ("autotools", "cmake-ninja"), library
        for source in library["sources"]:
            if source["type"] != "shell":
                assert source["url"].startswith("https://"), source
                assert re.fullmatch("[0-9a-f]{64}", source.get("sha256", "")), source


def builds_this_source():
    assert_equal(MANIFEST["id"], APP_ID)
    assert_equal(PROGRAM["buildsystem"], "meson")
    assert (SOURCE / "flatpak" / PROGRAM["sources"][0]["path"]).samefile(SOURCE)


def leaves_out_the_recorder():
    assert "-Dmpi=disabled" in PROGRAM["config-opts"]
    assert "'mpi'" in (SOURCE / "meson_options.txt").read_text()


def skips_the_build_folders():
    """A folder source is copied whole."""
    named = (SOURCE / "dev").read_text() + (SOURCE / "docs/install.md").read_text()
    folders = set(re.findall(r"\bbuild-(?!essential)[a-z]+", named))
    assert folders
    assert_equal(folders - set(PROGRAM["sources"][0]["skip"]), set())


def permissions_are_documented():
    documented = re.findall(r"`(--(?:share|socket|device|filesystem|talk-name)=[^`]+)`",
                            (SOURCE / "docs/install.md").read_text())
    assert_equal(sorted(MANIFEST["finish-args"]), sorted(documented))


main(libraries_are_pinned, builds_this_source, leaves_out_the_recorder, skips_the_build_folders,
     permissions_are_documented)
