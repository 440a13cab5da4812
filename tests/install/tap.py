"""What the tests of the installed files share."""

import os
import shutil
import subprocess
import traceback
from pathlib import Path

APP_ID = "org.rankline.Rankline"
SOURCE = Path(os.environ["G_TEST_SRCDIR"]).parent
BUILD = Path(os.environ["G_TEST_BUILDDIR"]).parent
RANKLINE = os.environ["RANKLINE"]


class Skip(Exception):
    pass


def run(program, *args, **variables):
    """Gives the output of a program that must succeed and write nothing to standard error."""
    if not shutil.which(program):
        raise Skip(f"{program} is not installed")
    env = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "", **variables}
    done = subprocess.run([program, *args], env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and not done.stderr, done.stdout + done.stderr
    return done.stdout


def assert_equal(got, wanted):
    assert got == wanted, f"got {got}, wanted {wanted}"


def main(*cases):
    print(f"1..{len(cases)}")
    for number, case in enumerate(cases, 1):
        try:
            case()
            print(f"ok {number} {case.__name__}")
        except Skip as reason:
            print(f"ok {number} {case.__name__} # SKIP {reason}")
        except AssertionError:
            traceback.print_exc()
            print(f"not ok {number} {case.__name__}")
