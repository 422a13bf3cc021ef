"""Compares what a header declares, as Clang reads it, with PyObjC's description of Metal."""

import json
import re
import subprocess
from pathlib import Path

OLDEST_MACOS = (15, 0)


class Clang:
    """Reads Objective-C. Foundation is precompiled, which keeps it out of the syntax trees."""

    def __init__(self, command: list[str], folder: Path):
        # With GCC's runtime, Clang crashes when it dumps a protocol's methods.
        self.command = [*command, "-fobjc-runtime=macosx-fragile"]
        foundation = folder / "foundation.pch"
        self.run("#import <Foundation/Foundation.h>\n", "-xobjective-c-header", "-o", foundation)
        self.command += ["-xobjective-c", "-include-pch", str(foundation)]

    def run(self, source: str, *flags) -> str:
        command = [*self.command, *map(str, flags), "-"]
        result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return result.stdout

    def declarations(self, source: str) -> list[dict]:
        tree = json.loads(self.run(source, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
        return [node for node in tree["inner"] if "kind" in node and not node.get("isImplicit")]

    def encodings(self, source: str, types: list[str]) -> dict[str, str]:
        lines = ["#define instancetype id"]
        lines += [f"const char e{index}[] = @encode({name});" for index, name in enumerate(types)]
        code = self.run("\n".join([source, *lines]), "-S", "-emit-llvm", "-o", "-")
        found = re.findall(r'^@e(\d+) = .* c"(.*)\\00"', code, re.MULTILINE)
        return {types[int(index)]: encoding for index, encoding in found}


def load_metadata(paths: list[Path]) -> dict:
    """The tables of several frameworks, as one."""
    merged: dict[str, dict] = {}
    for path in paths:
        text = re.sub(r"^//.*", "", path.read_text(), flags=re.MULTILINE)
        for kind, table in json.loads(text)["definitions"].items():
            if isinstance(table, dict):
                merged[kind] = table | merged.get(kind, {})
    return merged


def children(node: dict, kind: str) -> list[dict]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def result_type(function: dict) -> str:
    return function["type"]["qualType"].split("(")[0].strip()


def types_in(node: dict) -> set[str]:
    types = set().union(*map(types_in, node.get("inner", [])))
    match node.get("kind"):
        case "ParmVarDecl" | "VarDecl" | "ObjCPropertyDecl":
            types.add(node["type"]["qualType"])
        case "ObjCMethodDecl":
            types.add(node["returnType"]["qualType"])
        case "FunctionDecl":
            types.add(result_type(node))
        case "EnumDecl":
            types.add(node["fixedUnderlyingType"]["qualType"])
        case "RecordDecl":
            types.add(f"struct {node['name']}")
    return types


def value_of(constant: dict) -> int:
    while "value" not in constant:
        constant = constant["inner"][0]
    return int(constant["value"])


def version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


class Comparison:
    """`problems` has a line for each difference, and `checked` names all that was looked up."""

    def __init__(self, clang: Clang, source: str, metadata: dict):
        self.metadata = metadata
        self.problems: list[str] = []
        self.checked: set[str] = set()
        nodes = clang.declarations(source)
        self.encodings = clang.encodings(source, sorted(types_in({"inner": nodes})))
        checks = {
            "EnumDecl": self.enum,
            "FunctionDecl": self.function,
            "ObjCInterfaceDecl": self.interface,
            "ObjCProtocolDecl": self.protocol,
            "RecordDecl": self.struct,
            "TypedefDecl": self.typedef,
            "VarDecl": self.variable,
        }
        for node in nodes:
            checks.get(node["kind"], self.unknown)(node)

    def unknown(self, node: dict):
        self.problems.append(f"{node.get('name')}: there is no check for a {node['kind']}")

    def expect(self, place: str, ours, theirs):
        if ours != theirs:
            self.problems.append(f"{place}: we have {ours}, Metal has {theirs}")

    def find(self, table: dict, name: str, place: str = ""):
        place = place or name
        self.checked.add(place)
        entry = table.get(name)
        if entry is None:
            self.problems.append(f"{place}: Metal has no such thing")
        elif isinstance(entry, dict):
            if version(entry.get("introduced", "0")) > OLDEST_MACOS:
                self.problems.append(f"{place}: it needs macOS {entry['introduced']}")
            if entry.get("unavailable") or "deprecated" in entry:
                self.problems.append(f"{place}: it is deprecated or unavailable")
        return entry

    def spelling(self, name: str) -> str:
        """Without what only annotates, such as nullability and the elements of a collection."""
        name = re.sub(r"\b(_Nonnull|_Nullable|__autoreleasing|__kindof)\b|\s", "", name)
        name = re.sub(r"(NSArray|NSDictionary)<.*>", r"\1", name)
        name = re.sub(r"MTLAutoreleased(\w+)", r"MTL\1*", name)
        name = re.sub(r"^const(.*)\*$", r"\1const*", name)
        name = name.replace("CFTimeInterval", "double")
        name = name.replace("constNSErrorDomain", "NSString*const")
        alias = self.metadata["typedefs"].get(name)
        return alias if alias == "uint64_t" else name

    def type(self, place: str, ours: str, theirs: dict):
        # Only GNUstep's BOOL is a char, and PyObjC leaves out the mark for const.
        encoding = "Z" if ours == "BOOL" else self.encodings[ours].removeprefix("r")
        self.expect(place, encoding, theirs["typestr"])
        if "type_name" in theirs:
            self.expect(place, self.spelling(ours), self.spelling(theirs["type_name"]))

    def signature(self, place: str, node: dict, result: str, theirs: dict):
        self.type(f"{place} result", result, theirs["retval"])
        ours = children(node, "ParmVarDecl")
        arguments = [argument for argument in theirs["args"] if argument["typestr"] != "v"]
        self.expect(f"{place} argument count", len(ours), len(arguments))
        for index, (parameter, argument) in enumerate(zip(ours, arguments, strict=False)):
            self.type(f"{place} argument {index}", parameter["type"]["qualType"], argument)

    def enum(self, node: dict):
        name = node["name"]
        if theirs := self.find(self.metadata["enum_type"], name):
            self.type(name, node["fixedUnderlyingType"]["qualType"], {"typestr": theirs["type"]})
        for constant in children(node, "EnumConstantDecl"):
            if theirs := self.find(self.metadata["enum"], constant["name"]):
                ours = (name, value_of(constant))
                self.expect(constant["name"], ours, (theirs.get("enum"), theirs["value"]))

    def struct(self, node: dict):
        name = node["name"]
        if theirs := self.find(self.metadata["structs"], name):
            self.type(name, f"struct {name}", theirs)
            fields = [field["name"] for field in children(node, "FieldDecl")]
            self.expect(name, fields, theirs["fieldnames"])

    def typedef(self, node: dict):
        name, ours = node["name"], node["type"]["qualType"]
        is_own_tag = ours in (f"enum {name}", f"struct {name}")
        if not is_own_tag and (theirs := self.find(self.metadata["typedefs"], name)):
            self.expect(name, self.spelling(ours), self.spelling(theirs))

    def variable(self, node: dict):
        if theirs := self.find(self.metadata["externs"], node["name"]):
            self.type(node["name"], node["type"]["qualType"], theirs)

    def function(self, node: dict):
        name = node["name"]
        if theirs := self.find(self.metadata["functions"], name):
            self.signature(name, node, result_type(node), theirs)
            retains = any(map(theirs["retval"].get, ["already_retained", "already_cfretained"]))
            self.expect(f"{name} retains", bool(children(node, "NSReturnsRetainedAttr")), retains)

    def protocol(self, node: dict):
        if theirs := self.find(self.metadata["formal_protocols"], node["name"]):
            self.members(node, theirs, theirs["implements"])

    def interface(self, node: dict):
        if theirs := self.find(self.metadata["classes"], node["name"]):
            if parent := node.get("super", {}).get("name"):
                self.expect(f"{node['name']} superclass", parent, theirs["super"])
            self.members(node, theirs, theirs["protocols"])

    def members(self, node: dict, theirs: dict, adopted: list[str]):
        owner = node["name"]
        for protocol in node.get("protocols", []):
            self.find(
                dict.fromkeys(adopted, True), protocol["name"], f"{owner}<{protocol['name']}>"
            )

        # A property's accessors are among the methods, which is where the versions are.
        methods = {(each["class_method"], each["selector"]): each for each in theirs["methods"]}
        for method in children(node, "ObjCMethodDecl"):
            place = f"{'-' if method['instance'] else '+'}[{owner} {method['name']}]"
            if found := self.find(methods, (not method["instance"], method["name"]), place):
                self.signature(place, method, method["returnType"]["qualType"], found)

        properties = {each["name"]: each for each in theirs["properties"]}
        for ours in children(node, "ObjCPropertyDecl"):
            place = f"{owner}.{ours['name']}"
            if found := self.find(properties, ours["name"], place):
                self.type(place, ours["type"]["qualType"], found)
                if not ours.get("readonly"):
                    self.expect(f"{place} copies", "copy" in ours, "copy" in found["attributes"])
