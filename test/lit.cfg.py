"""Runs the programs and .test files here: lit build/test [--filter NAME]."""

import atexit
import os
import shutil
import subprocess
import tempfile

import lit.formats


def include_flags(wrapper):
    shown = subprocess.check_output([wrapper, "-show"], text=True)
    return " ".join(flag for flag in shown.split() if flag.startswith("-I"))


config.name = "mpi-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".c", ".cpp", ".f90", ".F90", ".test"]
if config.has_fortran:
    config.available_features.add("fortran")
config.excludes = ["unit", "Inputs"]
config.environment["PATH"] = os.pathsep.join(
    [
        config.bin_dir,
        config.llvm_bin_dir,
        f"{config.test_source_root}/Inputs",
        os.environ["PATH"],
    ]
)
# Each run of the suite begins with an empty cache, and leaves the user's alone.
config.environment["XDG_CACHE_HOME"] = tempfile.mkdtemp(prefix="mpi-tidy-lit-")
atexit.register(shutil.rmtree, config.environment["XDG_CACHE_HOME"])
# No test depends on a GPU toolkit unless it asks for one; see gpu/lit.local.cfg.
config.environment.update(CUDA_HOME="/absent", ROCM_PATH="/absent")
gpu_headers = f"-I{config.test_source_root}/Inputs/gpu"
config.substitutions += [
    ("%cudart", gpu_headers),
    ("%cuda", f"-x cuda -nogpuinc {gpu_headers} -include cuda_runtime.h"),
    ("%mpich", include_flags("mpicc.mpich")),
    ("%openmpi", include_flags("mpicc.openmpi")),
    ("%mpicc", "mpicc.mpich"),
    ("%mpicxx", "mpicxx.mpich"),
    ("%mpif90", "mpif90.mpich"),
    (
        "%mpiexec",
        "env UCX_TLS=self,sm timeout 60"
        " mpiexec.mpich -launcher fork -hosts 127.0.0.1",
    ),
]
