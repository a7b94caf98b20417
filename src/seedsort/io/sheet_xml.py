"""Locate the parts of an .xlsx archive, and read attributes of their tags."""

import posixpath
import re
import zipfile
from collections.abc import Iterable
from typing import Any
from xml.etree import ElementTree


def find_workbook_part(archive: zipfile.ZipFile) -> str:
    return find_related_parts(archive, "", "officeDocument")[0]


def find_sheet_part(archive: zipfile.ZipFile, sheet_name: str) -> str:
    workbook = find_workbook_part(archive)
    sheets = ElementTree.fromstring(archive.read(workbook)).iterfind(".//{*}sheet")
    attributes = next(sheet.attrib for sheet in sheets if sheet.get("name") == sheet_name)
    relationship_id = next(value for key, value in attributes.items() if key.endswith("}id"))
    return _read_relationships(archive, workbook)[relationship_id][1]


def find_related_parts(archive: zipfile.ZipFile, part: str, relationship_type: str) -> list[str]:
    return [target for kind, target in _read_relationships(archive, part).values() if kind == relationship_type]


def _read_relationships(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """Return the type and the target of each relationship of `part`, by id."""
    directory, name = posixpath.split(part)
    listing = posixpath.join(directory, "_rels", f"{name}.rels")
    links: Iterable[Any] = ElementTree.fromstring(archive.read(listing)) if listing in archive.namelist() else []
    return {
        link.attrib["Id"]: (
            link.attrib["Type"].rpartition("/")[2],
            posixpath.normpath(posixpath.join(directory, link.attrib["Target"])).lstrip("/"),
        )
        for link in links
    }


def get_attribute(tag: str, name: str) -> str:
    """Return the attribute's value, or an empty string if `tag` lacks it."""
    match = re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", tag)
    return match[1] if match else ""
