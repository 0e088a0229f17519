"""What import-linter does not check: imports made only for type checking, and the names of classes."""

import ast
import re
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import networkx as nx

import coreftree


def test_no_modules_import_each_other_in_a_circle():
    imports = grimp.build_graph("coreftree", cache_dir=None)
    graph = nx.DiGraph({name: imports.find_modules_directly_imported_by(name) for name in imports.modules})
    circles = [sorted(group) for group in nx.strongly_connected_components(graph) if len(group) > 1]
    assert circles == []


def test_every_imported_package_is_declared():
    def plain(requirement):
        return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0].lower())

    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    extras = (some for extra, some in project["optional-dependencies"].items() if extra != "dev")
    declared = {plain(one) for some in (project["dependencies"], *extras) for one in some}
    graph = grimp.build_graph("coreftree", include_external_packages=True, cache_dir=None)
    imported = {name.partition(".")[0] for name in graph.modules} - {"coreftree", *sys.stdlib_module_names}
    # What a package is called on the index is known only where it is installed.
    installed = {name: homes for name, homes in packages_distributions().items() if name in imported}
    assert "numpy" in installed
    assert [name for name, homes in installed.items() if declared.isdisjoint(map(plain, homes))] == []


def test_no_two_classes_share_a_name():
    """A private class is never seen outside its file, so it may."""
    root, homes = Path(coreftree.__file__).parent, defaultdict(list)
    for path in root.rglob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(path.relative_to(root)))
    assert {name: paths for name, paths in homes.items() if paths[1:]} == {}
