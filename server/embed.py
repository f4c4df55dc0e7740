"""Writes the page's files and the OpenAPI file as the C table of assets.h.

usage: embed.py OUTPUT.c OUTPUT.d
"""

import json
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEB = HERE / "web"
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


def table(files: dict[str, Path]) -> str:
    rows = []
    for path, file in files.items():
        content = file.read_bytes()
        array = f"(const unsigned char[]){{{','.join(map(str, content + bytes(1)))}}}"
        rows.append(f'{{{json.dumps(path)}, "{TYPES[file.suffix]}", {array}, {len(content)}}},\n')
    return f'#include "assets.h"\nconst lk_asset lk_assets[] = {{\n{"".join(rows)}{{}}}};\n'


def main(source: str, depfile: str) -> None:
    found = sorted(WEB.rglob("[!.]*"))
    files = {f"/{file.relative_to(WEB)}": file for file in found if file.suffix in TYPES}
    files["/api/openapi.json"] = HERE / "openapi.json"
    Path(source).write_text(table(files), encoding="utf-8")
    # The folders are listed too, so that a new file is noticed.
    inputs = (str(path).replace(" ", "\\ ") for path in [WEB, *found, HERE / "openapi.json"])
    Path(depfile).write_text(f"{source}: {' '.join(inputs)}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
