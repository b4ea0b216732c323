"""Builds a C and a C++ program against the library, in each way that the manual gives."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import GLTF, NO_CXX, NO_LIBRARIES, ROOT, libraries_of, run

ANSWER = "distance -0.25 along z = 1\n"
VERSION = re.findall(
    r"#define CAROM_VERSION_\w+ (\d+)", (ROOT / "include/carom/base.h").read_text()
)
LIBRARY = f"libcarom.so.{VERSION[0]}"


@pytest.fixture(scope="module")
def prefix(repository, tmp_path_factory):
    """An installation that has been moved, and whose sources and build are gone."""
    folder = tmp_path_factory.mktemp("installed")
    run("git", "clone", "-q", repository, "sources", folder=folder)
    run("cmake", "-S", "sources", "-B", "build", "-DCMAKE_INSTALL_LIBDIR=lib", folder=folder)
    run("cmake", "--build", "build", folder=folder)
    run("cmake", "--install", "build", "--prefix", "first", folder=folder)
    shutil.rmtree(folder / "sources")
    shutil.rmtree(folder / "build")
    return (folder / "first").rename(folder / "second place")


@pytest.fixture
def consumer(tmp_path):
    shutil.copytree(ROOT / "tests/packaging/consumer", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "examples/first.c", tmp_path / "main.c")
    return tmp_path


def is_dynamic(program):
    return f"[{LIBRARY}]" in run("readelf", "--dynamic", program, folder=program.parent)


def build_and_run(consumer, *options, shared_by_default):
    run("cmake", "-S", ".", "-B", "build", *options, folder=consumer)
    run("cmake", "--build", "build", folder=consumer)
    for language in ("c", "cpp"):
        for target, dynamic in (("carom", shared_by_default), ("static", False), ("shared", True)):
            program = consumer / f"build/{language}_{target}"
            assert run(program, folder=consumer) == ANSWER
            assert is_dynamic(program) == dynamic


def test_the_shared_library_has_its_version_in_its_names(prefix):
    whole = prefix / f"lib/libcarom.so.{'.'.join(VERSION)}"
    assert (prefix / "lib/libcarom.so").resolve() == (prefix / "lib" / LIBRARY).resolve() == whole
    assert f"soname: [{LIBRARY}]" in run("readelf", "--dynamic", whole, folder=prefix)


@pytest.mark.parametrize("shared", [False, True])
def test_find_package(prefix, consumer, shared):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCAROM_LEAST_VERSION={'.'.join(VERSION[:2])}"]
    build_and_run(consumer, *options, f"-DBUILD_SHARED_LIBS={shared}", shared_by_default=shared)


def test_find_package_refuses_an_older_version(prefix, consumer, capfd):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCAROM_LEAST_VERSION={int(VERSION[0]) + 1}"]
    with pytest.raises(subprocess.CalledProcessError):
        run("cmake", "-S", ".", "-B", "build", *options, folder=consumer)
    assert f"version: {'.'.join(VERSION)}" in capfd.readouterr().err


@pytest.mark.parametrize(("compiler", "source"), [("cc", "main.c"), ("c++", "main.cpp")])
@pytest.mark.parametrize("static", [False, True])
def test_pkg_config(prefix, consumer, compiler, source, static):
    # A link, since pkg-config cannot name a folder with a space in it.
    (consumer / "lib").symlink_to(prefix / "lib")
    place = {"folder": consumer, "PKG_CONFIG_PATH": str(consumer / "lib/pkgconfig")}
    assert run("pkg-config", "--modversion", "carom", **place).strip() == ".".join(VERSION)
    linking = ["--static"] if static else []
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", *linking, "carom", **place))
    run(compiler, "-Wall", "-Wextra", "-Werror", source, *flags, *linking, "-o", "main", **place)
    assert run("./main", folder=consumer, LD_LIBRARY_PATH="lib") == ANSWER
    assert is_dynamic(consumer / "main") != static


@pytest.fixture
def reader(tmp_path):
    shutil.copytree(ROOT / "tests/packaging/reader", tmp_path, dirs_exist_ok=True)
    (tmp_path / "mesh.gltf").write_text(GLTF)
    return tmp_path


def test_the_core_library_needs_no_parser(prefix):
    assert libraries_of(prefix / "lib" / LIBRARY) <= {"c", "m", "pthread"}


@pytest.mark.parametrize("shared", [False, True])
def test_find_package_gives_the_readers_of_files(prefix, reader, shared):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DBUILD_SHARED_LIBS={shared}"]
    run("cmake", "-S", ".", "-B", "build", *options, folder=reader)
    run("cmake", "--build", "build", folder=reader)
    for target, dynamic in (("files", shared), ("files_static", False), ("files_shared", True)):
        assert run(f"build/{target}", "mesh.gltf", folder=reader) == "1 triangle\n"
        assert ("carom_files" in libraries_of(reader / "build" / target)) == dynamic


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_gives_the_readers_of_files(prefix, reader, static):
    (reader / "lib").symlink_to(prefix / "lib")
    place = {"folder": reader, "PKG_CONFIG_PATH": str(reader / "lib/pkgconfig")}
    linking = ["--static"] if static else []
    flags = run("pkg-config", "--cflags", "--libs", *linking, "carom_files", **place)
    if static:  # Only carom's own, since a system may have no archives of the parsers.
        flags = re.sub(r"-l(carom\w*)", r"-l:lib\1.a", flags)
    run("cc", "-Wall", "-Wextra", "-Werror", "main.c", *shlex.split(flags), "-o", "main", **place)
    assert run("./main", "mesh.gltf", folder=reader, LD_LIBRARY_PATH="lib") == "1 triangle\n"
    assert ("carom_files" in libraries_of(reader / "main")) != static


def test_without_the_parsers_only_the_library_preset_configures(repository, tmp_path, capfd):
    configure = ["cmake", "-B", tmp_path, *NO_LIBRARIES, "--preset"]
    with pytest.raises(subprocess.CalledProcessError):
        run(*configure, "release", folder=repository, **NO_CXX)
    assert "libjansson-dev" in capfd.readouterr().err
    run(*configure, "library", folder=repository, **NO_CXX)


def test_fetch_content_builds_the_library_alone(repository, consumer):
    source = f"-DCAROM_URL={repository.as_uri()}"
    build_and_run(consumer, source, *NO_LIBRARIES, shared_by_default=False)
    assert not (consumer / "build/_deps/carom-build/carom").exists()
    run("cmake", "--install", "build", "--prefix", "installed", folder=consumer)
    assert not (consumer / "installed").exists()


def test_the_installed_program_measures_and_writes_a_replay(prefix, tmp_path):
    bodies = [{"name": "box", "shape": {"type": "box", "size": [2, 2, 2]}}]
    bodies += [{"name": "ball", "shape": {"type": "sphere", "radius": 1}, "position": [0, 0, 3]}]
    (tmp_path / "scene.json").write_text(json.dumps({"bodies": bodies, "duration": 0.1}))
    program = prefix / "bin/carom"
    answer = json.loads(run(program, "distance", "scene.json", "--json", folder=tmp_path))
    assert answer["distance"] == pytest.approx(1)
    run(program, "simulate", "scene.json", "-o", "replay.html", folder=tmp_path)
    assert "<canvas" in (tmp_path / "replay.html").read_text(encoding="utf-8")
