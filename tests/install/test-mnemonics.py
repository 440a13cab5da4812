"""No two mnemonics that can show together share a key, in any language."""

import gettext
import re
from xml.etree import ElementTree

from tap import BUILD, SOURCE, assert_equal, main

APP = SOURCE / "src/app"
LANGUAGES = re.sub("#.*", "", (SOURCE / "po/LINGUAS").read_text()).split()
MNEMONIC = re.compile(r"_(\w)")


def labels_in(element):
    return [part.text for part in element.iter() if part.get("translatable")]


def labels_in_code(text):
    return re.findall(r'_\("([^"]*)"\)', text)


def find_groups():
    """Each menu, popover, question and window has keys of its own."""
    groups = {
        "window": labels_in_code((APP / "rl-window-notes.c").read_text()),
        "export": labels_in_code((APP / "rl-export-form.c").read_text()),
    }
    for path in (SOURCE / "ui").glob("*.ui"):
        for part in ElementTree.parse(path).getroot():
            if part.tag == "menu":
                name = part.get("id")
            elif path.stem in ("rl-attribute-options", "rl-note-editor"):
                name = path.stem
            else:
                name = "export" if "export" in path.stem else "window"
            groups.setdefault(name, []).extend(labels_in(part))
    for path in APP.glob("*.c"):
        for call in re.finditer(r"add_responses\(.*?;", path.read_text(), re.S):
            groups[f"{path.name} at {call.start()}"] = labels_in_code(call[0])
    return {name: [text for text in texts if MNEMONIC.search(text)] for name, texts in groups.items()}


def find_faults(language, translate):
    for name, labels in find_groups().items():
        by_key = {}
        for label in map(translate, labels):
            key = MNEMONIC.search(label)
            if not key:
                yield f"{language}: {label} has no mnemonic"
                continue
            # "Save" and "Save…" take each other's place.
            by_key.setdefault(key[1].lower(), set()).add(label.replace("…", ""))
        yield from (f"{language}, {name}: {same}" for same in by_key.values() if len(same) > 1)


def english_has_no_clash():
    assert "_Open…" in find_groups()["window"]
    assert_equal(list(find_faults("en", str)), [])


def translations_have_no_clash():
    catalogues = {name: gettext.translation("rankline", BUILD / "po", [name]) for name in LANGUAGES}
    assert_equal([fault for name, catalogue in catalogues.items()
                  for fault in find_faults(name, catalogue.gettext)], [])


main(english_has_no_clash, translations_have_no_clash)
