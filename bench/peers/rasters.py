"""Compares the brushfire command, GeoTIFF input and output included, with GRASS r.cost."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from cost_generators import generate_terrain
from harness import Array, Settings, are_distances_equal, format_ratio, measure_min_seconds


def measure_speedup(side: int, costs: Array, directory: Path) -> float:
    import rasterio

    def run_command(command: str) -> str:
        return subprocess.run(
            command, shell=True, cwd=directory, check=True, capture_output=True, text=True
        ).stdout

    transform = rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000)
    with rasterio.open(
        directory / "cost.tif", "w", "GTiff", side, side, 1, "EPSG:32633", transform, costs.dtype
    ) as file:
        file.write(costs, 1)
        point = ",".join(map(str, file.xy(side // 3, side // 2)))
    brushfire_seconds, _ = measure_min_seconds(
        partial(
            run_command,
            f"brushfire distance cost.tif --from-xy {point} --corners cut -o brushfire.tif",
        )
    )
    (directory / "grass.sh").write_text(
        "r.in.gdal input=cost.tif output=cost && g.region raster=cost && date +%s.%N &&"
        f"r.cost input=cost output=distance start_coordinates={point} memory=8000 && date +%s.%N &&"
        "r.out.gdal -c input=distance output=grass.tif"
    )
    start_time, end_time = map(
        float, run_command("HOME=$PWD grass --tmp-location EPSG:32633 --exec sh grass.sh").split()
    )
    with (
        rasterio.open(directory / "brushfire.tif") as actual,
        rasterio.open(directory / "grass.tif") as expected,
    ):
        if not are_distances_equal(actual.read(1) / 30, expected.read(1), 1e-9):
            raise AssertionError("r.cost and brushfire differ")
    print(
        f"{side * side:>12,} cells: brushfire {brushfire_seconds:.2f} s, r.cost {end_time - start_time:.1f} s,",
        end=" ",
    )
    return (end_time - start_time) / brushfire_seconds


def run_rasters_suite(settings: Settings) -> None:
    for side in (2237, 7072):
        with tempfile.TemporaryDirectory() as directory:
            print(
                format_ratio(
                    measure_speedup(
                        side, generate_terrain((side, side), settings.random), Path(directory)
                    ),
                    8,
                )
            )
