"""vkcube, glmark2, VkFFT and ffmpeg. `Quick` is the part that `make test` runs."""

import cmath
import random
import re
from array import array

from comparison import Comparison, Side
from tools import built

GLMARK2_VERDICT = re.compile(r"^(\[\w+\] .*): Validation: (\w+)$", re.M)
FFT_TOLERANCE = {"float": 1e-4, "double": 1e-12}  # of the root mean square of the spectrum

VULKAN_FILTERS = [
    "avgblur_vulkan=sizeX=3:sizeY=2",
    "chromaber_vulkan=dist_x=5:dist_y=3",
    "flip_vulkan",
    "hflip_vulkan",
    "vflip_vulkan",
    "gblur_vulkan=sigma=2",
    "scale_vulkan=w=200:h=150",
    "scale_vulkan=w=64:h=48:scaler=nearest",
    "transpose_vulkan",
    "split[a][b];[b]hflip_vulkan[c];[a][c]blend_vulkan=all_mode=multiply",
    "split[a][b];[b]scale_vulkan=w=32:h=32[c];[a][c]overlay_vulkan=x=8:y=16",
]
PLACEBO_OPTIONS = [
    "w=200:h=150",
    "w=200:h=150:upscaler=ewa_lanczos:antiringing=0.5",
    "w=200:h=150:upscaler=bicubic:sigmoid=0",
    "w=64:h=48:downscaler=mitchell",
    "deband=1:deband_iterations=2",
    "brightness=0.1:contrast=1.2:saturation=0.7:gamma=1.4:cones=m:cone-strength=0.5",
    "dithering=ordered_fixed:force_dither=1",
    "colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67",
]
HDR = "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084,"
TONE_MAPPINGS = ["bt.2390", "hable", "mobius:tonemapping_mode=luma"]


def fourier_bin(signal: list[complex], width: int, x: int, y: int) -> complex:
    height = len(signal) // width
    return sum(value * cmath.exp(-2j * cmath.pi * (i % width * x % width / width +
                                                   i // width * y % height / height))
               for i, value in enumerate(signal))


def complex_numbers(parts: "array[float]") -> list[complex]:
    return list(map(complex, parts[::2], parts[1::2]))


class Programs(Comparison):
    def compare_glmark2(self, scenes: list[str], least_successes: int) -> None:
        command = ["glmark2", "--validate", *(f"--benchmark={scene}" for scene in scenes)]
        plain, layered = self.both_on_screen(lambda side: side.run(command))
        self.assertRegex(layered, r"GL_RENDERER: +zink")
        verdicts = GLMARK2_VERDICT.findall(plain)
        self.assertGreaterEqual([word for _, word in verdicts].count("Success"), least_successes)
        self.assertEqual(GLMARK2_VERDICT.findall(layered), verdicts)

    def compare_fft(self, kind: str, width: int, height: int) -> None:
        """Both sides must agree everywhere, and with the definition at a few frequencies."""
        dice = random.Random(width)
        parts = array(kind[0], (dice.uniform(-1, 1) for _ in range(2 * width * height)))
        (self.scratch / "signal").write_bytes(parts.tobytes())

        def spectrum(side: Side) -> list[complex]:
            side.run([built("tests/fft"), kind, str(width), str(height), "../signal", "spectrum"])
            return complex_numbers(array(kind[0], (side.home / "spectrum").read_bytes()))

        plain, layered = self.both(spectrum)
        tolerance = FFT_TOLERANCE[kind] * (width * height) ** 0.5
        self.assertLess(max(abs(a - b) for a, b in zip(plain, layered, strict=True)), tolerance)
        for _ in range(8):
            x, y = dice.randrange(width), dice.randrange(height)
            exact = fourier_bin(complex_numbers(parts), width, x, y)
            self.assertLess(abs(layered[y * width + x] - exact), tolerance)

    def compare_ffmpeg(self, vulkan_filter: str, source: str = "") -> None:
        graph = f"{source}format=yuv420p,hwupload,{vulkan_filter},hwdownload,format=yuv420p"

        def checksums(side: Side) -> list[str]:
            side.run(["ffmpeg", "-v", "error", "-y", "-init_hw_device", "vulkan", "-f", "lavfi",
                      "-i", "testsrc2=size=128x96", "-frames:v", "3", "-vf", graph,
                      "-f", "framemd5", "frames"])
            return re.findall(r"[0-9a-f]{32}", (side.home / "frames").read_text())

        with self.subTest(vulkan_filter):
            plain, layered = self.both(checksums)
            self.assertEqual(len(set(plain)), 3, "the frames should differ from each other")
            self.assertEqual(layered, plain)


class Quick(Programs):
    def test_vkcube(self) -> None:
        def last_frame(side: Side) -> list[int]:
            side.run(["vkcube", "--c", "5"])
            return side.screen.pixels()

        plain, layered = self.both_on_screen(last_frame)
        self.assertGreater(len(set(plain)), 1000, "a lit and textured cube has many colours")
        self.assertEqual(sum(a != b for a, b in zip(plain, layered)), 0, "pixels that differ")
        self.assert_layer_did_well(least_modules=2)
        self.assertEqual(self.layered.statistics()["misses"], 0, "its shaders cannot gain")

    def test_glmark2_scenes(self) -> None:
        self.compare_glmark2(["shading:shading=phong", "bump:bump-render=normals",
                              "conditionals:fragment-steps=5:vertex-steps=0",
                              "loop:fragment-steps=5:fragment-uniform=true:vertex-steps=5"], 4)
        self.assert_layer_did_well(least_modules=8)

    def test_vkfft_plane(self) -> None:
        self.compare_fft("float", 60, 35)
        self.assert_layer_did_well(least_modules=2, least_results=1)


class Full(Programs):
    def test_glmark2(self) -> None:
        self.compare_glmark2([], least_successes=25)
        self.assert_layer_did_well(least_modules=40)

    def test_vkfft(self) -> None:
        # One pass, two passes, every odd radix, and doubles. No length has a larger prime factor:
        # for those, Debian 12's VkFFT binds a null buffer and is wrong without the layer too.
        for shape in [("float", 256, 1), ("float", 16384, 1), ("float", 143, 105),
                      ("double", 128, 30)]:
            with self.subTest(shape):
                self.compare_fft(*shape)
        self.assert_layer_did_well(least_modules=6, least_results=1)

    def test_ffmpeg_vulkan(self) -> None:
        for vulkan_filter in VULKAN_FILTERS:
            self.compare_ffmpeg(vulkan_filter)
        self.assert_layer_did_well(least_modules=len(VULKAN_FILTERS))

    def test_ffmpeg_libplacebo(self) -> None:
        for options in PLACEBO_OPTIONS:
            self.compare_ffmpeg(f"libplacebo={options}")
        for curve in TONE_MAPPINGS:
            self.compare_ffmpeg("libplacebo=colorspace=bt709:color_primaries=bt709:"
                                f"color_trc=bt709:tonemapping={curve}", source=HDR)
        self.assert_layer_did_well(least_modules=len(PLACEBO_OPTIONS))
