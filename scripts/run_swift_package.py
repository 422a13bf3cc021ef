"""Builds a package that `smelt translate --language swift` wrote against the Metal stand-in, and
runs it. Usage: run_swift_package.py DIR [ARGS]

The targets, their sources and their settings are those of the package's Package.swift, as SwiftPM
reads it. They are compiled here and not by `swift build`, so that each is kept by its content and
packages share what they have in common. SMELT_SWIFT_FLAGS adds to the Swift compiler's options.
With SMELT_SWIFT_BUILD=1, `swift build` does it all, and compiles the runtime again.
"""

import fcntl
import functools
import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from translated_runtime import BUILD, CLANG, ROOT, link_arguments, objc_flags, run, standin_inputs

STANDIN = ROOT / "tests" / "metal_standin" / "swift"
CACHE = BUILD / "swift_packages"
# Each imports those before it.
FRAMEWORKS = ["Metal", "MetalPerformanceShaders", "MetalPerformanceShadersGraph"]
RUNTIME = "SmeltRuntime"
C_FAMILY = {".c": "c", ".m": "c", ".cpp": "c++", ".cc": "c++", ".cxx": "c++", ".mm": "c++"}
# Unoptimised, Swift 6.3 copies an argument aligned to 16 bytes from a temporary that is not.
# Apple's processors do not mind, but x86's vector moves fault, so it must use none for copies.
SWIFT_FLAGS = ["-Xcc", "-mno-implicit-float", *shlex.split(os.environ.get("SMELT_SWIFT_FLAGS", ""))]

Target = dict[str, Any]


@dataclass
class Built:
    """What depending on a target adds. Folders in the cache are named for their content."""

    includes: list[Path] = field(default_factory=list)
    objects: list[Path] = field(default_factory=list)


def merged(parts: Iterable[Built]) -> Built:
    parts = list(parts)
    return Built(
        list(dict.fromkeys(path for part in parts for path in part.includes)),
        list(dict.fromkeys(path for part in parts for path in part.objects)),
    )


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


@functools.cache
def toolchain() -> str:
    compiler = shutil.which("swiftc")
    if not compiler:
        sys.exit("dev: a Swift package needs Swift 6 on PATH; see https://www.swift.org/install")
    found = Path(compiler).resolve()
    return f"{found} {found.stat().st_mtime_ns}"


def cached(name: str, files: list[Path], settings: object, make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills for these inputs. Processes take turns at one."""
    digest = hashlib.sha256(f"{toolchain()} {settings}".encode())
    for path in [Path(__file__), *files]:
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    folder = CACHE / f"{name}-{digest.hexdigest()[:20]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            (folder / "done").touch()
    return folder


def each_after(option: str, words: Iterable[object]) -> list[str]:
    return [part for word in words for part in (option, str(word))]


def include_flags(built: Built) -> list[str]:
    return [f"-I{folder}" for folder in built.includes]


def headers(name: str, source: Path) -> Built:
    """A copy of a C module, so that the Swift compiler imports each content once."""

    def copy(folder: Path) -> None:
        shutil.copytree(source, folder, dirs_exist_ok=True)
        if not (folder / "module.modulemap").exists():
            (folder / "module.modulemap").write_text(f'module {name} {{ umbrella "." export * }}')

    return Built(includes=[cached(f"{name}-headers", files_in(source), "", copy)])


def swift_module(name: str, sources: list[Path], imports: Built, flags: list[str]) -> Built:
    options = [*flags, "-module-name", name, *include_flags(imports)]
    if not any(source.name == "main.swift" for source in sources):
        options.append("-parse-as-library")

    def build(folder: Path) -> None:
        outputs = ["-o", folder / f"{name}.o", "-emit-module-path", folder / f"{name}.swiftmodule"]
        run(
            "swiftc",
            "-c",
            "-wmo",
            "-module-cache-path",
            CACHE / "modules",
            *options,
            *outputs,
            *sources,
        )

    folder = cached(name, sources, options, build)
    return merged([imports, Built([folder], [folder / f"{name}.o"])])


def standin(count: int = len(FRAMEWORKS)) -> Built:
    """The first `count` of the frameworks."""
    built = Built(includes=[STANDIN / "ObjCRuntime"])
    for name in FRAMEWORKS[:count]:
        built = swift_module(name, files_in(STANDIN / name), built, ["-swift-version", "5"])
    return built


def settings_of(target: Target, *tools: str) -> list[tuple[str, Any]]:
    """Those that are not for Apple's platforms alone, each as its kind and its value."""
    return [
        (kind, value["_0"])
        for setting in target["settings"]
        if setting["tool"] in tools
        and "linux" in setting.get("condition", {}).get("platformNames", ["linux"])
        for kind, value in setting["kind"].items()
    ]


class Package:
    def __init__(self, root: Path) -> None:
        def describe(folder: Path) -> None:
            text = run("swift", "package", "--package-path", root, "dump-package")
            (folder / "package.json").write_text(text)

        self.root = root
        described = cached("manifest", [root / "Package.swift"], root, describe)
        self.manifest = json.loads((described / "package.json").read_text())
        self.targets = {target["name"]: target for target in self.manifest["targets"]}
        self.built: dict[str, Built] = {}

    def folder(self, target: Target) -> Path:
        path: str = target.get("path") or f"Sources/{target['name']}"
        return self.root / path

    def sources(self, target: Target) -> list[Path]:
        folder = self.folder(target)
        wanted = [folder / path for path in target.get("sources") or ["."]]
        unwanted = [folder / path for path in target["exclude"]]
        unwanted += [folder / resource["path"] for resource in target["resources"]]
        return [
            path
            for path in files_in(folder)
            if any(map(path.is_relative_to, wanted)) and not any(map(path.is_relative_to, unwanted))
        ]

    def flags(self, target: Target, *tools: str) -> list[str]:
        spellings: dict[str, Callable[[Any], list[str]]] = {
            "unsafeFlags": list,
            "define": lambda macro: [f"-D{macro}"],
            "headerSearchPath": lambda path: [f"-I{self.folder(target) / path}"],
            "linkedLibrary": lambda name: [f"-l{name}"],
            "linkedFramework": lambda _: [],
        }
        flags = []
        for kind, value in settings_of(target, *tools):
            if kind not in spellings:
                sys.exit(
                    f"dev: run-translated does not know the setting {kind} of {target['name']}"
                )
            flags += spellings[kind](value)
        return flags

    def build(self, name: str) -> Built:
        if name not in self.built:
            target = self.targets[name]
            names = [next(iter(dependency.values()))[0] for dependency in target["dependencies"]]
            self.built[name] = self.compile(target, merged(map(self.build, names)))
        return self.built[name]

    def compile(self, target: Target, imports: Built) -> Built:
        if target["type"] == "system":
            return headers(target["name"], self.folder(target))
        swift = [path for path in self.sources(target) if path.suffix == ".swift"]
        if swift:
            return self.compile_swift(target, swift, imports)
        public = self.folder(target) / (target.get("publicHeadersPath") or "include")
        if public.is_dir():
            imports = merged([headers(target["name"], public), imports])
        # translated_runtime builds the runtime, for projects of both languages.
        return imports if target["name"] == RUNTIME else self.compile_c(target, imports)

    def compile_swift(self, target: Target, sources: list[Path], imports: Built) -> Built:
        uses_mps = any(f"import {FRAMEWORKS[1]}".encode() in path.read_bytes() for path in sources)
        modes = self.manifest.get("swiftLanguageVersions") or ["6"]
        flags = ["-O", "-swift-version", modes[-1], *SWIFT_FLAGS, *self.flags(target, "swift")]
        frameworks = standin() if uses_mps else standin(1)
        return swift_module(target["name"], sources, merged([frameworks, imports]), flags)

    def compile_c(self, target: Target, imports: Built) -> Built:
        commands = []
        for source in self.sources(target):
            if language := C_FAMILY.get(source.suffix):
                is_cxx = language == "c++"
                standard = self.manifest.get(
                    "cxxLanguageStandard" if is_cxx else "cLanguageStandard"
                )
                options = [
                    "-x",
                    language,
                    "-O1",
                    "-fPIC",
                    *([f"-std={standard}"] if standard else []),
                ]
                options += self.flags(target, "c", *(["cxx"] if is_cxx else []))
                commands.append((source, options + include_flags(imports)))

        def build(folder: Path) -> None:
            for index, (source, options) in enumerate(commands):
                run(CLANG, *options, "-c", source, "-o", folder / f"{index}.o")

        settings = [(source.relative_to(self.root), options) for source, options in commands]
        folder = cached(target["name"], files_in(self.folder(target)), settings, build)
        return merged([imports, Built(objects=sorted(folder.glob("*.o")))])

    def product(self) -> dict[str, Any]:
        products: list[dict[str, Any]] = self.manifest["products"]
        for product in products:
            if "executable" in product["type"]:
                return product
        for name in self.targets:
            self.build(name)
        sys.exit(f"dev: {self.root} builds, but it is a library and has nothing to run")

    def place_resources(self, target: Target, folder: Path) -> None:
        """Where SwiftPM puts them."""
        for resource in target["resources"]:
            source = self.folder(target) / resource["path"]
            link = folder / f"{self.manifest['name']}_{target['name']}.resources" / source.name
            link.parent.mkdir(exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(source)

    def link(self) -> Path:
        product = self.product()
        objects = self.build(product["targets"][0]).objects
        folder = self.root / ".build" / "standin"
        folder.mkdir(parents=True, exist_ok=True)
        flags = []
        for name in sorted(self.built.keys() - {RUNTIME}):
            flags += self.flags(self.targets[name], "linker")
            self.place_resources(self.targets[name], folder)
        # GNUstep's classes must be registered before a static object of the program's launches.
        runtime = link_arguments(self.root)
        first = [word for word in runtime if word.endswith(".o")]
        flags += each_after("-Xclang-linker", [word for word in runtime if word not in first])
        program: Path = folder / product["name"]
        run("swiftc", "-use-ld=lld", "-o", program, *first, *objects, *flags, "-lstdc++")
        return program

    def link_with_swiftpm(self) -> Path:
        frameworks = standin()
        inputs = each_after("-Xclang-linker", [*frameworks.objects, *standin_inputs()])
        command = ["swift", "build", "--package-path", self.root, "-debug-info-format", "none"]
        command += each_after("-Xswiftc", [*SWIFT_FLAGS, *include_flags(frameworks), *inputs])
        command += each_after("-Xcxx", objc_flags())
        run(*command)
        name: str = self.product()["name"]
        return self.root / ".build" / "debug" / name


def main() -> None:
    toolchain()
    package = Package(Path(sys.argv[1]).resolve())
    program = package.link_with_swiftpm() if os.environ.get("SMELT_SWIFT_BUILD") else package.link()
    # As on a Mac, a crash prints no backtrace unless it is asked for.
    os.environ.setdefault("SWIFT_BACKTRACE", "enable=no")
    os.execv(program, [str(program), *sys.argv[2:]])


if __name__ == "__main__":
    main()
