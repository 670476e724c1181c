"""Holds `copse schema` to a real validator. It prints each disagreement, and then how many trees it tried.

usage: validate_trees.py project|wrong|values
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import yaml

Tree = dict[str, Any]

SCHEMA = json.loads(subprocess.run(["copse", "schema"], check=True, capture_output=True).stdout)
jsonschema.Draft7Validator.check_schema(SCHEMA)
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
KEYS = {"Flag": "bool", "Number": "float", "Count": "int", "Enemy": "actor"}


def trees_in(document: Any) -> Iterator[Tree]:
    if isinstance(document, dict):
        if "tree" in document and "root" in document:
            yield document
        yield from (tree for tree in document.get("trees", []) if isinstance(tree, dict))


def project_trees() -> Iterator[tuple[Path, Tree]]:
    for path in [*Path("examples").rglob("*.yaml"), *Path("tests/conformance/cases").glob("*.yaml")]:
        yield from ((path, tree) for tree in trees_in(yaml.safe_load(path.read_text())))
    for path in [Path("README.md"), *Path("docs").glob("*.md")]:
        for block in re.findall(r"```yaml\n((?:#[^\n]*\n)*(?:tree|scenario):.*?)```", path.read_text(), re.DOTALL):
            yield from ((path, tree) for tree in trees_in(yaml.safe_load(block)))


def accepted_by_copse(trees: list[Tree]) -> list[Tree]:
    """One run names most of the wrong ones. The rest are checked alone, since one error can hide another."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.json") for number in range(len(trees))]
        for path, tree in zip(paths, trees):
            path.write_text(json.dumps({**tree, "tree": f"t{path.stem}"} if "tree" in tree else tree))
        checked = subprocess.run(["copse", "check", folder], capture_output=True, text=True, check=False)
        lines = (checked.stdout + checked.stderr).splitlines()
        wrong = {line.split(":")[0] for line in lines if "warning" not in line}
        return [
            tree
            for path, tree in zip(paths, trees)
            if str(path) not in wrong
            and subprocess.run(["copse", "check", path], capture_output=True, check=False).returncode == 0
        ]


def with_task(task: Tree, keys: Tree = KEYS) -> Tree:
    return {"tree": "t", "blackboard": keys, "root": {"type": "selector", "children": [task]}}


def with_decorator(decorator: Tree) -> Tree:
    return with_task({"type": "wait", "decorators": [decorator]})


def judge_project() -> Iterator[str]:
    for path, tree in project_trees():
        yield "".join(f"{path}: {error.json_path}: {error.message}\n" for error in VALIDATOR.iter_errors(tree))


def judge_wrong() -> Iterator[str]:
    good = with_task({"type": "wait"})
    if not VALIDATOR.is_valid(good) or not accepted_by_copse([good]):
        yield "the tree from which the wrong ones are made is refused\n"
    for tree in [
        {"tree": "t"},
        {"root": good["root"]},
        {**good, "rot": 1},
        {**good, "unit": "furlong"},
        {**good, "root": {"type": "wait"}},
        {**good, "blackboard": {"Flag": "boolean_or_so"}},
        {**good, "blackboard": {"Mood": {"type": "enum", "values": []}}},
        with_task({"type": "wiat"}),
        with_task({"type": "cooldown"}),
        with_task({"duration": 1}),
        with_task({"type": "action"}),
        with_task({"type": "action", "action": "two words"}),
        with_task({"type": "wait", "duratoin": 1}),
        with_task({"type": "wait", "duration": "long"}),
        with_task({"type": "wait", "duration": {"kye": "Number"}}),
        with_task({"type": "wait", "children": [{"type": "wait"}]}),
        with_task({"type": "wait", "services": [{"type": "cooldown"}]}),
        with_task({"type": "sequence", "children": []}),
        with_task({"type": "simple_parallel", "children": [{"type": "wait"}]}),
        with_decorator({"type": "wait"}),
        with_decorator({"type": "blackboard"}),
        with_decorator({"type": "blackboard", "key": "Flag", "aborts": "always"}),
        with_decorator({"type": "cooldown", "duration": -1}),
        with_decorator({"type": "cone_check", "origin": "SelfActor", "observed": "Enemy", "half_angle": 400}),
        with_decorator({"type": "composite", "op": "and", "of": [{"type": "loop"}]}),
    ]:
        yield f"accepted: {json.dumps(tree)}\n" if VALIDATOR.is_valid(tree) or accepted_by_copse([tree]) else ""


def reference_examples() -> Iterator[tuple[str, Tree, Tree]]:
    """The role, the first example of each type, and the keys that they use."""
    page = Path("docs/nodes.md").read_text()
    keys = yaml.safe_load(page.split("```yaml\n")[1].split("```")[0])
    for chapter in page.split("\n## ")[1:]:
        for section in chapter.split("\n### `")[1:]:
            yield chapter.split()[0].lower(), yaml.safe_load(section.split("```yaml\n")[1].split("```")[0]), keys


def judge_values() -> Iterator[str]:
    """Gives every parameter of every type odd values. An editor must not underline what Copse takes."""
    fields = {
        (role, case["if"]["properties"]["type"]["const"]): case["then"]["properties"]
        for role in ["node", "decorator", "service"]
        for case in SCHEMA["definitions"][role]["allOf"]
    }
    underlined = []
    for chapter, example, keys in reference_examples():
        role = chapter[:-1] if chapter in ["decorators", "services"] else "node"
        for name, field in fields[role, example["type"]].items():
            for value in [-1, 0, 0.5, 400, True, "word", [], {}] if name != "type" else []:
                if not VALIDATOR.evolve(schema=field).is_valid(value):
                    item = {**example, name: value}
                    underlined.append(with_task(item if role == "node" else {"type": "wait", chapter: [item]}, keys))
    accepted = accepted_by_copse(underlined)
    yield from (f"only copse accepts {tree['root']}\n" if tree in accepted else "" for tree in underlined)


verdicts = list({"project": judge_project, "wrong": judge_wrong, "values": judge_values}[sys.argv[1]]())
print("".join(verdicts), end="", file=sys.stderr)
print(len(verdicts))
