"""Writes the guides' input files to the working directory. Requires rasterio and tifffile."""

from pathlib import Path

import numpy as np
import rasterio
import tifffile

# Land cover at 100 m: fields (1), forest (2), a road (3), and a river (4) that it bridges.
rows, columns = np.indices((160, 240))
cover = np.where(np.sin(rows / 14) + np.cos(columns / 19 + rows / 40) > 0.5, 2, 1).astype(np.uint8)
cover[abs(columns - 120 - 18 * np.sin(rows / 22)) < 2] = 4
cover[abs(rows - 60 - columns / 6) < 1] = 3
transform = rasterio.Affine(100, 0, 500_000, 0, -100, 9_000_000)
with rasterio.open(
    "cover.tif", "w", "GTiff", 240, 160, 1, "EPSG:32736", transform, "uint8"
) as file:
    file.write(cover, 1)
Path("speeds.csv").write_text("class,name,speed\n1,field,4\n2,forest,2\n3,road,20\n4,river,0\n")
Path("clinics.csv").write_text("id,lon,lat\n11,33.03,-9.07\n12,33.06,-9.16\n40,33.19,-9.14\n")

# A room of 6 m by 4 m, divided by a wall with a narrow gap and a wide one.
grey = np.pad(np.full((78, 118), 254, np.uint8), 1)
grey[:20, 60] = grey[26:60, 60] = 0
Path("room.pgm").write_bytes(b"P5 120 80 255\n" + grey.tobytes())
Path("room.yaml").write_text(
    "image: room.pgm\nresolution: 0.05\norigin: [-3, -2, 0]\n"
    "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
)

# A ball of tissue with two nuclei, in voxels of 2 x 0.5 x 0.5 micrometres.
z, y, x = np.indices((12, 48, 48))
tissue = (2 * z - 11) ** 2 + (y / 2 - 12) ** 2 + (x / 2 - 12) ** 2 < 121
nuclei = np.zeros(tissue.shape, np.uint16)
nuclei[5, 20:24, 14:18], nuclei[6, 26:30, 28:32] = 7, 9
for name, values in [("tissue.tif", tissue * np.uint8(255)), ("nuclei.tif", nuclei)]:
    voxels = {"axes": "ZYX", "spacing": 2, "unit": "um"}
    tifffile.imwrite(name, values, imagej=True, resolution=(2, 2), metadata=voxels)
