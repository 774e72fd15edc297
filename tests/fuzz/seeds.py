"""Writes the seed corpus of each fuzzer: python seeds.py DIRECTORY"""

import gzip
import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image


def save_to_bytes(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


IMAGE = Image.fromarray(np.eye(3, dtype=np.uint8) * 255)
SEEDS = {
    "maps": [
        b"Title\n2 3\n*.#\nA9M\n",
        b"a;b\r\n1,5;nan\r\n",
        b"type octile\nheight 1\nwidth 2\nmap\n.@\n",
        b"0,1,2\n1,,2\n,,\n3,4,\n",
        gzip.compress(b"*.#\n...\n", mtime=0),
        b"voxel 2 2 2\n0 1 1\n",
        save_to_bytes(lambda file: np.save(file, np.ones((2, 3), ">f4").T)),
    ],
    "images": [
        b"P2 # note\n2 1 9 0 9",
        b"P6 1 1 999 abcdef",
        b"ImageJ=1\nimages=2\nslices=2\nunit=um\nzunit=nm\nspacing=2\n",
        *(
            save_to_bytes(lambda file, m=mode: IMAGE.convert(m).save(file, "PNG"))
            for mode in ("1", "P", "RGBA")
        ),
        save_to_bytes(lambda file: IMAGE.convert("P").save(file, "PNG", transparency=0)),
        save_to_bytes(lambda file: IMAGE.save(file, "BMP")),
    ],
    "graphs": [
        b"c note\np sp 2 1\na 1 2 -3\n",
        b"%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n",
        b"%%MatrixMarket matrix array integer skew-symmetric\n2 2\n3\n",
        b"% bip posweighted\n1 1 2 99\n",
        b"<NUMBER OF LINKS> 1\n~ links\n1 2 9 3 4 ;\n",
        b"(0, 1) b {'weight': np.float64(2.5), 'name': 'a, b'}\n",
        b"id,u,v,cost,reverse_cost\n1,2,3,4,-1\n",
        b'<graphml><key id="w" attr.name="weight"/><graph edgedefault="undirected"><node id="1"/>'
        b'<edge source="1" target="2"><data key="w">3</data></edge></graph></graphml>',
        b"# Undirected\n1\t70\n",
        b'Roads\nsource,target,weight\n"a ""b""",c,1.5\n',
    ],
    "tables": [
        b"Sites\nname;lon;lat\nA;0,5;1,5\n",
        b"row,column\n1,2\n",
        b"class,cost\n1,wall\n",
        b"0,0,1,1,2.5\n",
        b'" "\nversion 1\n0 a 9 9 1 2 3 4 2.83\n',
        b"version 1\n0 a 9 9 1 2 3 4 2.83\n",
        b'GEOGCS["a",SPHEROID["b",6378137,298],UNIT["degree",0.017]]',
    ],
    "ros": [
        b"image: map.pgm\nresolution: 0.05\norigin: [0, 1, 2]\nnegate: 0\nmode: scale\noccupied_thresh: 0.6\nfree_thresh: 0.2\n"
    ],
}

for reader, files in SEEDS.items():
    directory = Path(sys.argv[1], reader)
    directory.mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(files):
        (directory / f"seed{index}").write_bytes(content)
