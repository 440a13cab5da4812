"""The desktop file, the AppStream metadata and the MIME types."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from tap import APP_ID, BUILD, RANKLINE, SOURCE, assert_equal, main, run

DATA = SOURCE / "data"
DESKTOP = BUILD / f"data/{APP_ID}.desktop"
MIME = BUILD / f"data/{APP_ID}.xml"
METAINFO = BUILD / f"data/{APP_ID}.metainfo.xml"


def desktop_file_is_valid():
    assert_equal(run("desktop-file-validate", DESKTOP), "")


def metainfo_is_valid():
    run("appstreamcli", "validate", "--no-net", METAINFO)


def metainfo_has_this_release():
    version = ElementTree.parse(METAINFO).find("releases/release").get("version")
    assert_equal(run(RANKLINE, "--version"), f"rankline {version}\n")


def metainfo_is_valid_with_screenshots():
    text = (DATA / f"{METAINFO.name}.in").read_text()
    text = re.sub(r"@(end_)?hide@", "", text).replace("@url@", "https://example.org")
    images = {Path(image.text).name for image in ElementTree.fromstring(text).iter("image")}
    assert_equal(images, {path.name for path in (DATA / "screenshots").iterdir()})
    with TemporaryDirectory() as folder:
        Path(folder, METAINFO.name).write_text(text)
        run("appstreamcli", "validate", "--no-net", Path(folder, METAINFO.name))


def files_get_the_types_that_we_open():
    log = DATA / "samples/heat-good.clog2"
    files = {
        "run.clog2": (log, "application/x-clog2"),
        "no-suffix": (log, "application/x-clog2"),
        "run.clog": (log, "application/x-clog"),
        "view.rankline": (SOURCE / "tests/data/view-v1.rankline", "application/x-rankline-view"),
    }
    types = {kind for _, kind in files.values()}
    assert_equal(set(re.search(r"^MimeType=(.*);$", DESKTOP.read_text(), re.M)[1].split(";")), types)
    assert_equal({kind.text for kind in ElementTree.parse(METAINFO).iter("mediatype")}, types)
    with TemporaryDirectory() as folder:
        packages = Path(folder, "mime/packages")
        packages.mkdir(parents=True)
        shutil.copy(MIME, packages)
        run("update-mime-database", packages.parent, XDG_DATA_HOME=folder)
        for name, (content, kind) in files.items():
            path = shutil.copy(content, Path(folder, name))
            info = run("gio", "info", "-a", "standard::content-type", path,
                       XDG_DATA_HOME=folder, GIO_USE_VFS="local")
            assert_equal(info.split()[-1], kind)


def texts_are_in_every_language():
    languages = set(re.sub("#.*", "", (SOURCE / "po/LINGUAS").read_text()).split())
    for key in "GenericName", "Comment", "Keywords":
        assert_equal(set(re.findall(rf"^{key}\[(\w+)\]=", DESKTOP.read_text(), re.M)), languages)
    for path, tag in (METAINFO, "summary"), (METAINFO, "description//"), (MIME, "{*}comment"):
        found = {part.get("{http://www.w3.org/XML/1998/namespace}lang", "en").replace("-", "_")
                 for part in ElementTree.parse(path).iterfind(f".//{tag}")}
        # Newer versions of gettext write zh_CN as zh-Hans-CN.
        assert_equal({name.replace("_Hans", "") for name in found}, languages | {"en"})


main(
    desktop_file_is_valid,
    metainfo_is_valid,
    metainfo_has_this_release,
    metainfo_is_valid_with_screenshots,
    files_get_the_types_that_we_open,
    texts_are_in_every_language,
)
