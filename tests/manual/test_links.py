"""The links between the manual's pages, and to its pictures."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/*.md"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each link that stays within the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_to_a_file_and_one_heading():
    broken = [f"{page.name} -> {target.name}#{anchor}" for page in [README, ROOT / "CHANGELOG.md", *MANUAL]
              for target, anchor in links(page) if not target.exists() or anchor and anchors(target).count(anchor) != 1]
    assert not broken


def test_the_readme_leads_to_every_page():
    assert MANUAL and set(MANUAL) <= {target for target, _ in links(README)}
