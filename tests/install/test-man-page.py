"""The man page and the bash completion agree with --help."""

import re

from tap import BUILD, RANKLINE, SOURCE, assert_equal, main, run

MANUAL = BUILD / "data/rankline.1"
COMMANDS = re.findall(r"^  rankline ([a-z]+) ", run(RANKLINE, "--help"), re.M)
assert "export" in COMMANDS
# By the words before the options: none for the window.
HELP = {words: run(RANKLINE, *words, "--help") for words in [(), *zip(COMMANDS)]}


def listed_options(words):
    """Maps each long option to the name of its value, if it takes one."""
    options = dict(re.findall(r"^  (?:-\w, )?(--[a-z-]+)(?:=(\S+))?", HELP[words], re.M))
    assert len(options) > 1
    return options


def complete(*words):
    """Gives the offers for the last word, with FILES where bash is left to add file names."""
    script = """source "$0"
        compopt() { [[ $2 != default ]] || echo FILES; }
        COMP_WORDS=(rankline "$@") COMP_CWORD=$#
        $(complete -p rankline | cut -d ' ' -f 3)
        printf '%s\n' "${COMPREPLY[@]}"
    """
    return set(run("bash", "-c", script, SOURCE / "data/rankline.bash", *words).split())


def manual_is_valid():
    run("groff", "-man", "-ww", "-z", "-Tutf8", MANUAL)


def manual_has_every_option():
    text = re.sub(r"\\f[BIR]", "", MANUAL.read_text()).replace("\\-", "-")
    tags = {}
    for section in re.split(r"^\.S[HS] ", text, flags=re.M):
        tags[section.partition("\n")[0]] = " ".join(re.findall(r"^\.TP\n(.*)", section, re.M))
    for words in HELP:
        own, shared = (
            set(re.findall(r"--[a-z-]+", tags.get(title, "")))
            for title in (" ".join(["rankline", *words]), "OPTIONS")
        )
        assert_equal(own, set(listed_options(words)) - shared)
        assert " ".join(["rankline", *words]) in tags, words
        for short in re.findall(r"^  (-\w, --[a-z-]+)", HELP[words], re.M):
            assert short in text, short


def completes_every_command_and_option():
    assert_equal(set(COMMANDS) - complete(""), set())
    for words in HELP:
        assert_equal(complete(*words, "--"), set(listed_options(words)))
        assert_equal(complete(*words, "run.clog2", ""), {"FILES"})


def completes_values():
    for words in HELP:
        for option, value in listed_options(words).items():
            offers = complete(*words, option, "")
            if value in ("", "FILE", "OUT.h5"):
                assert_equal(offers, {"FILES"})
            elif "|" in value:
                assert_equal(offers, set(value.split("|")))
            else:
                description = re.search(rf"{option}=\S+ +(.*)", HELP[words])[1]
                assert_equal(offers - set(re.findall(r"[\w-]+", description)), set())
            if value:
                assert_equal(complete(*words, option, "="), offers)
    assert_equal(complete("info", "--format", "=", "j"), {"json"})
    assert_equal(complete("export", "--parts", "title,le"), {"title,legend"})
    assert_equal(complete("export", "-o", ""), {"FILES"})


def leaves_the_recorded_command_alone():
    assert "bash" in complete("record", "-o", "run.h5", "--", "bas")
    assert_equal(complete("record", "--", "mpiexec", "--"), {"FILES"})
    assert_equal(complete("record", "--", "./solver", "--format", ""), {"FILES"})


main(
    manual_is_valid,
    manual_has_every_option,
    completes_every_command_and_option,
    completes_values,
    leaves_the_recorded_command_alone,
)
