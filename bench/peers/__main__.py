"""python bench/peers [SUITE [FILTER [SECONDS]]]"""

import argparse

import brushfire as bf
import chunked
import graphs
import input_output
import numpy as np
import rasters
import routes
import terrain
import unit_grids
from harness import Settings

SUITES = {
    "boards": unit_grids.run_maps_suite,
    "open": unit_grids.run_no_walls_suite,
    "tiny": unit_grids.run_tiny_suite,
    "terrain": terrain.run_terrain_suite,
    "volumes": terrain.run_volumes_suite,
    "graphs": graphs.run_graphs_suite,
    "from-scipy": graphs.run_from_scipy_suite,
    "routes": routes.run_routes_suite,
    "rasters": rasters.run_rasters_suite,
    "dask": chunked.run_dask_suite,
    "cluster": chunked.run_cluster_suite,
    "threads": terrain.run_threads_suite,
    "arrays": input_output.run_arrays_suite,
    "files": input_output.run_files_suite,
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("suite", nargs="?", default="all", help=", ".join(SUITES))
    parser.add_argument(
        "filter", nargs="?", default="", help="run only cases whose name contains this"
    )
    parser.add_argument("seconds", nargs="?", default=0.3, type=float, help="minimum time per case")
    arguments = parser.parse_args()

    print(
        f"SIMD target {bf.vector_target()}. Each ratio is a time divided by the time of brushfire."
    )
    for name, run_suite in SUITES.items():
        if arguments.suite in ("all", name):
            run_suite(Settings(arguments.filter, arguments.seconds, np.random.default_rng()))


# The worker processes of the cluster suite import this module.
if __name__ == "__main__":
    main()
