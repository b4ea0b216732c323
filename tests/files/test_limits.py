"""Past each limit a file is refused under a cap on memory, and none leads to the network."""

import json
import select
import socket
import struct

import pytest
from geometry import CUBE
from writers import INSTANCE, Gltf, archive, collada, faces_of, geometry, group, mesh_object, model
from writers import use as item


def chain(depth):
    return Gltf([{"children": [i + 1]} for i in range(depth - 1)] + [{"mesh": 0}])


def nested(depth):
    return collada("<node>" * depth + INSTANCE + "</node>" * depth)


def multiplied(levels, copies=2):
    """Each library node holds the next one several times."""
    links = [f'<instance_node url="#n{i + 1}"/>' * copies for i in range(levels)] + [INSTANCE]
    library = "".join(f'<node id="n{i}">{link}</node>' for i, link in enumerate(links))
    return collada('<node><instance_node url="#n0"/></node>', library=library)


def grouped(levels, copies):
    groups = [group(i + 2, item(i + 1) * copies) for i in range(levels)]
    return archive(model(mesh_object() + "".join(groups), item(levels + 1)))


def with_extras(depth):
    return json.dumps(Gltf())[:-1] + ', "extras": ' + "[" * depth + "]" * depth + "}"


def declaring(declarations, content=""):
    return collada(more=content).replace("?>", f"?><!DOCTYPE COLLADA [{declarations}]>")


def test_files_at_the_limits_are_read(front):
    front.expect("a.gltf", chain(1024), CUBE)
    front.expect("a.dae", nested(1024), CUBE)
    front.expect("a.3mf", grouped(1023, 1), CUBE)
    front.expect("a.gltf", with_extras(511), CUBE)
    front.expect("a.dae", collada(more="<a>" * 4095 + "</a>" * 4095), CUBE)
    front.expect("a.dae", multiplied(5), [*CUBE] * 32)


def unbacked(count):
    file = Gltf().changed("meshes", 0, "primitives", 0, "indices", to=None)
    return file.changed("accessors", 0, to={"componentType": 5126, "type": "VEC3", "count": count})


def many_instances():
    file = Gltf()
    rows = file.add("accessors", {"componentType": 5126, "type": "VEC3", "count": 10**9})
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": rows}}}
    return file.changed("nodes", 0, "extensions", to=extensions)


def many_holes():
    faces = faces_of("polygons", 1, f"<ph><p>0 1 3</p>{'<h>0 1 3</h>' * 20000}</ph>")
    return collada(geometries=geometry(faces=faces))


def claiming(size, root=None):
    """The directory's last entry is the model's."""
    file = bytearray(archive(root))
    struct.pack_into("<I", file, file.rindex(b"PK\1\2") + 24, size)
    return bytes(file)


LAUGHS = '<!ENTITY e0 "0123456789">' + "".join(
    f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12)
)
LONG = f'<!ENTITY e "{"x" * 2**20}">'
PAST_LIMITS = {
    "nodes.gltf": (lambda: chain(1025), "nested more than 1024"),
    "chain.gltf": (lambda: chain(50000), "nested more than 1024"),
    "nodes.dae": (lambda: nested(1025), "nested more than 1024"),
    "chain.dae": (lambda: multiplied(50000, 1), "nested more than 1024"),
    "chain.3mf": (lambda: grouped(50000, 1), "nested more than 1024"),
    "lists.gltf": (lambda: with_extras(512), "nested more than 512"),
    "abyss.gltf": (lambda: with_extras(10**6), "nested more than 512"),
    "elements.dae": (lambda: collada(more="<a>" * 10**6), "nested more than 4096"),
    "elements.3mf": (lambda: archive(model("<a>" * 10**6)), "nested more than 4096"),
    "doubling.dae": (lambda: multiplied(60), "multiply"),
    "doubling.3mf": (lambda: grouped(60, 2), "multiply"),
    "copies.dae": (lambda: multiplied(3, 124), "20000000 triangles"),
    "unbacked.gltf": (lambda: unbacked(3 * 10**9), "limit of 20000000"),
    "instances.gltf": (many_instances, "limit of 2000000 rows"),
    "holes.dae": (many_holes, "holes times its corners"),
    "laughs.dae": (lambda: declaring(LAUGHS, "<a>&e12;</a>"), "limit"),
    "attribute.dae": (lambda: declaring(LAUGHS, '<a b="&e12;"/>'), "limit"),
    "quadratic.dae": (lambda: declaring(LONG, f"<a>{'&e;' * 10**4}</a>"), "limit of 16 MiB"),
    "defaults.dae": (
        lambda: declaring(LONG + '<!ATTLIST a b CDATA "&e;">', "<a/>" * 10**4),
        "limit of 16 MiB",
    ),
    "entities.dae": (
        lambda: declaring("".join(f'<!ENTITY e{i} "">' for i in range(1001))),
        "limit of 1000 entities",
    ),
    "large.3mf": (lambda: claiming(2**31), "limit of 256 MiB"),
    "liar.3mf": (lambda: claiming(len(model()), model() + " " * 2**24), "3dmodel.model"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_file_past_a_limit_is_refused(front, name):
    make, cause = PAST_LIMITS[name]
    front.refuse(name, make(), cause, capped=True)


def test_no_address_is_opened(front):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        for uri in [url, url.removeprefix("http:")]:
            front.refuse("a.gltf", Gltf().changed("buffers", 0, "uri", to=uri), "never opens")
        front.expect("a.gltf", Gltf(images=[{"uri": url}]), CUBE)
        front.refuse("a.dae", declaring(f'<!ENTITY e SYSTEM "{url}">', "&e;"), "never opens")
        front.refuse("a.dae", declaring(f'<!ENTITY % e SYSTEM "{url}">%e;'), "never opens")
        front.expect("a.dae", collada().replace("?>", f'?><!DOCTYPE a SYSTEM "{url}">'), CUBE)
        front.refuse("a.dae", collada().replace('"#g"', f'"{url}#g"'), "another file")
        front.refuse("a.3mf", archive(target=url), "has no part")
        front.refuse("a.3mf", archive(model(items=item(path=url))), "has no part")
        assert select.select([server], [], [], 0)[0] == []
