"""Writes programs that are long, deep or circular, for extremes.test."""

from pathlib import Path

FAULT = 'comm.Bcast(np.zeros(9)[::2])  # mpi-noncontiguous-buffer: not contiguous\n'


def nested(head: str, depth: int, body: str) -> str:
    lines = [" " * level + head.format(level) for level in range(depth)]
    return "\n".join([*lines, " " * depth + body]) + "\n"


PROGRAMS = {
    "huge": "a = np.zeros((2**61, 2**61, 2**61))[1 << 61:, -2**61]\n"
    "b = [0] * 10**15, 'x' * 2**61 * 2**61, 1 << 10**9, range(2**61)[::2**61]\n",
    "doubling": "t = (1,)\n" + "t = t + t\n" * 60 + "t = (t, t)\n" * 60,
    "circular": "a = []\na.append((a, a))\ncomm.sendrecv(a, rank)\nnp.array(a)\n",
    "recursion": "def f(n):\n return f(n - 1) + g(n) if n else comm.rank\n"
    "def g(n):\n return f(n - 1)\nf(size)\n",
    "fan-out": "def f0(): return comm.rank\n"
    + "".join(f"def f{i + 1}(): {f'f{i}(); ' * 9}\n" for i in range(12)),
    "loops": "def f(x):\n pass\n" + nested("for i{} in (1, 2, 3):", 18, "x = [rank]"),
    "whiles": nested("while np.random.rand() < 0.{}1:", 18, "rank = [rank]"),
    "comprehension": "x = [0 " + "for _ in range(9) " * 30 + "]\n",
    "sum": "x = " + " + ".join(["rank"] * 900) + "\n",
    "conditions": "x = " + " or ".join(["rank"] * 5000) + "\n",
    "table": "x = sum([" + "rank, " * 20000 + "])\n",
    "globals": "g0 = 1\n"
    + "".join(f"g{i + 1} = g{i} + 1\n" for i in range(5000))
    + "def f(): comm.send(0, g5000)\n",
    "costly-setup": "def make(): return np.zeros(4, dtype='f')\n"
    "def setup():\n t = np.zeros(60, dtype='i')\n"
    + " for i in range(10):\n  for j in range(6): t[i * 6 + j] = j\n" * 8
    + " return make()\n"
    "comm.Bcast([setup(), 5, MPI.FLOAT])  # mpi-buffer-size: 5\n",
    "endless": "def spin():\n while True:\n  comm.Iprobe()\n",
}

for name, text in PROGRAMS.items():
    Path(f"{name}.py").write_text(text + FAULT)
