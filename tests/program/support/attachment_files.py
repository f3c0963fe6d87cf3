"""Images and PDFs made on the spot, and the means to find them again in a request."""

import base64
import struct
import zlib

from bench.scripted_server import llama_routes


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width=8, height=8, colour=(200, 0, 0), extra=b"", rows=None):
    """`rows` is how many are really there."""
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    data = zlib.compress((b"\0" + bytes(colour) * width) * (rows or height), 1)
    chunks = png_chunk(b"IHDR", header) + extra + png_chunk(b"IDAT", data) + png_chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def pdf(*pages, encrypted=False):
    """Each page is its text, or None for one that is only an image."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for text in pages:
        drawn = "500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI"
        if text is not None:
            drawn = (
                "BT /F1 4 Tf 5 TL 20 780 Td " + " ".join(f"({line}) '" for line in text.split("\n")) + " ET"
            )
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F1 3 0 R >> >> >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    lock = (
        f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'a1' * 32}> /U <{'b2' * 32}> >> /ID [<01> <01>]"
    )
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock if encrypted else ''} >>\n"
    return f"{file}{table}{trailer}startxref\n{len(file)}\n%%EOF\n".encode()


def seeing(routes=None):
    """The same server, with a vision model."""
    routes = routes or llama_routes()
    if "/props" in routes:
        routes["/props"]["modalities"]["vision"] = True
    else:
        routes["/api/show"]["capabilities"].append("vision")
    return routes


def images_in(body):
    parts = [part for m in body["messages"] if isinstance(m["content"], list) for part in m["content"]]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    assert all(url.startswith(("data:image/png;base64,", "data:image/jpeg;base64,")) for url in urls)
    return [base64.b64decode(url.split(",")[1], validate=True) for url in urls]


def sizes_in(body):
    return [struct.unpack(">II", image[16:24]) for image in images_in(body)]


def as_text(body):
    """The request without its images, which only the user's messages may hold."""

    def plain(message):
        if isinstance(message["content"], str):
            return message
        assert message["role"] == "user"
        return message | {"content": "".join(part.get("text", "") for part in message["content"])}

    return body | {"messages": [plain(message) for message in body["messages"]]}


def words_in(body):
    return "\n".join(message["content"] for message in as_text(body)["messages"])
