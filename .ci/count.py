"""Prints CI's closing line: the steps that passed and failed, plus the test cases in Meson's report."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def main() -> None:
    passed, failed, skipped = int(sys.argv[1]), int(sys.argv[2]), 0
    report = Path(sys.argv[3])
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
        marks = {child.tag for child in case}
        if marks & {"failure", "error"}:
            failed += 1
        elif "skipped" in marks:
            skipped += 1
        else:
            passed += 1
    print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")


if __name__ == "__main__":
    main()
