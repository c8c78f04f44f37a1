"""Short names for starter parts, and the machines that the acceptance builds start from."""

import pytest

A4000, A6000, ADA = "nvidia-rtx-a4000", "nvidia-rtx-a6000", "nvidia-rtx-6000-ada"
FE_3090, FE_4090, FE_5090 = (f"nvidia-rtx-{model}-fe" for model in (3090, 4090, 5090))
TURBO, THICK = "gigabyte-rtx-3090-turbo", "gigabyte-rtx-4090-gaming-oc"
L40S, MAX_Q = "nvidia-l40s", "nvidia-rtx-pro-6000-blackwell-max-q"
RISER, BRIDGE = "thermaltake-pcie4-riser-600", "nvidia-nvlink-ampere-2-slot"
SSD, RAM_128 = "samsung-990-pro-2tb", "kingston-fury-renegade-pro-ddr5-5600-4x32"
EVGA, BIG_PSU = "evga-supernova-1600-t2", "asus-pro-ws-3000p"

WORKSTATION = {
    "board": "asus-pro-ws-wrx90e-sage-se",
    "cpu": "amd-threadripper-pro-7975wx",
    "cooler": "noctua-nh-u14s-tr5-sp6",
    "memory": "kingston-fury-renegade-pro-ddr5-5600-8x32",
    "drive": SSD,
    "psu": "asus-pro-ws-2200p",
    "case": "phanteks-enthoo-pro-2-server",
}
DESKTOP = {
    "board": "asus-proart-x870e-creator-wifi",
    "cpu": "amd-ryzen-9-9950x",
    "cooler": "noctua-nh-d15-g2",
    "memory": "crucial-pro-ddr5-5600-2x48",
    "drive": SSD,
    "psu": "seasonic-prime-tx-1600-atx31",
    "case": "fractal-meshify-2-xl",
}
EPYC = {
    "board": "asrock-rack-romed8-2t",
    "cpu": "amd-epyc-7302p",
    "cooler": "noctua-nh-u14s-tr4-sp3",
    "memory": {"part": "kingston-server-premier-ddr4-3200-32", "count": 8},
    "drive": SSD,
    "psu": EVGA,
    "case": "fractal-define-7-xl",
}
FRAME = {
    **EPYC,
    "psu": {"part": EVGA, "count": 2},
    "case": "veddha-8-gpu-open-frame",
    "starter": "add2psu-sync-adapter",
}
DELL = {
    "server": "dell-poweredge-r760xa",
    "cpu": {"part": "intel-xeon-gold-6448y", "count": 2},
    "memory": {"part": "samsung-ddr5-5600-96-rdimm", "count": 16},
    "drive": "micron-9300-pro-7680gb",
}

EUROPE = {"volts": 230, "amps": 16}
_SETTINGS = ("site", "workload", "waivers", "mission_critical")


def america(amps, circuits=1):
    return {"volts": 120, "amps": amps, "circuits": circuits}


def many(count, part, **line):
    return {"part": part, "count": count, **line}


def machine(base, *added, **changes):
    """A build file: `added` parts, then `base` with some parts swapped or (`None`) left out."""
    settings = {key: changes.pop(key) for key in _SETTINGS if key in changes}
    lines = [line for line in (*added, *{**base, **changes}.values()) if line]
    return {"parts": [{"part": x} if isinstance(x, str) else x for x in lines], **settings}


def case(name, document, findings, **figures):
    """`findings` gives rules' worst levels as rule:level, or rule:silent for no finding."""
    levels = dict(pair.split(":") for pair in findings.split())
    return pytest.param(document, levels, figures, id=name)
