"""Photos with labels, and XMP to go in or beside them."""

import subprocess

from conftest import make_photo

PACKET = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" {}>
<d:subject><rdf:Bag>{}</rdf:Bag></d:subject>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"""


def xmp(*keywords, attributes=""):
    return PACKET.format(attributes, "".join(f"<rdf:li>{word}</rdf:li>" for word in keywords))


def put(folder, *names):
    """Writes a photo that depends on its name under each name, and returns the first's path."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        make_photo(name, (64, 48)).save(folder / name)
    return folder / names[0]


def make_crowd(folder, count):
    """Quickly writes 000.jpg, 001.jpg, ..., no two with the same bytes."""
    jpeg = put(folder, "000.jpg").read_bytes()
    for n in range(count):
        (folder / f"{n:03}.jpg").write_bytes(jpeg + b"%d of %d" % (n, count))
    return folder


def exiftool(*edits):
    """Rewrites files in place, in one run. An edit is a path, then ExifTool's assignments."""
    lines = [str(line) for edit in edits for line in (*edit, "-execute")]
    command = ["exiftool", "-@", "-", "-common_args", "-q", "-overwrite_original"]
    done = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
    assert not done.returncode, done.stderr


def refresh(likeness, *args):
    return likeness.index(*args, "--method", "moments")
