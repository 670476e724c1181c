"""Records the ABI of libcopse, or holds a build to a record.

usage: abi.py record|check FOLDER LIBRARY
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

HEADER = Path("libclient/copse.h")


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def describe(library: str, scratch: Path) -> str:
    headers = scratch / "include"
    headers.mkdir()
    shutil.copy(HEADER, headers)
    text = output(
        *["abidw", "--headers-dir", headers, "--drop-private-types", "--exported-interfaces-only", "--no-show-locs"],
        *["--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed", "--type-id-style", "hash", library],
    )
    for name in re.findall(r"struct (copse_\w+) {", HEADER.read_text()):
        if f"<class-decl name='{name}' size-in-bits" not in text:
            sys.exit(f"abidw does not see the fields of {name} in {library}; was it built with -g?")
    return text


def constants(scratch: Path) -> list[str]:
    """abidw sees neither macros nor the enums that no function names, such as the kinds of event."""
    names = re.findall(r"\bCOPSE_[A-Z0-9_]+\b", output("cc", "-E", "-P", HEADER)) + ["COPSE_SUBSCRIBE(3)"]
    prints = "".join(f'printf("{name} %lld\\n", (long long){name});' for name in dict.fromkeys(names))
    (scratch / "constants.c").write_text(f"#include <stdio.h>\nint main(void) {{ {prints} }}\n")
    output("cc", "-include", HEADER, scratch / "constants.c", "-o", scratch / "constants")
    return output(scratch / "constants").splitlines()


def without_additions(new: ElementTree.Element, old: ElementTree.Element) -> None:
    """Drops new enumerators, and the fields that a struct with a `size` has gained beyond its old size.

    A field in the old padding stays, and so counts as a break: old games leave anything there.
    """
    enumerators = {each.get("name") for each in old.iter("enumerator")}
    for enum in new.iter("enum-decl"):
        for each in enum.findall("enumerator"):
            if each.get("name") not in enumerators:
                enum.remove(each)
    sized = "./data-member[@layout-offset-in-bits='0']/var-decl[@name='size']"
    sizes = {each.get("name"): each.attrib["size-in-bits"] for each in old.iter("class-decl") if each.findall(sized)}
    for struct in new.iter("class-decl"):
        size = sizes.get(struct.get("name"))
        for member in struct.findall("data-member"):
            if size and int(member.attrib["layout-offset-in-bits"]) >= int(size):
                struct.remove(member)
                struct.set("size-in-bits", size)


def check(folder: Path, library: str, scratch: Path) -> None:
    new = ElementTree.fromstring(describe(library, scratch))
    without_additions(new, ElementTree.parse(folder / "libcopse.abi").getroot())
    ElementTree.ElementTree(new).write(scratch / "new.abi")
    # What abidiff calls harmless, such as a renamed field, can still break a game's source.
    command = ["abidiff", "--no-default-suppression", "--no-added-syms", "--harmless", "--no-architecture"]
    differs = subprocess.run([*command, folder / "libcopse.abi", scratch / "new.abi"], check=False).returncode
    lost = sorted(set((folder / "constants.txt").read_text().splitlines()) - set(constants(scratch)))
    for line in lost:
        print(f"{line} is gone, or has another value")
    if differs or lost:
        sys.exit(f"{library} breaks the ABI in {folder}")
    print(f"ok    {folder}/libcopse.abi")


def record(folder: Path, library: str, scratch: Path) -> None:
    (folder / "libcopse.abi").write_text(describe(library, scratch))
    (folder / "constants.txt").write_text("\n".join(constants(scratch)) + "\n")


with tempfile.TemporaryDirectory() as temporary:
    {"record": record, "check": check}[sys.argv[1]](Path(sys.argv[2]), sys.argv[3], Path(temporary))
