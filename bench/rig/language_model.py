"""Writes a small model for llama.cpp in the GGUF format. Its weights are all zero."""

import math
import struct
from pathlib import Path

WIDTH, HIDDEN, HEADS, KEY_HEADS, WORDS = 1024, 2048, 8, 2, 1024
ALIGNMENT = 32

# ggml's number for the type, and the values and bytes in one of its blocks.
F32, Q4_0, Q8_0 = (0, 1, 4), (2, 32, 18), (8, 32, 34)
Q4_K, Q5_K, Q6_K = (12, 256, 144), (13, 256, 176), (14, 256, 210)
LAYER_TYPES = [Q4_K, Q5_K, Q6_K, Q8_0, Q4_0]  # those of the usual downloads

Tensor = tuple[str, tuple[int, ...], tuple[int, int, int]]


def text(value: str) -> bytes:
    return struct.pack("<Q", len(value)) + value.encode()


def setting(key: str, value: str | int | float) -> bytes:
    if isinstance(value, str):
        return text(key) + struct.pack("<I", 8) + text(value)
    return text(key) + (struct.pack("<II", 4, value) if isinstance(value, int)
                        else struct.pack("<If", 6, value))


def tensors() -> list[Tensor]:
    keys = WIDTH // HEADS * KEY_HEADS
    matrices = {"attn_q": (WIDTH, WIDTH), "attn_k": (WIDTH, keys), "attn_v": (WIDTH, keys),
                "attn_output": (WIDTH, WIDTH), "ffn_gate": (WIDTH, HIDDEN),
                "ffn_up": (WIDTH, HIDDEN), "ffn_down": (HIDDEN, WIDTH)}
    result: list[Tensor] = [("token_embd", (WIDTH, WORDS), Q4_K), ("output_norm", (WIDTH,), F32),
                            ("output", (WIDTH, WORDS), Q6_K)]
    for layer, kind in enumerate(LAYER_TYPES):
        result += [(f"blk.{layer}.{name}", (WIDTH,), F32) for name in ("attn_norm", "ffn_norm")]
        result += [(f"blk.{layer}.{name}", shape, kind) for name, shape in matrices.items()]
    return result


def write_model(path: Path) -> None:
    settings: dict[str, str | int | float] = {
        "general.architecture": "llama", "tokenizer.ggml.model": "none", "llama.vocab_size": WORDS,
        "llama.context_length": 4096, "llama.block_count": len(LAYER_TYPES),
        "llama.embedding_length": WIDTH, "llama.feed_forward_length": HIDDEN,
        "llama.attention.head_count": HEADS, "llama.attention.head_count_kv": KEY_HEADS,
        "llama.attention.layer_norm_rms_epsilon": 1e-5}
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors()), len(settings))
    head += b"".join(setting(key, value) for key, value in settings.items())
    offset = 0
    for name, shape, (kind, values, size) in tensors():
        head += text(f"{name}.weight")
        head += struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, kind, offset)
        offset += math.prod(shape) // values * size
    with path.open("wb") as file:
        file.write(head)
        file.truncate(len(head) + -len(head) % ALIGNMENT + offset)
