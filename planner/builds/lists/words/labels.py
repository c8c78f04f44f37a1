"""The labels that people put before a part or above a column, in the common languages."""

import re
import unicodedata
from dataclasses import dataclass

from planner.builds.lists.words.counts import is_numbered, split_count
from planner.builds.lists.words.patterns import any_of, normalised

# By part type. "software" and "figure" label lines that are not parts.
_LABELS = {
    "gpu": "gpu, graphics, graphics card, graphic card, video card, videocard, video, vga, "
    "graka, gfx, "
    "dgpu, accelerator, gpu card, grafikkarte, grafikkarten, grafik, carte graphique, "
    "cartes graphiques, tarjeta grafica, tarjeta de video, grafica, placa de video, "
    "placa grafica, scheda video, scheda grafica, videokaart, karta graficzna, ekran karti, "
    "card man hinh, видеокарта, видеокарты, 显卡, 顯卡, 顯示卡, グラフィックボード, グラボ, "
    "ビデオカード, 그래픽카드, 그래픽 카드",
    "cpu": "cpu, processor, proc, prozessor, processeur, procesador, processador, processore, "
    "procesor, islemci, процессор, цп, 处理器, 處理器, プロセッサ, プロセッサー, 프로세서",
    "motherboard": "motherboard, mother board, mainboard, main board, mobo, mb, board, baseboard, "
    "system board, hauptplatine, carte mere, placa base, placa madre, placa mae, scheda madre, "
    "moederbord, plyta glowna, anakart, bo mach chu, материнская плата, материнка, 主板, 主機板, "
    "マザーボード, マザボ, 메인보드",
    "memory": "ram, memory, mem, dram, dimm, arbeitsspeicher, memoire, memoire vive, memoria, "
    "memoria ram, geheugen, pamiec, bellek, память, оперативная память, озу, 内存, 記憶體, "
    "メモリ, メモリー, 메모리, 램",
    "storage": "storage, ssd, hdd, nvme, disk, drive, hard drive, hard disk, boot, m 2, "
    "solid state drive, festplatte, festplatten, stockage, disque, disque dur, almacenamiento, "
    "armazenamento, disco, archiviazione, opslag, dysk, o cung, накопитель, диск, 硬盘, 固态, "
    "固态硬盘, 机械硬盘, 存储, 硬碟, ストレージ, 저장장치",
    "psu": "psu, power, power supply, power supplies, supply, netzteil, alimentation, fuente, "
    "fuente de alimentacion, fuente de poder, fonte, alimentatore, voeding, zasilacz, nguon, "
    "блок питания, бп, 电源, 電源, 電源ユニット, 파워",
    "case": "case, chassis, chasis, enclosure, frame, tower, housing, gehause, boitier, "
    "caja, gabinete, "
    "torre, behuizing, obudowa, kasa, корпус, 机箱, 機殼, ケース, 케이스",
    "cooler": "cooler, cpu cooler, cooling, cpu cooling, heatsink, heat sink, cpu heatsink, aio, "
    "cpu fan, hsf, water cooling, liquid cooling, kuhler, cpu kuhler, kuhlung, ventirad, "
    "refroidissement, disipador, refrigeracion, dissipatore, koeler, chlodzenie, tan nhiet, "
    "кулер, охлаждение, 散热, 散热器, 水冷, 散熱器, クーラー, "
    "cpu クーラー, cpu 风扇, cpu 散热器, 쿨러",
    "server": "server, barebone, workstation, serveur, servidor, сервер, 服务器, サーバー, 서버",
    "accessory.case_fan": "fan, case fan, chassis fan, lufter, gehauselufter, ventilateur, "
    "ventilador, ventiladores, ventola, вентилятор, вентиляторы, 风扇, 風扇, ファン, 팬",
    "accessory.riser": "riser, riser cable, pcie riser, pcie riser cable, райзер, 延长线, "
    "显卡延长线",
    "accessory.network_card": "nic, network, networking, network card, network adapter, "
    "ethernet, lan, netzwerkkarte, carte reseau, сетевая карта, 网卡, "
    "无线网卡, wireless, wifi, netz",
    "accessory.pcie_switch": "pcie switch, pcie switches",
    "accessory.nvlink_bridge": "nvlink, nvlink bridge",
    "other.peripheral": "monitor, display, screen, keyboard, mouse, speaker, headphone, headset, "
    "webcam, peripheral, external storage, ecran, clavier, souris, tastatur, maus, teclado, "
    "монитор, клавиатура, мышь, 显示器, 键盘, 鼠标",
    "other.ups": "ups, usv, onduleur, ибп",
    "other.pdu": "pdu",
    "other.network_switch": "switch, network switch",
    "other.raid_card": "raid, hba, raid card, raid controller, storage controller",
    "other.expansion_card": "sound card, wireless network adapter, capture card",
    "other.misc": "cable, screw, accessory, accessories, case accessory, misc, miscellaneous, "
    "other, extra, custom, thermal paste, thermal compound, optical drive, fan controller, "
    "ipmi, warranty, adapter",
    "software": "os, operating system, kernel, driver, cuda, rocm, python, pytorch, software, "
    "bios, firmware, distro, shell, de, wm, terminal, uptime, packages, resolution, hypervisor, "
    "betriebssystem, systeme d exploitation, sistema operativo, ос, 操作系统, 驱动",
    "figure.vram": "vram, gpu memory, video memory, gpu ram, gpu vram, vram per gpu, 显存",
    "figure.gpu_count": "gpu count, number of gpus, gpu quantity, num gpus, gpu 数量",
    "figure": "memory bandwidth, bandwidth, "
    "tdp, power draw, power limit, power consumption, power usage, idle power, peak power, "
    "wattage, core, cpu core, thread, socket, architecture, cache, swap, price, cost, budget, "
    "memory speed, memory type, memory channel, memory slot, pcie, pcie lane, pcie slot",
}
# Words that say which one of a kind is meant.
_QUALIFIERS = any_of(
    r"primary|secondary|main|first|second|third|1st|2nd|3rd|\dth|additional|extra|system|host",
    r"local|internal|wired|installed|model|name|type|s|x|spec|specs|configuration|config|setup",
    r"data|bulk|scratch|boot|os|pc|computer|the|my|unit|kit|module|modules|size|capacity|total",
    r"compute|inference|training|display|intake|exhaust|front|rear|top|hardware|vm|server|nvidia|info|details|[ab]",
)
_NUMBERED = re.compile(r"(?<![.\dxX])\d{1,2}(?![\dxX])")
_ORDINAL = any_of(r"primary|secondary|first|second|third|1st|2nd|3rd|\dth")
_BRACKETS = re.compile(r"\([^()]*\)")
_A_PART_IN_BRACKETS = re.compile(r"\([^()]*\d{3}")
_SEVERAL = re.compile(r"\s*(?:[/+&,:]| and )\s*")
MAX_LABEL_LENGTH = 48


@dataclass(frozen=True)
class PartLabel:
    """`numbered` is true of "GPU 2", which is never a duplicate of "GPU 1"."""

    part_types: tuple[str, ...]
    count: int | None = None
    numbered: bool = False

    @property
    def part_type(self) -> str:
        return self.part_types[0] if len(self.part_types) == 1 else ""


def folded(text: str) -> str:
    """Lower case, without accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l").replace("ı", "i"))
    letters = "".join(char for char in decomposed if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", letters))


_PART_TYPES = {
    folded(label): part_type
    for part_type, labels in _LABELS.items()
    for label in labels.split(", ")
}


def label_of(text: str) -> PartLabel | None:
    """The label, if all of `text` is one: "GPU 2", "Case fan(s)", "CPU/RAM", "2x PSU"."""
    if len(text) > MAX_LABEL_LENGTH:
        return None
    count, words = split_count(normalised(text))
    if _A_PART_IN_BRACKETS.search(words):
        return None
    words = _BRACKETS.sub("", words)
    found = [_part_type(name) for name in _SEVERAL.split(words) if folded(name)]
    if not found or not all(found):
        return None
    numbered = bool(_NUMBERED.search(words) or is_numbered(text) or _ORDINAL.search(words))
    return PartLabel(tuple(dict.fromkeys(found)), count, numbered)


def _part_type(name: str) -> str:
    whole = folded(name)
    unnumbered = folded(_NUMBERED.sub(" ", name))
    for words in (whole, unnumbered, folded(_QUALIFIERS.sub(" ", unnumbered))):
        if part_type := _known(words):
            return part_type
    # "Storage HDD" and "RAM memory" say one thing twice.
    part_types = {_known(word) for word in folded(_QUALIFIERS.sub(" ", name)).split()}
    return part_types.pop() if len(part_types) == 1 else ""


def _known(words: str) -> str:
    return _PART_TYPES.get(words) or _PART_TYPES.get(words.removesuffix("s"), "")


def label_within(text: str) -> PartLabel | None:
    """The kind that a short key such as `ram_64gb` or `cooler_aio` starts with."""
    if " " in text.strip() or "_" not in text:
        return None
    return label_of(text.partition("_")[0])
